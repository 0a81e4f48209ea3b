import { availableParallelism } from 'node:os';
import {
  assess,
  type Check,
  type Context,
  checksToRun,
  evidenceFor,
  exitOnInterrupt,
  findCheck,
  type GateName,
  isMechanical,
  isSatisfied,
  remembered,
  type Verdict,
} from '@gstack/core';
import { kindOf } from './kinds/index.ts';
import { type RunOptions, runOne } from './run-one.ts';
import { Slots } from './slots.ts';
import { pruneSnapshots } from './workspace/prune.ts';
import { Workspaces } from './workspace/workspaces.ts';

// Checks mostly wait on other programs, so even a small machine takes several at once.
const AT_ONCE = Math.max(8, availableParallelism());
// Fixers that keep undoing each other's edits must not keep a hook going for ever.
const MOST_ROUNDS = 5;

/** Runs those of the checks that have no fresh pass: fixers first, one by one, then the rest side by side. */
export async function runChecks(start: Context, checks: Check[], options: RunOptions = {}): Promise<Context> {
  exitOnInterrupt();
  pruneSnapshots(start.repo);
  const isFixer = (check: Check) => Boolean(kindOf(check.kind)?.fixer);
  let context = start;
  for (const fixer of withNeeds(start, checks).filter(isFixer))
    context = await runTogether(context, [fixer], options);
  return runTogether(
    context,
    checks.filter((check) => !isFixer(check)),
    options,
  );
}

/** Runs what a gate lacks and can run by itself, then decides. */
export async function runGate(
  start: Context,
  gate: GateName,
  options: RunOptions = {},
): Promise<{ context: Context; verdict: Verdict }> {
  let context = start;
  // One result can make another check required, and a fixer's edit can make one stale.
  for (let round = 0; ; round++) {
    const verdict = assess(context, gate);
    const missing = checksToRun(context, verdict).filter(({ id }) => !context.outcomes.has(id));
    if (missing.length === 0 || round === MOST_ROUNDS) return { context, verdict };
    context = await runChecks(context, missing, options);
  }
}

/** Runs the fixers over the change, so that a commit hook will have nothing to reformat after a review. */
export function runFixers(context: Context, options: RunOptions = {}): Promise<Context> {
  const fixers = context.policy.checks.filter((check) => kindOf(check.kind)?.fixer);
  return context.subject.kind === 'commit' || fixers.length === 0
    ? Promise.resolve(context)
    : runChecks(context, fixers, options);
}

function withNeeds({ policy }: Context, checks: Check[]): Check[] {
  const all = new Set(checks);
  for (const check of all) for (const id of check.needs ?? []) all.add(findCheck(policy, id));
  return [...all];
}

async function runTogether(start: Context, asked: Check[], options: RunOptions): Promise<Context> {
  let context = start;
  const workspaces = new Workspaces(start);
  const slots = new Slots(AT_ONCE);
  const runs = new Map<string, Promise<void>>();
  const isDue = (check: Check) => {
    if (!isMechanical(check) || start.outcomes.has(check.id)) return false;
    const { state } = evidenceFor(start, check);
    // A waiver need not hold at every gate, so a check that was asked for runs in spite of it.
    return asked.includes(check) ? options.force || state !== 'passed' : !isSatisfied({ state });
  };

  const run = (check: Check): Promise<void> =>
    remembered(runs, check.id, async () => {
      const needs = (check.needs ?? []).map((id) => findCheck(start.policy, id));
      // What a command built is not in a fresh checkout, however fresh its record is.
      const rebuilds = (need: Check) =>
        (need.kind === 'run' || need.kind === 'script') && workspaces.needsCheckout(check);
      await Promise.all(needs.filter((need) => isDue(need) || rebuilds(need)).map(run));
      const unmet = needs
        .map((need) => ({ need, ...evidenceFor(context, need) }))
        .find((each) => !isSatisfied(each));
      if (unmet) {
        const reason = `not run: it needs ${unmet.need.id}, which is ${unmet.state === 'error' ? 'undecided' : unmet.state}`;
        context.outcomes.set(check.id, { state: 'missing', reason, fix: unmet.fix });
        return;
      }
      await slots.use(kindOf(check.kind)?.alone ? AT_ONCE : 1, async () => {
        context = await runOne(context, check, workspaces, options);
      });
    });

  await Promise.all(asked.filter(isDue).map(run));
  return context;
}
