// A CI checkout often lacks the base, or the history that leads to it.
import { findCommit, GstackError, isShallow, type Repo } from '@gstack/core';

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

/** Brings a commit, or a branch as `origin/NAME`, with its history. Gives git's complaint when that fails. */
export function tryFetch(repo: Repo, remote: Remote, revision: string): string | undefined {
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

/** Makes sure that HEAD can be compared with the revision, before any slow work starts. */
export function requireHistory(repo: Repo, remote: Remote, revision: string, { fresh = false } = {}): void {
  if (!fresh && !isShallow(repo) && findCommit(repo, revision)) return;
  const complaint = tryFetch(repo, remote, revision);
  const commit = findCommit(repo, revision);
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

export function parentsOf(repo: Repo, commit: string): string[] {
  return repo.git.lines(['rev-parse', `${commit}^@`]);
}
