// Which pull requests a merge queue's entry, or a push to a trunk, is made of. GitHub names them, and git confirms it.
import { isTrunk, type Policy, type Repo } from '@gstack/core';
import { bringsOnly, hasCommit, type Remote } from '../ci/history.ts';
import { type Pull, pullOf } from '../ci/target.ts';
import { type GitHub, unlessRefused } from './client.ts';

/** The name of the job that decides, and so of the check to require. */
export const CHECK_NAME = 'gstack';

// A merge queue pushes at most 100 pull requests at once, and GitHub rebases at most 100 commits.
const MOST_COMMITS = 250;

export interface Lookup {
  repo: Repo;
  github: GitHub;
  remote: Remote;
}

export type ListedPull = Awaited<ReturnType<GitHub['api']['rest']['pulls']['list']>>['data'][number];

export async function queuedPull(
  { repo, github, remote }: Lookup,
  number: number,
  base: string,
): Promise<Pull[]> {
  const { api, where } = github;
  const pull = pullOf((await api.rest.pulls.get({ ...where, pull_number: number })).data);
  return hasCommit(repo, remote, pull.head) && bringsOnly(repo, 'HEAD', pull.head, base) ? [pull] : [];
}

/** Empty unless merged pull requests account for all that was pushed: nothing may ride along with one. */
export async function mergedPulls(lookup: Lookup, policy: Policy, before: string): Promise<Pull[]> {
  const { repo, github, remote } = lookup;
  const pushed = repo.git.lines(['rev-list', '--first-parent', '--reverse', 'HEAD', `^${before}`]);
  const pulls: Pull[] = [];
  for (let left = [before, ...pushed]; left.length > 1 && left.length <= MOST_COMMITS; ) {
    const commit = left.at(-1) as string;
    const merged = (await mergedWith(github, commit)).find(
      (each) => each.merge_commit_sha === commit && isTrunk(policy, each.base.ref),
    );
    const pull = merged && pullOf(merged);
    if (!pull || !hasCommit(repo, remote, pull.head)) return [];
    const start = left.slice(0, -1).findIndex((base) => bringsOnly(repo, commit, pull.head, base));
    if (start < 0) return [];
    pulls.push(pull);
    left = left.slice(0, start + 1);
  }
  return pulls;
}

/** The merged pull requests that brought a commit. */
export async function mergedWith({ api, where }: GitHub, commit_sha: string): Promise<ListedPull[]> {
  const asked = api.rest.repos.listPullRequestsAssociatedWithCommit({ ...where, commit_sha, per_page: 100 });
  return ((await unlessRefused([404, 422], asked))?.data ?? []).filter(({ merged_at }) => merged_at);
}

/** Whether the last run of the check on the pull request's head passed; with `until`, the last by that time. */
export async function wasChecked({ api, where }: GitHub, { head }: Pull, until?: string): Promise<boolean> {
  const query = { ...where, ref: head, check_name: CHECK_NAME, filter: 'all', per_page: 100 } as const;
  const runs = (await unlessRefused([403, 404], api.paginate(api.rest.checks.listForRef, query))) ?? [];
  const verdicts = runs.filter(
    ({ app, conclusion, completed_at }) =>
      app?.slug === 'github-actions' &&
      conclusion &&
      conclusion !== 'skipped' &&
      !isAfter(completed_at, until),
  );
  return verdicts.sort((a, b) => b.id - a.id)[0]?.conclusion === 'success';
}

/** False when either time is not known. */
export function isAfter(time: string | null | undefined, other: string | undefined): boolean {
  return Date.parse(time ?? '') > Date.parse(other ?? '');
}
