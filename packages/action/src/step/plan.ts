import { assess, type Check, countLines, filesFor } from '@gstack/core';
import type { Hearing } from '../ci/hearing.ts';
import { askGitHub } from '../ci/people.ts';
import { rerunnableReviews } from '../ci/reviews.ts';
import { checksRead, dueChecks, runsTheChange } from '../ci/work.ts';
import { nameOf, type Piece, piecesOf } from './pieces.ts';

/** One entry for each job of a matrix. The two lists never share a job, since only `reviews` gets a key. */
export interface Plan {
  checks: string[];
  reviews: string[];
}

export const MATRIX_LIMIT = 256;
// A smaller review is over before another runner has started.
const LINES_PER_SHARD = 1000;

export async function planWork(hearing: Hearing, shards: number): Promise<Plan> {
  const { context, target } = hearing;
  if (target.kind === 'trunk') await askGitHub(hearing);
  // The figures that a predicate reads cannot be added up from parts, nor a review's be taken from a file.
  const read = checksRead(context.policy);
  const qaShards = ({ id, kind }: Check) => (kind === 'qa' && !read.has(id) ? shards : 1);
  const reviewShards = (check: Check) =>
    Math.min(shards, Math.ceil(countLines(filesFor(context, check)) / LINES_PER_SHARD) || 1);
  // The review job fails on any finding, so it gets only the reviews that would close the gate.
  const firm = assess(context, 'merge').checks.flatMap(({ id, warn, reads }) => (warn || reads ? [] : [id]));
  const reviews = rerunnableReviews(hearing).filter(({ id }) => firm.includes(id) && !read.has(id));
  return {
    checks: entriesFor(
      dueChecks(context)
        .filter(runsTheChange)
        .flatMap((check) => piecesOf(check.id, qaShards(check))),
    ),
    reviews: entriesFor(reviews.flatMap((check) => piecesOf(check.id, reviewShards(check)))),
  };
}

function entriesFor(pieces: Piece[]): string[] {
  const jobs = Math.min(pieces.length, MATRIX_LIMIT);
  return Array.from({ length: jobs }, (_, job) =>
    pieces
      .filter((_piece, at) => at % jobs === job)
      .map(nameOf)
      .join(' '),
  );
}
