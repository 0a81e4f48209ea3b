import type { RunOptions } from '@gstack/checks';
import { type Check, type Evidence, listSome } from '@gstack/core';
import type { Hearing } from '../ci/hearing.ts';
import { decideMerge, type Ruling, runTrusted } from '../ci/judge.ts';
import { askGitHub } from '../ci/people.ts';
import { rerunnableReviews } from '../ci/reviews.ts';
import type { Exhibits } from '../ci/run-change.ts';
import { dueChecks, runsTheChange } from '../ci/work.ts';
import { gather, RUN_AGAIN } from './gather.ts';
import type { Jobs } from './inputs.ts';
import { parsePieces } from './pieces.ts';

/** Decides, in a job that runs none of the change's code. What other jobs hand in counts only for their own checks. */
export async function verifyResults(
  hearing: Hearing,
  jobs: Jobs,
  folder: string,
  progress: RunOptions,
): Promise<Ruling> {
  const { context } = hearing;
  await askGitHub(hearing);
  const exhibits: Exhibits = new Map();
  for (const check of dueChecks(context).filter(runsTheChange)) {
    const { evidence, exhibit } = gather(folder, context, check, plannedParts(jobs, check));
    context.outcomes.set(check.id, evidence);
    exhibits.set(check.id, exhibit);
  }
  takeReviews(hearing, jobs, folder);
  await runTrusted(hearing, progress);

  const verdict = decideMerge(hearing);
  const broken = Object.keys(jobs).filter(
    (name) => name !== 'review' && !['success', 'skipped'].includes(jobs[name]?.result ?? ''),
  );
  if (!verdict.open || broken.length === 0) return { hearing, exhibits, verdict };
  // A job that failed or was cancelled, and yet reports only passes, is not to be believed.
  for (const id of exhibits.keys()) context.outcomes.set(id, unfinished(listSome(broken)));
  return { hearing, exhibits, verdict: decideMerge(hearing) };
}

/**
 * Any job can write a file that says "passed". Only GitHub can say that the review job, which fails unless
 * every part passes, succeeded. A review that this leaves in doubt is left for this job to do again.
 */
function takeReviews(hearing: Hearing, jobs: Jobs, folder: string): void {
  const { context } = hearing;
  const planned = context.policy.checks.filter((check) => check.kind === 'role' && plannedParts(jobs, check));
  for (const check of planned) {
    const { evidence } = gather(folder, context, check, plannedParts(jobs, check));
    const vouched = evidence.state === 'passed' && jobs.review?.result === 'success';
    if (vouched) context.outcomes.set(check.id, { ...evidence, how: 'independent' });
    else if (evidence.state === 'failed' || evidence.state === 'missing')
      context.outcomes.set(check.id, evidence);
    else if (!rerunnableReviews(hearing).some(({ id }) => id === check.id))
      context.outcomes.set(check.id, unfinished('review'));
  }
}

/** Job outputs come from GitHub, so the change's code cannot alter the plan. */
function plannedParts({ plan }: Jobs, { id }: Check): number | undefined {
  const entries = [plan?.outputs?.checks, plan?.outputs?.reviews].flatMap((list): string[] =>
    JSON.parse(list || '[]'),
  );
  return parsePieces(entries.join(' ')).find(({ check }) => check === id)?.count;
}

function unfinished(job: string): Evidence {
  return { state: 'missing', reason: `the job ${job} did not succeed`, fix: RUN_AGAIN };
}
