import { GstackError, messageOf, shortId } from '@gstack/core';
import { GitHubError, unlessRefused } from '../../github/client.ts';
import { Stopped } from '../steps.ts';
import type { Landing, PullRequest } from './landing.ts';

const ENQUEUE = `mutation ($id: ID!, $head: GitObjectID!) {
  enqueuePullRequest(input: { pullRequestId: $id, expectedHeadOid: $head }) { mergeQueueEntry { id } }
}`;
const IN_QUEUE = 'query ($id: ID!) { node(id: $id) { ... on PullRequest { isInMergeQueue } } }';

/** Merges `head` and nothing else: GitHub is told the commit, and refuses if the branch has moved. */
export async function merge(landing: Landing, pull: PullRequest, head: string): Promise<void> {
  const { api, where } = landing.github;
  const rules = await unlessRefused(
    [403, 404],
    api.paginate(api.rest.repos.getBranchRules, { ...where, branch: pull.base.ref }),
  );
  if (rules?.some(({ type }) => type === 'merge_queue')) return mergeByQueue(landing, pull, head);
  const merge_method = landing.release.merge ?? allowedMethod((await api.rest.repos.get(where)).data);
  landing.remember({ rebased: merge_method === 'rebase' });
  try {
    await api.rest.pulls.merge({ ...where, pull_number: pull.number, sha: head, merge_method });
  } catch (error) {
    if (!(error instanceof GitHubError) || ![405, 409].includes(error.status ?? 0)) throw error;
    // Older branch protection shows its queue only by refusing.
    if (/merge queue/i.test(error.message)) return mergeByQueue(landing, pull, head);
    // A request that was sent again finds its own first try done.
    const now = await landing.pull();
    if (now.merged) return;
    throw now.head.sha === head
      ? new Stopped({ step: 'merge', reason: error.message, fix: `See ${pull.html_url}` })
      : headMoved(now, head);
  }
  await landing.waitFor(async () => ((await landing.pull()).merged ? undefined : 'GitHub to show the merge'));
}

export function headMoved({ head, html_url, merged }: PullRequest, verified: string): Stopped {
  const what = `${shortId(head.sha)}, and not ${shortId(verified)}, which was verified`;
  const reason = merged ? `someone merged ${what}` : `the head moved: it is ${what}. Nothing was merged`;
  return new Stopped({ step: 'merge', reason, fix: `Look at what was pushed: ${html_url}` });
}

function allowedMethod(repository: { allow_squash_merge?: boolean; allow_merge_commit?: boolean }) {
  if (repository.allow_squash_merge !== false) return 'squash';
  return repository.allow_merge_commit === false ? 'rebase' : 'merge';
}

async function mergeByQueue(landing: Landing, pull: PullRequest, head: string): Promise<void> {
  if (!(await isQueued(landing, pull))) {
    landing.remember({ queued: true });
    await ask(landing, ENQUEUE, { id: pull.node_id, head }).catch(async (error: unknown) => {
      const now = await landing.pull();
      if (now.head.sha !== head) throw headMoved(now, head);
      if (!now.merged) throw error;
    });
  }
  await waitForQueue(landing, pull, head);
}

export async function waitForQueue(landing: Landing, pull: PullRequest, head: string): Promise<void> {
  await landing.waitFor(async () => {
    // In this order, a merge between the two questions is not mistaken for a removal.
    const queued = await isQueued(landing, pull);
    const now = await landing.pull();
    if (now.merged) return undefined;
    if (now.head.sha !== head) throw headMoved(now, head);
    if (queued) return 'the merge queue';
    throw new Stopped({
      step: 'merge',
      reason: 'the merge queue dropped it',
      fix: `See why: ${pull.html_url}`,
    });
  });
}

export async function isQueued(landing: Landing, { node_id }: PullRequest): Promise<boolean> {
  const { node } = await ask<{ node: { isInMergeQueue: boolean } }>(landing, IN_QUEUE, { id: node_id });
  return node.isInMergeQueue;
}

async function ask<T>({ github }: Landing, query: string, variables: Record<string, string>): Promise<T> {
  try {
    return await github.api.graphql<T>(query, variables);
  } catch (cause) {
    if (cause instanceof GstackError) throw cause;
    throw new GstackError('tool', `GitHub's merge queue refused: ${messageOf(cause)}`, { cause });
  }
}
