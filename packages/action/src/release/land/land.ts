import {
  formatDuration,
  GstackError,
  isTrunk,
  type Policy,
  type Repo,
  readHead,
  shortId,
} from '@gstack/core';
import { findGitHub } from '../../github/access.ts';
import { connect, type GitHub } from '../../github/client.ts';
import { openPullAt, type PullLink, pullsOf } from '../pulls.ts';
import { type Remotes, remotesOf, requireBranch } from '../remotes.ts';
import { type ReleaseStep, Steps, type Stop, Stopped, type Watcher } from '../steps.ts';
import { deploy } from './deploy.ts';
import { Landing, type LandOptions, type PullRequest } from './landing.ts';
import { noteBroken, noteVerified } from './live.ts';
import { mergeOnce } from './merge.ts';
import { endOf, hasStarted } from './once.ts';
import { canaryMs, smokeTest, watchProduction } from './production.ts';
import { latestLanding } from './progress.ts';
import { requireMergeable } from './ready.ts';
import { Broken, rollBack, rollbackCommand } from './rollback.ts';
import { wayToMerge } from './rules.ts';

export type { LandOptions };

export interface LandResult {
  landed: boolean;
  pullRequest: PullLink;
  steps: ReleaseStep[];
  stop?: Stop;
  merged?: string;
  deployed?: string;
  /** After a failure in production. */
  rollback?: { command: string; ran: boolean };
}

/** GitHub knows whether the merge has happened, and this machine whether the deploy has. Neither is done twice. */
export async function land(
  repo: Repo,
  policy: Policy,
  options: LandOptions,
  watcher: Watcher,
): Promise<LandResult> {
  const remotes = remotesOf(repo, readHead(repo).branch);
  const access = findGitHub(repo, remotes.trunk);
  if (!access) {
    throw new GstackError('usage', `land merges on GitHub, and ${remotes.trunk} is not known to be there.`, {
      fix: 'Merge it on your forge. For GitHub Enterprise Server, set GH_HOST to its host.',
    });
  }
  const github = await connect(access);
  const number = options.pr ?? (await findPull(repo, policy, github, remotes));
  const steps = new Steps(watcher);
  const { data: pull } = await github.api.rest.pulls.get({ ...github.where, pull_number: number });
  const landing = new Landing({
    repo,
    policy,
    github,
    remote: remotes.trunk,
    number,
    target: pull.base.ref,
    options,
    steps,
  });
  const stop = await steps.untilStopped(async () =>
    options.dryRun ? rehearse(landing, pull) : perform(landing, pull),
  );

  const { merged, commit, deployed, failure } = landing.progress;
  const rollback =
    stop && failure && !options.dryRun
      ? { ran: await rollBack(landing), command: rollbackCommand(landing, pull) }
      : undefined;
  return {
    landed: !stop && !options.dryRun,
    pullRequest: { number, url: pull.html_url },
    ...{ steps: steps.list, stop, merged, rollback },
    deployed: deployed && !rollback?.ran ? commit : undefined,
  };
}

async function findPull(repo: Repo, policy: Policy, github: GitHub, remotes: Remotes): Promise<number> {
  const head = readHead(repo);
  const resumed = !head.branch || isTrunk(policy, head.branch) ? latestLanding(repo) : undefined;
  if (resumed) return resumed;
  const branch = requireBranch(policy, head.branch, 'land');
  const pulls = await pullsOf(repo, github, remotes, branch, 'all');
  const pull =
    pulls.find(({ state }) => state === 'open') ??
    pulls.find((each) => each.head.sha === head.commit) ??
    (await openPullAt(github, head.commit));
  if (pull) return pull.number;
  throw new GstackError('state', `${branch} has no open pull request.`, { fix: repo.command('ship') });
}

async function perform(landing: Landing, pull: PullRequest): Promise<void> {
  const { options, steps, progress } = landing;
  if (progress.merged && (options.redeploy || options.assumeDeployed)) await startOver(landing);
  else if (progress.done) return steps.add('land', 'skipped', `#${pull.number} has landed already`);
  const merged = await mergeOnce(landing, pull);
  if (!landing.release.deploy)
    steps.add('deploy', 'skipped', `the policy has no deploy for ${landing.target}`);
  else await deployAndVerify(landing, pull, merged);
  landing.remember({ done: true });
}

/** A failure stands until a person asks for another deploy, or says that the change is in production. */
async function startOver(landing: Landing): Promise<void> {
  for (const name of ['deploy', 'rollback'] as const)
    if (hasStarted(landing, name)) await endOf(landing, name);
  const { deploy, rollback } = landing.progress.attempts;
  const attempts = { deploy: deploy + Number(Boolean(landing.options.redeploy)), rollback: rollback + 1 };
  landing.remember({ attempts, deployed: false, failure: undefined, done: false });
}

async function deployAndVerify(landing: Landing, pull: PullRequest, merged: string): Promise<void> {
  const { failure } = landing.progress;
  // After a rollback production is healthy again, which says nothing of this change.
  if (failure) throw new Stopped(failure);
  try {
    await deploy(landing, pull, merged);
    await smokeTest(landing);
    await watchProduction(landing);
    noteVerified(landing);
  } catch (error) {
    if (!(error instanceof Broken)) throw error;
    const [again, verify] = ['land --redeploy', 'land --assume-deployed'].map((each) =>
      landing.repo.command(each),
    );
    const stop = {
      ...error.stop,
      fix: `If the change is not at fault, deploy again with ${again}, or only verify again with ${verify}`,
    };
    noteBroken(landing);
    landing.remember({ failure: stop });
    throw new Stopped(stop);
  }
}

async function rehearse(landing: Landing, pull: PullRequest): Promise<void> {
  const { repo, steps, release, progress } = landing;
  const plan = (name: string, isDone: unknown, detail: string) =>
    steps.add(name, isDone ? 'skipped' : 'planned', detail);
  const way = pull.merged ? undefined : await wayToMerge(landing, pull);
  if (way) requireMergeable(landing, pull, { head: readHead(repo).commit ?? '', way });
  plan('checks', pull.merged, `wait for the checks and approvals of ${shortId(pull.head.sha)}`);
  plan('merge', pull.merged, `#${pull.number} into ${pull.base.ref}${way ? `, by ${way}` : ''}`);
  if (!release.deploy) {
    steps.add('deploy', 'skipped', `the policy has no deploy for ${landing.target}`);
    return;
  }
  const how =
    typeof release.deploy === 'string'
      ? `run ${release.deploy}`
      : `wait for ${Object.entries(release.deploy).flat().join(' ')}`;
  plan('deploy', progress.deployed, `pass the deploy gate, and ${how}`);
  if (release.url || release.smoke)
    plan('smoke test', progress.done, [release.url, release.smoke].filter(Boolean).join('; '));
  if (canaryMs(landing)) plan('canary', progress.done, `for ${formatDuration(canaryMs(landing))}`);
  plan('rollback', progress.done, `after a failure, ${release.autoRollback ? 'run' : 'print'} it`);
}
