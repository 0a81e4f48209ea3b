import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration, GstackError, type Policy, type Repo, shortId } from '@gstack/core';
import { ORIGIN } from '../../ci/history.ts';
import type { Lookup } from '../../github/arrivals.ts';
import type { GitHub } from '../../github/client.ts';
import { type Steps, Stopped } from '../steps.ts';
import { type Progress, readProgress, writeProgress } from './progress.ts';

export interface LandOptions {
  pr?: number;
  timeoutMs: number;
  intervalMs: number;
  dryRun?: boolean;
  /** Checks on GitHub that need not pass. */
  ignoreCheck?: string[];
  /** A person's word on a deploy that failed, or whose end is not known. */
  redeploy?: boolean;
  assumeDeployed?: boolean;
}

export type PullRequest = Awaited<ReturnType<GitHub['api']['rest']['pulls']['get']>>['data'];

export function headMoved({ head, html_url, merged }: PullRequest, verified: string): Stopped {
  const what = `${shortId(head.sha)}, and not ${shortId(verified)}, which was verified`;
  const reason = merged ? `someone merged ${what}` : `the head moved: it is ${what}. Nothing was merged`;
  return new Stopped({ step: 'merge', reason, fix: `Look at what was pushed: ${html_url}` });
}

/** One pull request on its way to production. */
export class Landing {
  readonly repo: Repo;
  readonly github: GitHub;
  readonly remote: string;
  readonly number: number;
  /** The branch that it is merged into. */
  readonly target: string;
  readonly options: LandOptions;
  readonly steps: Steps;
  /** After the trunk is checked out, it is the trunk's. */
  policy: Policy;
  progress: Progress;

  constructor(
    parts: Pick<Landing, 'repo' | 'policy' | 'github' | 'remote' | 'number' | 'target' | 'options' | 'steps'>,
  ) {
    this.repo = parts.repo;
    this.policy = parts.policy;
    this.github = parts.github;
    this.remote = parts.remote;
    this.number = parts.number;
    this.target = parts.target;
    this.options = parts.options;
    this.steps = parts.steps;
    this.progress = readProgress(parts.repo, parts.number);
  }

  /** A merge into another trunk, or into the branch below it in a stack, must not reach production. */
  get release(): NonNullable<Policy['release']> {
    const { release = {}, trunks } = this.policy;
    const usual = trunks.filter((trunk) => trunk === 'main' || trunk === 'master');
    const production = release.branch ? [release.branch] : usual.length > 0 ? usual : trunks.slice(0, 1);
    return production.includes(this.target)
      ? release
      : { merge: release.merge, approvals: release.approvals };
  }

  get lookup(): Lookup {
    return { repo: this.repo, github: this.github, remote: { ...ORIGIN, name: this.remote } };
  }

  remember(news: Partial<Progress>): void {
    this.progress = { ...this.progress, ...news };
    writeProgress(this.repo, this.number, this.progress);
  }

  async pull(): Promise<PullRequest> {
    const { api, where } = this.github;
    return (await api.rest.pulls.get({ ...where, pull_number: this.number })).data;
  }

  /** Asks until nothing is left to wait for. `pending` names what is. */
  async waitFor(
    pending: () => Promise<string | undefined>,
    intervalMs = this.options.intervalMs,
  ): Promise<void> {
    const { timeoutMs } = this.options;
    const deadline = Date.now() + timeoutMs;
    for (let told = '', what = await pending(); what !== undefined; what = await pending()) {
      if (what !== told) this.steps.watcher.onNote(`waiting for ${what}`);
      told = what;
      if (Date.now() >= deadline) {
        throw new GstackError('state', `Still waiting for ${what} after ${formatDuration(timeoutMs)}.`, {
          fix: this.repo.command('land'),
        });
      }
      await sleep(Math.min(intervalMs, deadline - Date.now()));
    }
  }
}
