import { findCommit, markDeployed, shellQuote, shortId } from '@gstack/core';
import { fetchBranch, holds } from '../remotes.ts';
import { Stopped } from '../steps.ts';
import type { Landing, PullRequest } from './landing.ts';
import { liveCommit } from './live.ts';
import { runOnce } from './once.ts';

/** Production may be broken, so the way back matters. */
export class Broken extends Stopped {
  constructor(step: string, reason: string, output?: string) {
    super({ step, reason, output });
  }
}

/** What the deploy, smoke and rollback commands are told. */
export function releaseEnvironment({ progress, release }: Landing): Record<string, string> {
  const { commit = progress.merged ?? '', previous = progress.before ?? '' } = progress;
  return {
    GSTACK_COMMIT: commit,
    GSTACK_PREVIOUS: previous,
    ...(release.url && { GSTACK_URL: release.url }),
  };
}

/** The policy's rollback; without one, a revert to ship. */
export function rollbackCommand(landing: Landing, pull: PullRequest): string {
  const { repo, release, progress, remote } = landing;
  if (release.rollback) {
    const variables = Object.entries(releaseEnvironment(landing)).map(
      ([name, value]) => `${name}=${shellQuote(value)}`,
    );
    const root = repo.shellPath('.');
    return `${root === '.' ? '' : `cd ${root} && `}${variables.join(' ')} sh -ec ${shellQuote(release.rollback)}`;
  }
  const { merged = '', before } = progress;
  const wasRebased = before && before !== findCommit(repo, `${merged}^`);
  const what = wasRebased ? `${shortId(before)}..${shortId(merged)}` : `-m 1 ${shortId(merged)}`;
  const branch = `git switch -c revert-${pull.number} --no-track ${shellQuote(`${remote}/${pull.base.ref}`)}`;
  return `${branch} && git revert --no-edit ${what} && ${repo.command('ship')}`;
}

/** A rollback would undo a deploy that came after this one. */
function isOvertaken(landing: Landing, commit: string): boolean {
  const { repo, remote, target, progress } = landing;
  fetchBranch(repo, remote, target);
  const live = liveCommit(landing);
  return live !== undefined && live !== progress.previous && !holds(repo, commit, live);
}

/** Runs the rollback if the policy says so. True when it has succeeded. */
export async function rollBack(landing: Landing): Promise<boolean> {
  const { repo, release, progress, steps } = landing;
  if (!release.autoRollback || !release.rollback) return false;
  if (!progress.commit || isOvertaken(landing, progress.commit)) {
    steps.add('rollback', 'skipped', 'what is in production did not come from this landing');
    return false;
  }
  const { exitCode, log } = await runOnce(landing, 'rollback', release.rollback, releaseEnvironment(landing));
  if (exitCode !== 0) {
    steps.add(
      'rollback',
      'failed',
      `it ${exitCode === undefined ? 'was cut off' : `exited with ${exitCode}`}; its output is in ${log}`,
    );
    return false;
  }
  if (progress.previous) markDeployed(repo, progress.previous);
  steps.add(
    'rollback',
    'done',
    `back to ${shortId(progress.previous ?? '')}; the change is still on the trunk`,
  );
  return true;
}
