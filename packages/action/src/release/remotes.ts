import { isatty } from 'node:tty';
import {
  type GitResult,
  GstackError,
  isTrunk,
  type Policy,
  type Repo,
  recall,
  resolveCommit,
  shallowEdge,
  shellQuote,
  trunkRefs,
} from '@gstack/core';
import { trunkRemote } from '@gstack/sprint';

/** In a fork, work is pushed to one remote and merged on another. */
export interface Remotes {
  push: string;
  trunk: string;
}

export function remotesOf(repo: Repo, branch: string | undefined): Remotes {
  const configured = [`branch.${branch}.pushremote`, 'remote.pushdefault'].map((key) => repo.config(key));
  const tracked = repo.config(`branch.${branch}.remote`);
  const choices = [...configured, tracked === 'upstream' ? undefined : tracked, 'origin'];
  const push = choices.find((name) => repo.config(`remote.${name}.url`)) ?? repo.git.lines(['remote'])[0];
  if (!push)
    throw new GstackError('state', 'This repository has no remote.', { fix: 'git remote add origin <url>' });
  return { push, trunk: trunkRemote(repo) ?? push };
}

/** git may ask a person at a terminal for a password. */
export function talkToRemote(repo: Repo, args: string[]): GitResult {
  return repo.git.attempt(args, { env: { GIT_TERMINAL_PROMPT: isatty(0) && isatty(2) ? '1' : '0' } });
}

/** Brings the copy of a remote branch up to date, and gives its commit. */
export function fetchBranch(repo: Repo, remote: string, branch: string): string {
  const copy = `refs/remotes/${remote}/${branch}`;
  const { status, stderr } = talkToRemote(repo, [
    'fetch',
    '--quiet',
    remote,
    `+refs/heads/${branch}:${copy}`,
  ]);
  if (status === 0) return resolveCommit(repo, copy);
  throw new GstackError('git', `${branch} could not be fetched from ${remote}: ${stderr}`, {
    fix: `git ls-remote --heads ${shellQuote(remote)}`,
  });
}

/** The branch that this one is stacked on; else the trunk that it has the fewest commits over. */
export function targetOf(
  repo: Repo,
  policy: Policy,
  { branch, head }: { branch: string; head: string },
  remote: string,
  named?: string,
): string {
  const bare = (name: string) => (name.startsWith(`${remote}/`) ? name.slice(remote.length + 1) : name);
  const chosen = named ?? repo.config(`branch.${branch}.gstackbase`);
  if (chosen) return bare(chosen);
  const trunks = trunkRefs(repo, policy);
  const shared = trunks.filter((trunk) => trunk.remote === remote);
  const ahead = ({ commit }: { commit: string }) => commitsOver(repo, head, commit);
  const [nearest] = (shared.length > 0 ? shared : trunks).sort((a, b) => ahead(a) - ahead(b));
  return nearest?.branch ?? policy.trunks[0] ?? 'main';
}

/** How many commits `tip` has that `other` lacks. */
export function commitsOver(repo: Repo, tip: string, other: string): number {
  const args = ['rev-list', '--count', tip, `^${other}`, '--'];
  return recall(repo, { objects: [tip, other], asked: [args, shallowEdge(repo)] }, () =>
    Number(repo.git.text(args)),
  );
}

export function holds(repo: Repo, tip: string, commit: string): boolean {
  return repo.git.attempt(['merge-base', '--is-ancestor', commit, tip]).status === 0;
}

export function requireBranch(policy: Policy, branch: string | undefined, command: string): string {
  if (branch && !isTrunk(policy, branch)) return branch;
  const where = branch ? `${branch} is a trunk` : 'HEAD is detached';
  throw new GstackError('usage', `${command} works on a branch, and ${where}.`, {
    fix: command === 'ship' ? 'git switch -c my-change' : 'Switch to the branch of the pull request.',
  });
}
