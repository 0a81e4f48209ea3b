import { type ReviewRun, runChecks, runGate, type Selection, select } from '@gstack/checks';
import {
  assess,
  blockers,
  type Check,
  type CheckVerdict,
  type Context,
  evidenceFor,
  exitCodeOf,
  explainChecks,
  fixFor,
  type GateName,
  isMechanical,
  type SubjectChoice,
} from '@gstack/core';
import { checkForRole } from '@gstack/sprint';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { showProgress } from '../output/progress.ts';
import { reviewLines } from '../output/review.ts';
import { cyan } from '../output/style.ts';
import { report } from '../output/terminal.ts';
import { paint } from '../output/verdict.ts';
import { openSubject, withSubjectOptions } from '../project.ts';

interface Options extends SubjectChoice {
  force?: boolean;
  secondOpinion?: string | boolean;
  json?: boolean;
}

export function define(command: Command): void {
  describe(
    command,
    'Run the checks that have no fresh record.',
    'gstack run',
    'gstack run lint unit --staged',
    'gstack run gate:push',
    'gstack run review --second-opinion codex',
  )
    .argument(
      '[names...]',
      'checks, stages or gates; stage:NAME and gate:NAME say which. Default: all that need no model and no person',
    )
    .option('--force', 'run them even if they have passed on this content')
    .option('--second-opinion [reviewer]', 'also ask another reviewer, whose findings never block');
  withSubjectOptions(command).action(run);
}

async function run(names: string[], options: Options): Promise<void> {
  let context = await openSubject(options);
  const { checks, gates } = await selected(context, names);
  const progress = showProgress();
  const forced = options.force ? gates.flatMap((gate) => requiredAt(context, gate)) : [];
  context = await runChecks(context, [...new Set([...checks, ...forced])], {
    ...progress,
    force: options.force,
  });

  for (const gate of gates) ({ context } = await runGate(context, gate, progress));

  // Reviewers come last: they cost money, and the fixers have had their turn by now.
  const roles = [...new Set([...checks, ...gates.flatMap((gate) => requiredAt(context, gate))])]
    .filter((check) => check.kind === 'role')
    .map((check) => ({
      check,
      byName: names.some((name) => [check.id, `check:${check.id}`, check.role].includes(name)),
    }));
  let runs = new Map<string, ReviewRun>();
  if (roles.length > 0)
    ({ context, runs } = await (await import('../reviews.ts')).runReviews(context, roles, options));

  const lines = linesFor(context, { checks, gates });
  for (const [id, review] of runs) lines.set(id, { id, ...review, ...lines.get(id) });

  const result = { checks: [...lines.values()] };
  const fix = fixFor(result);
  report(options, { passed: blockers(result).length === 0, ...result }, () => {
    const reviews = [...runs.values()].flatMap((review) => reviewLines(context, review));
    const text = [...reviews, ...explainChecks(result.checks, paint), ...(fix ? [`Fix: ${cyan(fix)}`] : [])];
    return text.join('\n') || 'There is nothing to run.';
  });
  process.exitCode = exitCodeOf(result);
}

/** One line for each check. What keeps one gate closed is never hidden by another's line of the same name. */
function linesFor(context: Context, { checks, gates }: Selection): Map<string, CheckVerdict> {
  const all = [
    ...gates.flatMap((gate) => assess(context, gate).checks),
    ...checks.map((check) => ({ id: check.id, ...evidenceFor(context, check) })),
  ];
  const lines = new Map<string, CheckVerdict>();
  for (const line of all) {
    const earlier = lines.get(line.id);
    const stands = earlier && (line.state === 'skipped' || blockers({ checks: [earlier] }).length > 0);
    if (!stands) lines.set(line.id, line);
  }
  return lines;
}

/** A name that is no check, stage or gate may be a role, also one that the policy does not use. */
async function selected({ repo, policy }: Context, names: string[]): Promise<Selection> {
  if (names.length === 0) return { checks: policy.checks.filter(isMechanical), gates: [] };
  const taken = [...policy.checks.map(({ id }) => id), ...policy.stages];
  const isRole = (name: string) =>
    !taken.includes(name) && policy.roles.some((role) => role.name === name && role.answer !== 'none');
  const { checks, gates } = select(
    policy,
    names.filter((name) => !isRole(name)),
  );
  const roles = await Promise.all(names.filter(isRole).map((name) => checkForRole(repo, policy, name)));
  return { checks: [...checks, ...roles], gates };
}

function requiredAt(context: Context, gate: GateName): Check[] {
  const required = assess(context, gate).checks.filter(({ state }) => state !== 'skipped');
  return context.policy.checks.filter((check) => required.some(({ id }) => id === check.id));
}
