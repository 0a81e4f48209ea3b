// The part of `gstack run` that starts reviewers.
import {
  type ReviewOptions,
  type ReviewRun,
  reviewersFor,
  runChecks,
  runFixers,
  runReview,
} from '@gstack/checks';
import {
  acceptedKinds,
  type CheckOf,
  type Context,
  evidenceFor,
  findCheck,
  isSatisfied,
  listSome,
  printable,
  reopened,
} from '@gstack/core';
import { showProgress } from './output/progress.ts';
import { note } from './output/terminal.ts';

export interface AskedReview {
  check: CheckOf<'role'>;
  /** It was asked for by name, and not as part of a stage or a gate. Then the lack of a reviewer is an error. */
  byName: boolean;
}

export async function runReviews(
  start: Context,
  asked: AskedReview[],
  options: Pick<ReviewOptions, 'force' | 'secondOpinion'>,
): Promise<{ context: Context; runs: Map<string, ReviewRun> }> {
  let context = start;
  const runs = new Map<string, ReviewRun>();
  for (const { check, byName } of asked) {
    const isDue = options.force || options.secondOpinion || !isSatisfied(evidenceFor(context, check));
    if (!isDue || !(byName || (await canStart(context, check)))) continue;
    // As before a brief, so that the commit hook has nothing to reformat afterwards.
    context = await runFixers(context, showProgress());
    const needs = (check.needs ?? []).map((id) => findCheck(context.policy, id));
    context = await runChecks(context, needs, showProgress());
    const unmet = needs
      .map((need) => ({ need, ...evidenceFor(context, need) }))
      .find((each) => !isSatisfied(each));
    if (unmet) {
      const reason = `not run: it needs ${unmet.need.id}, which is ${unmet.state}`;
      context.outcomes.set(check.id, { state: 'missing', reason, fix: unmet.fix });
      continue;
    }
    const onPart: ReviewOptions['onPart'] = ({ number, count, files, reviewers }) =>
      note(
        printable(
          `gstack: ${check.id}, part ${number} of ${count}: asking ${reviewers.join(' and ')} ${listSome(files) && `about ${listSome(files)}`}`,
        ),
      );
    runs.set(check.id, await runReview(context, check, { ...options, onPart }));
    context = { ...(await reopened(context)), outcomes: context.outcomes };
  }
  return { context, runs };
}

async function canStart(context: Context, check: CheckOf<'role'>): Promise<boolean> {
  return acceptedKinds(check).includes('independent') && (await reviewersFor(context, check)).length > 0;
}
