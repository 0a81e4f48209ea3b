import type { CountedChange, Coverage, FileState } from '@gstack/core';
import type { Trail } from './trail.ts';

/** The most commits to one file that a branch is taken to have, on either side of the one in hand. */
const REACH = 30;
// Trying a review from before a rebase costs several calls to git.
const REACH_OVER_REBASE = 3;

/**
 * A rebased or fast-forwarded branch arrives as several commits, and was reviewed as one change. This gives
 * the stretch of a file's history, around one commit, that a review covers; or that commit's own change.
 */
export function reviewedSpan(
  trail: Trail,
  at: number,
  file: CountedChange,
  coverage: Coverage,
): CountedChange {
  if (coverage.chain(file)) return file;
  const history = trail.historyOf(file.path);
  const place = history.findIndex((each) => each.at === at);
  const starts = history
    .slice(Math.max(0, place - REACH), place + 1)
    .map(({ change }) => change.from)
    .reverse();
  const ends = history.slice(place, place + REACH + 1).map(({ change }) => change.to);
  const within = (reach: number) => spans(file, starts.slice(0, reach + 1), ends.slice(0, reach + 1));
  if (coverage.recentSteps(file.path).length === 0) return file;
  return (
    within(REACH).find((span) => coverage.chain(span)) ??
    within(REACH_OVER_REBASE).find((span) => coverage.of(span)) ??
    file
  );
}

/** A stretch in which a state comes back hides a change that was made and undone, which no reviewer saw. */
function spans(file: CountedChange, starts: FileState[], ends: FileState[]): CountedChange[] {
  return ends.flatMap((to, after) =>
    starts.flatMap((from, before) => {
      const states = [...starts.slice(0, before + 1), ...ends.slice(0, after + 1)];
      return new Set(states).size === states.length ? [{ ...file, from, to }] : [];
    }),
  );
}
