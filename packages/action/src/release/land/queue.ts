// GitHub's merge queue, which has no REST API.
import { GstackError, messageOf } from '@gstack/core';
import { Stopped } from '../steps.ts';
import { headMoved, type Landing, type PullRequest } from './landing.ts';

const ENQUEUE = `mutation ($id: ID!, $head: GitObjectID!) {
  enqueuePullRequest(input: { pullRequestId: $id, expectedHeadOid: $head }) { mergeQueueEntry { id } }
}`;
const STATE = `query ($id: ID!) {
  node(id: $id) { ... on PullRequest { isMergeQueueEnabled isInMergeQueue reviewDecision } }
}`;

interface QueueState {
  isMergeQueueEnabled: boolean;
  isInMergeQueue: boolean;
  reviewDecision: 'APPROVED' | 'CHANGES_REQUESTED' | 'REVIEW_REQUIRED' | null;
}

export async function queueState(landing: Landing, { node_id }: PullRequest): Promise<QueueState> {
  return (await ask<{ node: QueueState }>(landing, STATE, { id: node_id })).node;
}

export async function mergeByQueue(landing: Landing, pull: PullRequest, head: string): Promise<void> {
  if (!(await queueState(landing, pull)).isInMergeQueue) {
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
  let absences = 0;
  await landing.waitFor(async () => {
    // In this order, a merge between the two questions is not mistaken for a removal.
    const { isInMergeQueue } = await queueState(landing, pull);
    const now = await landing.pull();
    if (now.merged) return undefined;
    if (now.head.sha !== head) throw headMoved(now, head);
    absences = isInMergeQueue ? 0 : absences + 1;
    // An entry can leave the queue a moment before its pull request shows the merge.
    if (absences < 3) return 'the merge queue';
    throw new Stopped({
      step: 'merge',
      reason: 'the merge queue dropped it',
      fix: `See why: ${pull.html_url}`,
    });
  });
}

async function ask<T>({ github }: Landing, query: string, variables: Record<string, string>): Promise<T> {
  try {
    return await github.api.graphql<T>(query, variables);
  } catch (cause) {
    if (cause instanceof GstackError) throw cause;
    throw new GstackError('tool', `GitHub's merge queue refused: ${messageOf(cause)}`, { cause });
  }
}
