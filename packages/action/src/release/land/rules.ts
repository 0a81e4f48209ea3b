// How GitHub lets this pull request be merged.
import { unlessRefused } from '../../github/client.ts';
import type { Landing, PullRequest } from './landing.ts';
import { queueState } from './queue.ts';

const METHODS = ['squash', 'merge', 'rebase'] as const;
export type Method = (typeof METHODS)[number];

/** A merge queue has a method of its own. */
export type Way = Method | 'queue';

export async function wayToMerge(landing: Landing, pull: PullRequest): Promise<Way> {
  const { api, where } = landing.github;
  const branch = pull.base.ref;
  const [rules = [], queue, { data: repository }] = await Promise.all([
    unlessRefused(
      [403, 404],
      api.paginate(api.rest.repos.getBranchRules, { ...where, branch, per_page: 100 }),
    ),
    // Only GraphQL shows the queue of a classic branch protection, which an administrator's merge would skip.
    unlessRefused([404], queueState(landing, pull)),
    api.rest.repos.get(where),
  ]);
  if (queue?.isMergeQueueEnabled || rules.some(({ type }) => type === 'merge_queue')) return 'queue';

  const allowed = {
    squash: repository.allow_squash_merge,
    merge: repository.allow_merge_commit,
    rebase: repository.allow_rebase_merge,
  };
  const isRuledOut = (method: Method) =>
    rules.some((rule) =>
      rule.type === 'pull_request'
        ? rule.parameters?.allowed_merge_methods?.includes(method) === false
        : rule.type === 'required_linear_history' && method === 'merge',
    );
  const first = METHODS.find((method) => allowed[method] !== false && !isRuledOut(method));
  return landing.release.merge ?? first ?? 'squash';
}
