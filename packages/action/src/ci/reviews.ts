import { type RunOptions, runReview } from '@gstack/checks';
import {
  type Check,
  type CheckOf,
  type Context,
  commandFor,
  currentSprint,
  documentId,
  documentRoleOf,
  evidenceFor,
  filesFor,
  listSome,
} from '@gstack/core';
import type { Hearing } from './hearing.ts';
import { hiding } from './hiding.ts';
import { keyOf, reviewersOf } from './reviewer-keys.ts';
import { wantedChecks } from './work.ts';

/** The role checks that CI reruns: the base's policy names their reviewers, and the keys are here. */
export function rerunnableReviews({ context, governing, notes }: Hearing): CheckOf<'role'>[] {
  // A change's own policy could name any command, or send the key to any address.
  if (governing.own) return [];
  const roles = wantedChecks(context).filter((check) => check.kind === 'role');
  return roles.filter((check) => {
    const reviewers = reviewersOf(context.policy, check);
    if (reviewers.length === 0 || context.outcomes.has(check.id) || !isWorthAsking(context, check))
      return false;
    const absent = reviewers
      .flatMap((reviewer) => keyOf(reviewer) ?? [])
      .filter((name) => !process.env[name]);
    if (absent.length > 0) notes.push(`${check.id} was not rerun, because ${listSome(absent)} is not set.`);
    return absent.length === 0;
  });
}

function isWorthAsking(context: Context, check: Check): boolean {
  if (filesFor(context, check).length === 0 || evidenceFor(context, check, 'merge').state === 'waived')
    return false;
  const role = documentRoleOf(context.policy, check);
  if (!role) return true;
  // A reviewer finds no fault in a plan that nobody wrote.
  const sprint = currentSprint(context);
  return Boolean(sprint && documentId(context, sprint.name, role.writes));
}

export async function rerunReview(
  context: Context,
  check: CheckOf<'role'>,
  options: RunOptions,
): Promise<void> {
  const started = performance.now();
  options.onStart?.(check);
  // The whole change is read, whatever the records say is covered.
  const review = () => runReview(context, check, { shard: options.shard, force: true });
  // What a reviewer reads may tell it to use the job's token.
  const { state, reason, fix, findings, metrics, how } = await hiding([], review);
  const again = state === 'passed' ? undefined : (fix ?? commandFor(context, `run ${check.id} --force`));
  const outcome = { state, reason, fix: again, findings, metrics, how };
  context.outcomes.set(check.id, outcome);
  options.onFinish?.(check, { ...outcome, durationMs: performance.now() - started });
}

/** An approval stands in for a reviewer that could not decide. A record does not: its author can cause the error. */
export function settleUndecided({ context, notes }: Hearing): void {
  for (const check of context.policy.checks) {
    const outcome = context.outcomes.get(check.id);
    if (check.kind !== 'role' || outcome?.state !== 'error' || context.approvers.length === 0) continue;
    if (check.accept && !check.accept.includes('person')) continue;
    context.outcomes.delete(check.id);
    notes.push(`The reviewer of ${check.id} could not decide: ${outcome.reason}`);
  }
}
