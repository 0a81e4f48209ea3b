// Carries a finished review over ship's own edits, so that a version number does not ask for another.
import {
  type Context,
  coverageFor,
  type FileChange,
  filesFor,
  inScope,
  listSome,
  type ReviewCheck,
  recordHeader,
  reviewEvidence,
  type Step,
  shareRecord,
  weakest,
} from '@gstack/core';

/** `context` holds the content before the edits. Gives the checks whose reviews were extended. */
export async function extendReviews(context: Context, edits: FileChange[]): Promise<string[]> {
  const extended: string[] = [];
  for (const check of context.policy.checks) {
    // Nobody can sign for the other people whom a check asks for.
    if (check.kind !== 'role' && (check.kind !== 'approval' || check.others)) continue;
    const { steps, records } = stepsOver(
      context,
      check,
      edits.filter(({ path }) => inScope(check)(path)),
    );
    if (steps.length === 0) continue;
    await shareRecord(context.repo, {
      ...recordHeader(context, check),
      type: 'review',
      result: 'passed',
      how: steps.map(({ how }) => how).reduce(weakest),
      summary: `gstack ship extended the review over its own edits to ${listSome(
        steps.map(({ path }) => path),
        10,
      )}.`,
      ...{ steps, findings: [], dismissed: [] },
      details: { extendedBy: 'ship', extends: records },
    });
    extended.push(check.id);
  }
  return extended;
}

/** A step starts only from a covered state: the base's own, or one that the review leads to. */
function stepsOver(
  context: Context,
  check: ReviewCheck,
  edits: FileChange[],
): { steps: Step[]; records?: string[] } {
  const { withWaiting } = context.shared;
  const { state, how, records } = reviewEvidence(context, check, withWaiting);
  if (state !== 'passed' || !how || !records?.length) return { steps: [] };
  const coverage = coverageFor(context, check, withWaiting);
  const steps = edits.flatMap((edit): Step[] => {
    const changed = filesFor(context, check).find(({ path }) => path === edit.path);
    const start = changed?.from ?? edit.from;
    if (start === edit.to || coverage.chain({ ...edit, from: start })) return [];
    if (!changed) return [{ ...edit, how }];
    const cover = changed.to === edit.from && coverage.of(changed);
    // No step leads to a state that was carried over a merge, so this one runs from the base, as a later review's does.
    return cover ? [{ ...edit, from: cover.carried ? start : edit.from, how: cover.how }] : [];
  });
  return { steps, records };
}
