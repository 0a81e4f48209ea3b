// A CI checkout often lacks the base, or the history that leads to it.
import { findCommit, GstackError, isShallow, type Repo, resolveCommit } from '@gstack/core';
import { type Commit, readCommits } from '@gstack/sprint';

export interface Remote {
  /** A remote's name, or a URL. */
  name: string;
  /** What lets git in, when the checkout has kept no credentials. */
  env?: NodeJS.ProcessEnv;
  /** How to get a full clone on this CI system. */
  setting: string;
}

export const ORIGIN: Remote = {
  name: 'origin',
  setting: 'Clone with every branch and the whole history (GitHub: fetch-depth: 0; GitLab: GIT_DEPTH: 0).',
};

export function isCommitId(text: string | undefined): text is string {
  return /^(?!0+$)([0-9a-f]{40}|[0-9a-f]{64})$/.test(text ?? '');
}

/** git would take a tag called `origin/main` for the branch, and anyone who can push can make one. */
export function exactName(revision: string): string {
  return revision.startsWith('origin/') ? `refs/remotes/${revision}` : revision;
}

/** Brings a commit, or a branch as `origin/NAME`, with its history. Gives git's complaint when that fails. */
function tryFetch(repo: Repo, remote: Remote, revision: string): string | undefined {
  const branch = /^origin\/([^~^:*]+)$/.exec(revision)?.[1];
  const wanted = branch && branch !== 'HEAD' ? [`+refs/heads/${branch}:refs/remotes/${revision}`] : [];
  if (isCommitId(revision)) wanted.push(revision);
  const options = ['--quiet', '--no-tags', '--no-recurse-submodules', '--no-auto-gc'];
  const { status, stderr } = repo.git.attempt(
    ['fetch', ...options, ...(isShallow(repo) ? ['--unshallow'] : []), '--', remote.name, ...wanted],
    { env: remote.env },
  );
  return status === 0 ? undefined : stderr.split('\n')[0]?.replace(/\/\/[^/@\s]+@/g, '//');
}

/** Fetches it if need be: after a squash, a rewrite, or from a fork, it is on no branch of this repository. */
export function hasCommit(repo: Repo, remote: Remote, id: string): boolean {
  return Boolean(findCommit(repo, id)) || (isCommitId(id) && tryFetch(repo, remote, id) === undefined);
}

/** Makes sure that HEAD can be compared with the revision, before any slow work starts. */
export function requireHistory(repo: Repo, remote: Remote, revision: string, { fresh = false } = {}): void {
  if (!fresh && !isShallow(repo) && findCommit(repo, exactName(revision))) return;
  const complaint = tryFetch(repo, remote, revision);
  // A copy that could not be renewed may hold a laxer policy, or be a fork's own.
  const commit = fresh && complaint ? undefined : findCommit(repo, exactName(revision));
  if (commit && (!isShallow(repo) || repo.git.maybe(['merge-base', 'HEAD', commit]))) return;
  const lack = commit ? `is too shallow to compare with ${revision}` : `does not have ${revision}`;
  throw new GstackError(
    'state',
    `This clone ${lack}${complaint ? `, and fetching failed: ${complaint}` : '.'}`,
    {
      fix: isShallow(repo) ? remote.setting : `Check that name. ${remote.setting}`,
    },
  );
}

/** The tree that merging two commits gives. Undefined on a conflict. */
export function mergedTree(repo: Repo, ours: string, theirs: string): string | undefined {
  const { status, stdout } = repo.store().attempt(['merge-tree', '--write-tree', ours, theirs]);
  return status === 0 ? stdout.toString().trim() : undefined;
}

/** Whether a commit holds the work of `head` on top of `base` and nothing else, be it a merge, squash or rebase. */
export function bringsOnly(repo: Repo, commit: string, head: string, base: string): boolean {
  return mergedTree(repo, base, head) === repo.git.text(['rev-parse', `${commit}^{tree}`]);
}

// GitHub rebases at most this many commits.
const MOST_REBASED = 100;

/** What the trunk was before `head` arrived as `merged`. A rebase brings several commits, each with its author and date. */
export function trunkBefore(repo: Repo, merged: string, head: string): string {
  const mark = ({ email, authored, subject }: Commit) => JSON.stringify([email, authored, subject]);
  const own = new Set(readCommits(repo, ['--no-merges', head, `^${merged}`]).map(mark));
  const line = readCommits(repo, ['--first-parent', `--max-count=${MOST_REBASED + 1}`, merged]);
  const brought = line.findIndex((commit) => !own.has(mark(commit)));
  return resolveCommit(repo, `${merged}~${Math.max(1, brought)}`);
}

export function parentsOf(repo: Repo, commit: string): string[] {
  return repo.git.lines(['rev-parse', `${commit}^@`]);
}
