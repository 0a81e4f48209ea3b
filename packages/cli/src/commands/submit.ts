import {
  type CheckOf,
  chosenContext,
  decode,
  documentRoleOf,
  evidenceFor,
  explainFinding,
  GstackError,
  isSatisfied,
  LIMITS,
  messageOf,
  type NamedFinding,
  type Policy,
  plural,
  printable,
  type Repo,
  readLimited,
  type SubjectChoice,
  statusOf,
  type Written,
} from '@gstack/core';
import {
  checkForRole,
  checkSprintName,
  parseAnswerJson,
  type Submission,
  submitDocument,
  submitReview,
  takesNoAnswer,
} from '@gstack/sprint';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { writtenLines } from '../output/record.ts';
import { cyan, green, red } from '../output/style.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION, openProject } from '../project.ts';

interface Taken {
  result: { passed: boolean; record?: Written; path?: string };
  open: NamedFinding[];
  choice: SubjectChoice;
  /** What the answer was about, in a few words. */
  extent: string;
}

export function define(command: Command): void {
  describe(
    command,
    "Take a role's answer to a brief, judge it and record it.",
    'gstack submit review answer.json',
    'gstack submit office-hours design.md',
  )
    .argument('<role>', "a role, or the id of a role's check")
    .argument('<file>', 'the answer as JSON, or the document that the role writes; - reads standard input')
    .option('--sprint <name>', 'the sprint that the document belongs to', checkSprintName)
    .option(...JSON_OPTION)
    .action(submit);
}

async function submit(
  name: string,
  file: string,
  options: { sprint?: string; json?: boolean },
): Promise<void> {
  const { repo, policy } = await openProject();
  const check = await checkForRole(repo, policy, name);
  if (takesNoAnswer(policy, check))
    throw new GstackError('usage', `The ${check.role} role has no answer to submit.`, {
      fix: repo.command('status'),
    });
  const text = decode(readLimited(file, LIMITS.answerBytes, 'The answer'));
  const { result, open, choice, extent } = await take(repo, policy, check, {
    text,
    file,
    sprint: options.sprint,
  });

  const context = await chosenContext(repo, policy, choice).catch((cause: unknown) => {
    // The ticket is spent, so trying again would only be refused.
    const message = `The answer was recorded, but gstack cannot tell what is left: ${messageOf(cause)}`;
    throw new GstackError('state', message, { fix: repo.command('status'), cause });
  });
  const evidence = evidenceFor(context, check);
  const status = result.path && !evidence.fix ? await statusOf(context) : undefined;
  const next = evidence.fix ?? status?.next;
  report(options, { ...result, blocking: open, state: evidence.state, next }, () => {
    const verdict = result.passed
      ? green('passed')
      : red(`failed with ${plural(open.length, 'open finding')}`);
    return [
      `gstack: ${check.id} ${verdict}; ${extent}`,
      ...open.map((finding) => `  ${finding.id} ${explainFinding(finding)}`),
      ...(result.record ? writtenLines(context, result.record) : []),
      ...(result.passed && !isSatisfied(evidence)
        ? [`Still ${evidence.state}: ${printable(evidence.reason ?? '')}`]
        : []),
      ...(status ? [printable(status.advice)] : []),
      ...(next ? [`${result.passed ? 'Next' : 'Mend them, then'}: ${cyan(next)}`] : []),
    ].join('\n');
  });
  process.exitCode = result.passed ? 0 : 1;
}

async function take(repo: Repo, policy: Policy, check: CheckOf<'role'>, given: Submission): Promise<Taken> {
  const writer = documentRoleOf(policy, check);
  if (writer) {
    const { open, base, ...result } = await submitDocument({ repo, policy }, check, writer, given);
    return { result, open, choice: { base }, extent: `it wrote ${printable(result.path)}` };
  }
  const { open, choice, ...result } = await submitReview(repo, policy, check, parseAnswerJson(given.text));
  return {
    result,
    open: open.map(({ anchor: _anchor, about: _about, ...finding }) => finding),
    choice,
    extent: `this answer covers ${plural(result.covered.length, 'file')}.`,
  };
}
