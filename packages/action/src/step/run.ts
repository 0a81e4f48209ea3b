import { join } from 'node:path';
import type { RunOptions } from '@gstack/checks';
import {
  assess,
  blockers,
  type Check,
  type CheckVerdict,
  evidenceFor,
  findCheck,
  GstackError,
} from '@gstack/core';
import { provideBrowser } from '../ci/browser.ts';
import type { Hearing } from '../ci/hearing.ts';
import { rerunReview } from '../ci/reviews.ts';
import { runChange } from '../ci/run-change.ts';
import { dueChecks, runsTheChange } from '../ci/work.ts';
import { writeResult } from './handover.ts';
import type { Piece, Shard } from './pieces.ts';

/** Does the pieces, by default all that run the change's code, and leaves their results in the folder. */
export async function runPieces(
  hearing: Hearing,
  pieces: Piece[],
  folder: string,
  progress: RunOptions,
): Promise<CheckVerdict[]> {
  const { context } = hearing;
  const checkOf = (piece: Piece) => findCheck(context.policy, piece.check);
  const checks = pieces.length > 0 ? pieces.map(checkOf) : dueChecks(context).filter(runsTheChange);
  refuseMixedWork(checks);
  await provideBrowser(checks);
  if (pieces.length === 0) return runShard(hearing, checks, { index: 1, count: 1 }, folder, progress);
  const lines: CheckVerdict[] = [];
  for (const piece of pieces)
    lines.push(...(await runShard(hearing, [checkOf(piece)], piece, folder, progress)));
  return lines;
}

async function runShard(
  hearing: Hearing,
  checks: Check[],
  shard: Shard,
  folder: string,
  progress: RunOptions,
): Promise<CheckVerdict[]> {
  const { context } = hearing;
  const options = {
    ...progress,
    shard: shard.count > 1 ? shard : undefined,
    reportFolder: join(folder, `reports-${shard.index}`),
  };
  context.outcomes.clear();
  for (const check of checks) if (check.kind === 'role') await rerunReview(context, check, options);
  const exhibits = await runChange(hearing, checks.filter(runsTheChange), options);

  const closing = blockers(assess(context, 'merge')).flatMap(({ id, reads }) => (reads ? [] : [id]));
  return checks.map((check) => {
    const outcome = context.outcomes.get(check.id) ?? evidenceFor(context, check);
    writeResult(folder, context, check, shard, { ...outcome, ...exhibits.get(check.id) });
    // A failure that may not close the gate leaves its job green. A review's job must not: its success is the proof.
    return { id: check.id, ...outcome, warn: check.kind !== 'role' && !closing.includes(check.id) };
  });
}

function refuseMixedWork(checks: Check[]): void {
  if (checks.every(runsTheChange) || checks.every(({ kind }) => kind === 'role')) return;
  const message =
    "A job does either checks that run the change's code, or reviews. The rest is left to verify.";
  throw new GstackError('usage', message, { fix: 'Pass on one entry of what the plan step lists.' });
}
