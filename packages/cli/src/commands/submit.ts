import {
  chosenContext,
  decode,
  evidenceFor,
  explainFinding,
  isSatisfied,
  LIMITS,
  plural,
  printable,
  readLimited,
} from '@gstack/core';
import { checkForRole, parseAnswerJson, submitReview } from '@gstack/sprint';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { writtenLines } from '../output/record.ts';
import { cyan, green, red } from '../output/style.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION, openProject } from '../project.ts';

export function define(command: Command): void {
  describe(
    command,
    "Take a role's answer to a brief, judge it and record it.",
    'gstack submit review answer.json',
  )
    .argument('<role>', "a role, or the id of a role's check")
    .argument('<file>', 'the answer as JSON; - reads standard input')
    .option(...JSON_OPTION)
    .action(submit);
}

async function submit(name: string, file: string, options: { json?: boolean }): Promise<void> {
  const { repo, policy } = await openProject();
  const check = checkForRole(repo, policy, name);
  const data = parseAnswerJson(decode(readLimited(file, LIMITS.answerBytes, 'The answer')));
  const { choice, open, ...result } = await submitReview(repo, policy, check, data);
  const context = await chosenContext(repo, policy, choice);
  const evidence = evidenceFor(context, check);
  const blocking = open.map(({ anchor: _anchor, about: _about, ...finding }) => finding);

  report(options, { ...result, blocking, state: evidence.state, next: evidence.fix }, () => {
    const verdict = result.passed
      ? green('passed')
      : red(`failed with ${plural(open.length, 'open finding')}`);
    return [
      `gstack: ${check.id} ${verdict}; this answer covers ${plural(result.covered.length, 'file')}.`,
      ...open.map((finding) => `  ${finding.id} ${explainFinding(finding)}`),
      ...(result.record ? writtenLines(context, result.record) : []),
      ...(result.passed && !isSatisfied(evidence)
        ? [`Still ${evidence.state}: ${printable(evidence.reason ?? '')}`]
        : []),
      ...(evidence.fix ? [`${result.passed ? 'Next' : 'Mend them, then'}: ${cyan(evidence.fix)}`] : []),
    ].join('\n');
  });
  process.exitCode = result.passed ? 0 : 1;
}
