import { runGate } from '@gstack/checks';
import {
  assess,
  findCommit,
  GstackError,
  gateContext,
  loadPolicy,
  markDeployed,
  readHead,
  shortId,
} from '@gstack/core';
import { fetchBranch, holds } from '../remotes.ts';
import { requireOpen, Stopped } from '../steps.ts';
import type { Landing, PullRequest } from './landing.ts';
import { lastSound, liveCommit } from './live.ts';
import { hasStarted, runOnce } from './once.ts';
import { waitForPlatform } from './platform.ts';
import { Broken, releaseEnvironment } from './rollback.ts';

/** What must hold before the merge, since a merge cannot be taken back. */
export async function prepareDeploy(landing: Landing): Promise<void> {
  const { repo, policy, release } = landing;
  if (typeof release.deploy === 'string') {
    const verdict = assess(await gateContext(repo, policy, 'deploy'), 'deploy');
    requireOpen('deploy gate', {
      ...verdict,
      checks: verdict.checks.filter(({ id }) => id === 'clean-tree'),
    });
  } else if (release.deploy) {
    // Here the merge is the deploy.
    await passDeployGate(landing);
  }
}

export async function deploy(landing: Landing, pull: PullRequest, merged: string): Promise<void> {
  const { repo, steps, options, release } = landing;
  const live = lastSound(repo, liveCommit(landing));
  const isLive = !landing.progress.commit && !options.redeploy && live && holds(repo, live, merged);
  if (landing.progress.deployed || isLive) {
    steps.add(
      'deploy',
      'skipped',
      `${shortId(landing.progress.commit ?? live ?? merged)} is deployed already`,
    );
    return;
  }
  // A platform also deploys the merges that land never saw.
  const known = typeof release.deploy === 'string' ? live : undefined;
  const previous = landing.progress.previous ?? known ?? lastSound(repo, landing.progress.before);
  if (options.assumeDeployed) landing.remember({ commit: landing.progress.commit ?? merged, previous });
  else if (typeof release.deploy === 'string') await runDeploy(landing, pull, previous);
  else if (release.deploy) {
    landing.remember({ commit: merged, previous });
    await waitForPlatform(landing, release.deploy, merged);
  }
  const { commit = merged } = landing.progress;
  markDeployed(repo, commit);
  landing.remember({ deployed: true });
  steps.add('deploy', 'done', `${shortId(commit)}${options.assumeDeployed ? ', on your word' : ''}`);
}

async function runDeploy(landing: Landing, pull: PullRequest, previous: string | undefined): Promise<void> {
  const { repo, remote } = landing;
  if (!hasStarted(landing, 'deploy')) {
    // If the trunk has moved on, deploying the merge itself could take a teammate's later deploy back.
    const tip = fetchBranch(repo, remote, pull.base.ref);
    checkOut(landing, pull.base.ref, tip);
    landing.policy = await loadPolicy(repo);
    await passDeployGate(landing);
    landing.remember({ commit: tip, previous });
  }
  const command = landing.release.deploy;
  if (typeof command !== 'string')
    throw new GstackError('policy', "The trunk's policy no longer has a deploy command.", {
      fix: repo.command('land'),
    });
  const { exitCode, log } = await runOnce(landing, 'deploy', command, releaseEnvironment(landing));
  if (exitCode === undefined) {
    throw new GstackError(
      'state',
      `The deploy was cut off, and it is not known how far it came. Its output is in ${log}.`,
      {
        fix: `Look at production. Then run ${repo.command('land --redeploy')}, or ${repo.command('land --assume-deployed')}`,
      },
    );
  }
  if (exitCode !== 0)
    throw new Broken('deploy', `the command exited with ${exitCode}; its output is in ${log}`);
}

async function passDeployGate({ repo, policy, steps }: Landing): Promise<void> {
  const { verdict } = await runGate(await gateContext(repo, policy, 'deploy'), 'deploy', steps.watcher);
  requireOpen('deploy gate', verdict);
  steps.add('deploy gate', 'done', 'open');
}

/** On the local trunk where that only moves it forward; else detached, and no branch is touched. */
function checkOut({ repo }: Landing, trunk: string, commit: string): void {
  if (readHead(repo).commit === commit) return;
  const local = findCommit(repo, `refs/heads/${trunk}`);
  const elsewhere =
    readHead(repo).branch !== trunk &&
    repo.git.fields(['worktree', 'list', '--porcelain', '-z']).includes(`branch refs/heads/${trunk}`);
  const target = local && !elsewhere && holds(repo, commit, local) ? ['--force-create', trunk] : ['--detach'];
  const { status, stderr } = repo.git.attempt(
    ['switch', '--quiet', '--no-overwrite-ignore', ...target, commit],
    { finish: true },
  );
  if (status !== 0)
    throw new Stopped({ step: 'deploy', reason: `git could not check out ${trunk}`, output: stderr });
}
