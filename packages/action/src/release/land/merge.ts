import { findCommit, readHead, shortId } from '@gstack/core';
import { hasCommit, trunkBefore } from '../../ci/history.ts';
import { GitHubError } from '../../github/client.ts';
import { fetchBranch, holds } from '../remotes.ts';
import { Stopped } from '../steps.ts';
import { prepareDeploy } from './deploy.ts';
import { headMoved, type Landing, type PullRequest } from './landing.ts';
import { noteBaseline } from './production.ts';
import { mergeByQueue, queueState, waitForQueue } from './queue.ts';
import { waitUntilReady } from './ready.ts';
import { type Method, wayToMerge } from './rules.ts';
import { mergeInStack, stackBase } from './stack.ts';

/** Gives the commit that the merge made. */
export async function mergeOnce(landing: Landing, start: PullRequest): Promise<string> {
  const { repo, remote, steps, progress, lookup } = landing;
  if (!start.merged) await mergeWhenReady(landing, start);
  else if (!progress.merged && !progress.head && typeof landing.release.deploy === 'string')
    await noteBaseline(landing);

  const pull = start.merged ? start : await landing.pull();
  const { head } = landing.progress;
  // Whoever has checked that other head out has taken it on.
  if (head && pull.head.sha !== head && !progress.merged && readHead(repo).commit !== pull.head.sha)
    throw headMoved(pull, head);
  const merged = pull.merge_commit_sha ?? '';
  if (!holds(repo, fetchBranch(repo, remote, pull.base.ref), merged))
    throw new Stopped({
      step: 'merge',
      reason: `${remote}/${pull.base.ref} does not hold the merge, ${shortId(merged)}`,
    });
  const before = hasCommit(repo, lookup.remote, pull.head.sha)
    ? trunkBefore(repo, merged, pull.head.sha)
    : findCommit(repo, `${merged}^`);
  landing.remember({ merged, before });
  steps.add(
    'merge',
    start.merged ? 'skipped' : 'done',
    `#${pull.number} is ${shortId(merged)} on ${pull.base.ref}`,
  );
  return merged;
}

async function mergeWhenReady(landing: Landing, pull: PullRequest): Promise<void> {
  const { repo, remote, progress } = landing;
  if (progress.queued && progress.head && (await queueState(landing, pull)).isInMergeQueue)
    return waitForQueue(landing, pull, progress.head);
  const head = readHead(repo).commit ?? '';
  const way = await wayToMerge(landing, pull);
  await waitUntilReady(landing, { head, way, trunk: fetchBranch(repo, remote, pull.base.ref) });
  await prepareDeploy(landing);
  await noteBaseline(landing);
  landing.remember({ head });
  await (way === 'queue' ? mergeByQueue(landing, pull, head) : mergeNow(landing, pull, head, way));
}

/** Merges `head` and nothing else: GitHub is told the commit, and refuses if the branch has moved. */
async function mergeNow(
  landing: Landing,
  pull: PullRequest,
  head: string,
  merge_method: Method,
): Promise<void> {
  const { api, where } = landing.github;
  try {
    if (stackBase(pull)) await mergeInStack(landing, pull, { sha: head, merge_method });
    else await api.rest.pulls.merge({ ...where, pull_number: pull.number, sha: head, merge_method });
  } catch (error) {
    if (!(error instanceof GitHubError) || error.rateLimited) throw error;
    // GitHub answers 404 to someone who can read the repository, and may not write to it.
    if (error.status === 403 || error.status === 404) {
      const fix = `Ask a maintainer to merge it, or use a token that can write to ${where.owner}/${where.repo}.`;
      throw new Stopped({ step: 'merge', reason: error.message, fix });
    }
    if (error.status !== 405 && error.status !== 409) throw error;
    // A request that was sent again finds its own first try done.
    const now = await landing.pull();
    if (now.merged) return;
    throw now.head.sha === head
      ? new Stopped({ step: 'merge', reason: error.message, fix: `See ${pull.html_url}` })
      : headMoved(now, head);
  }
  await landing.waitFor(async () => ((await landing.pull()).merged ? undefined : 'GitHub to show the merge'));
}
