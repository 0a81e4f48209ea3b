import type { Repo } from '@gstack/core';
import { findGitHub } from '../github/access.ts';
import type { GitHub } from '../github/client.ts';
import type { Remotes } from './remotes.ts';

export interface PullLink {
  number: number;
  url: string;
}

/** A branch's pull requests, newest first. */
export function pullsOf(
  repo: Repo,
  { api, where }: GitHub,
  remotes: Remotes,
  branch: string,
  state: 'open' | 'all',
) {
  return api.paginate(api.rest.pulls.list, {
    ...where,
    state,
    head: headName(repo, remotes, branch),
    per_page: 100,
  });
}

export function headName(repo: Repo, remotes: Remotes, branch: string): string {
  return `${(findGitHub(repo, remotes.push) ?? findGitHub(repo, remotes.trunk))?.owner}:${branch}`;
}
