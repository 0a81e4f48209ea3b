// GitHub's own stacks of pull requests, which only its asynchronous API can merge.
import { unlessRefused } from '../../github/client.ts';
import { Stopped } from '../steps.ts';
import type { Landing, PullRequest } from './landing.ts';
import type { Method } from './rules.ts';

const ROUTE = '/repos/{owner}/{repo}/pulls/{pull_number}/merge-async';

/** The branch that its whole stack goes into. Undefined for a pull request that is in none. */
export function stackBase(pull: PullRequest): string | undefined {
  return (pull as { stack?: { base: { ref: string } } | null }).stack?.base.ref;
}

export async function mergeInStack(
  landing: Landing,
  pull: PullRequest,
  choice: { sha: string; merge_method: Method },
): Promise<void> {
  const { api, where } = landing.github;
  const which = { ...where, pull_number: pull.number };
  // 409 means that an earlier request is still under way.
  const started = await unlessRefused(
    [409],
    api.request(`PUT ${ROUTE}`, { ...which, ...choice, merge_action: 'direct_merge' }),
  );
  const details = started?.data.details;
  const uuid = details && 'uuid' in details && details.uuid;
  if (!uuid) return;
  await landing.waitFor(async () => {
    const { data } = await api.request(`GET ${ROUTE}/{uuid}`, { ...which, uuid });
    if (data.status !== 'failed') return data.status === 'pending' ? 'GitHub to merge' : undefined;
    throw new Stopped({ step: 'merge', reason: data.details.message, fix: `See ${pull.html_url}` });
  });
}
