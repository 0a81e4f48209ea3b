import {
  findCommit,
  GstackError,
  isShallow,
  isTrunk,
  loadPolicyAt,
  type Repo,
  trunkRefs,
} from '@gstack/core';
import { exactName, isCommitId, ORIGIN, type Remote, requireHistory } from './history.ts';

/** A pull request whose work is in the subject. */
export interface Pull {
  number: number;
  head: string;
  branch: string;
  author: string;
}

/** From GitHub's shape, in an event or an answer. */
export function pullOf(pull: {
  number: number;
  user?: { login: string } | null;
  head: { sha: string; ref: string };
}): Pull {
  const { number, user, head } = pull;
  return { number, head: head.sha, branch: head.ref, author: user?.login ?? '' };
}

/** What a CI system asks to have judged. The subject is always HEAD. */
export interface Target {
  kind: 'pull' | 'queue' | 'trunk' | 'branch';
  /** The revision whose policy and signers apply. */
  tip: string | undefined;
  /** What the change is counted from. Default: found from the policy's trunks. */
  base?: string;
  branch?: string;
  author?: string;
  /** The open pull request that this run is about. */
  pull?: Pull;
  /** The number of the pull request in a merge queue's entry. */
  queued?: number;
}

// The change under judgment must not get to say which branch is the trunk.
const USUAL_TRUNKS = { trunks: ['main', 'master', 'trunk', 'develop'] };

export function namedTarget(repo: Repo, name: string): Target {
  // A CI clone has the other branches only as the remote's, and a tag of the same name must not stand in for one.
  const isBranch = findCommit(repo, `refs/tags/${name}`) && findCommit(repo, `refs/remotes/origin/${name}`);
  const isKnown = name.startsWith('origin/') || isCommitId(name) || findCommit(repo, name);
  const base = isKnown && !isBranch ? name : `origin/${name}`;
  requireHistory(repo, ORIGIN, base);
  return { kind: 'branch', tip: base, base };
}

/** For a CI system that says nothing of the base. */
export function guessedTarget(repo: Repo): Target {
  const trunks = trunkRefs(repo, USUAL_TRUNKS);
  const tip = trunks.find(({ remote }) => remote)?.name ?? trunks[0]?.name ?? remoteDefault(repo);
  if (tip && repo.config('remote.origin.url')) requireHistory(repo, ORIGIN, tip);
  return { kind: 'branch', tip };
}

function remoteDefault(repo: Repo): string | undefined {
  if (findCommit(repo, 'refs/remotes/origin/HEAD')) return 'origin/HEAD';
  if (!repo.config('remote.origin.url')) return undefined;
  const { status, stdout } = repo.git.attempt(['ls-remote', '--symref', 'origin', 'HEAD']);
  const branch = /^ref: refs\/heads\/(\S+)/.exec(stdout.toString())?.[1];
  const whole = !isShallow(repo) && repo.config('remote.origin.fetch')?.includes('*');
  if (status === 0 || whole) return branch && `origin/${branch}`;
  throw new GstackError('state', 'This clone has no trunk to compare with, and origin cannot be reached.', {
    fix: ORIGIN.setting,
  });
}

export interface Push {
  /** Undefined for a tag. */
  branch: string | undefined;
  before: string | undefined;
  defaultBranch: string;
}

/** A trunk is judged against what it was, and any other ref against the default branch. */
export async function pushTarget(repo: Repo, remote: Remote, push: Push): Promise<Target> {
  const { branch, before, defaultBranch } = push;
  const main = `origin/${defaultBranch}`;
  const toDefault = branch === defaultBranch;
  if (!toDefault || !isCommitId(before)) requireHistory(repo, remote, main);
  if (isCommitId(before) && (toDefault || (await isOtherTrunk(repo, main, branch)))) {
    requireHistory(repo, remote, before);
    return { kind: 'trunk', tip: before, base: before, branch };
  }
  return { kind: 'branch', tip: main, base: toDefault ? undefined : main, branch };
}

async function isOtherTrunk(repo: Repo, main: string, branch: string | undefined): Promise<boolean> {
  // What is wrong with a policy is reported when it is used.
  const policy = await loadPolicyAt(repo, exactName(main), main).catch(() => undefined);
  return isTrunk(policy ?? USUAL_TRUNKS, branch);
}
