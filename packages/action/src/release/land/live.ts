// What is in production, as far as land can know it.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { findCommit, lastDeployed, markDeployed, type Repo, readText, writeAtomic } from '@gstack/core';
import { holds, talkToRemote } from '../remotes.ts';
import type { Landing } from './landing.ts';
import { landFolder } from './progress.ts';

/** On the remote, the latest deploy that anyone's land has verified. It only ever moves forward. */
const SHARED_REF = 'refs/gstack/verified';

/** The last deploy from this clone, or a later one of a teammate's. Their commit must have been fetched. */
export function liveCommit({ repo, remote }: Landing): string | undefined {
  const [id] = talkToRemote(repo, ['ls-remote', remote, SHARED_REF]).stdout.toString().split('\t');
  const shared = id && findCommit(repo, id);
  const own = lastDeployed(repo);
  if (!shared || (own && holds(repo, own, shared))) return own;
  markDeployed(repo, shared);
  return shared;
}

/** The commit; or, if its deploy failed, what was there before. Nobody wants a rollback to a broken version. */
export function lastSound(repo: Repo, commit: string | undefined): string | undefined {
  return (commit && readText(failureFile(repo, commit))) || commit;
}

export function noteBroken({ repo, progress: { commit, previous } }: Landing): void {
  if (commit && previous) writeAtomic(failureFile(repo, commit), previous);
}

/** Tells other clones, so that they neither deploy it again nor roll back past it. */
export function noteVerified({ repo, remote, progress: { commit }, steps }: Landing): void {
  if (!commit) return;
  rmSync(failureFile(repo, commit), { force: true });
  // The commit is on the trunk already, so there is nothing for a hook to judge.
  const args = ['push', '--porcelain', '--no-verify', '--no-follow-tags', remote, `${commit}:${SHARED_REF}`];
  const { status, stdout } = talkToRemote(repo, args);
  if (status !== 0 && !stdout.includes('[rejected]'))
    steps.watcher.onNote(`${SHARED_REF} could not be pushed, so other clones do not know of this deploy`);
}

function failureFile(repo: Repo, commit: string): string {
  return join(landFolder(repo), 'broken', commit);
}
