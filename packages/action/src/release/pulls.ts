import type { Repo } from '@gstack/core';
import { findGitHub } from '../github/access.ts';
import type { GitHub } from '../github/client.ts';
import type { Remotes } from './remotes.ts';

export interface PullLink {
  number: number;
  url: string;
}

/** A branch's pull requests, newest first. */
export function pullsOf(repo: Repo, github: GitHub, remotes: Remotes, branch: string, state: 'open' | 'all') {
  const { api, where } = github;
  return api.paginate(api.rest.pulls.list, {
    ...where,
    state,
    head: headOf(repo, github, remotes, branch).head,
    per_page: 100,
  });
}

/** A maintainer's copy of a fork's branch says nothing of whose it is, so it is found by its commit. */
export async function openPullAt({ api, where }: GitHub, commit: string | undefined) {
  const pages = api.paginate.iterator(api.rest.pulls.list, { ...where, state: 'open', per_page: 100 });
  for await (const { data } of pages) {
    const pull = data.find(({ head }) => head.sha === commit);
    if (pull) return pull;
  }
  return undefined;
}

/** How GitHub is told of a branch. A fork in the same organization needs its name too. */
export function headOf(repo: Repo, { where }: GitHub, remotes: Remotes, branch: string) {
  const own = findGitHub(repo, remotes.push) ?? where;
  const isSibling = own.owner === where.owner && own.repo !== where.repo;
  return { head: `${own.owner}:${branch}`, head_repo: isSibling ? `${own.owner}/${own.repo}` : undefined };
}
