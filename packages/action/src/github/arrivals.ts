// Which pull requests a merge queue's entry, or a push to a trunk, is made of. GitHub names them, and git confirms it.
import { findCommit, isTrunk, type Policy, type Repo } from '@gstack/core';
import { bringsOnly, type Remote, tryFetch } from '../ci/history.ts';
import type { Pull } from '../ci/target.ts';
import { type GitHub, unlessRefused } from './client.ts';
import { pullOf } from './event.ts';

/** The name of the job that decides, and so of the check to require. */
export const CHECK_NAME = 'gstack';

// A merge queue pushes at most 100 pull requests at once, and GitHub rebases at most 100 commits.
const MOST_COMMITS = 250;

export interface Lookup {
  repo: Repo;
  github: GitHub;
  remote: Remote;
}

export async function queuedPull(lookup: Lookup, number: number, base: string): Promise<Pull[]> {
  const { api, where } = lookup.github;
  const pull = pullOf((await api.rest.pulls.get({ ...where, pull_number: number })).data);
  return hasHead(lookup, pull) && bringsOnly(lookup.repo, 'HEAD', pull.head, base) ? [pull] : [];
}

/** Empty unless merged pull requests account for all that was pushed: nothing may ride along with one. */
export async function mergedPulls(lookup: Lookup, policy: Policy, before: string): Promise<Pull[]> {
  const { repo, github } = lookup;
  const pushed = repo.git.lines(['rev-list', '--first-parent', '--reverse', 'HEAD', `^${before}`]);
  const pulls: Pull[] = [];
  for (let left = [before, ...pushed]; left.length > 1 && left.length <= MOST_COMMITS; ) {
    const commit_sha = left.at(-1) as string;
    const asked = github.api.rest.repos.listPullRequestsAssociatedWithCommit({ ...github.where, commit_sha });
    const merged = (await unlessRefused([404, 422], asked))?.data.find(
      (each) => each.merged_at && each.merge_commit_sha === commit_sha && isTrunk(policy, each.base.ref),
    );
    const pull = merged && pullOf(merged);
    if (!pull || !hasHead(lookup, pull)) return [];
    const start = left.slice(0, -1).findIndex((base) => bringsOnly(repo, commit_sha, pull.head, base));
    if (start < 0) return [];
    pulls.push(pull);
    left = left.slice(0, start + 1);
  }
  return pulls;
}

/** Whether the last run of the check on the pull request's head passed. */
export async function wasChecked({ api, where }: GitHub, { head }: Pull): Promise<boolean> {
  const asked = api.rest.checks.listForRef({ ...where, ref: head, check_name: CHECK_NAME, per_page: 100 });
  const runs = (await unlessRefused([403, 404], asked))?.data.check_runs ?? [];
  const finished = runs.filter(({ app, status }) => app?.slug === 'github-actions' && status === 'completed');
  return finished.toSorted((a, b) => b.id - a.id)[0]?.conclusion === 'success';
}

// After a squash, or from a fork, the head is on no branch of this repository.
function hasHead({ repo, remote }: Lookup, { head }: Pull): boolean {
  return Boolean(findCommit(repo, head)) || tryFetch(repo, remote, head) === undefined;
}
