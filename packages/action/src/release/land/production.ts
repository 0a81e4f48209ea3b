// Whether production works after the deploy.
import { setTimeout as sleep } from 'node:timers/promises';
import { takeBaseline, watchCanary } from '@gstack/browser';
import { childEnvironment, formatDuration, listSome, plural, runProcess, shellLine } from '@gstack/core';
import type { Landing } from './landing.ts';
import { Broken, releaseEnvironment } from './rollback.ts';
import { visit } from './visit.ts';

const DEFAULT_CANARY_MS = 5 * 60_000;
const LONGEST_ROUND_MS = 60_000;
// A server that has just been started may need a moment.
const SMOKE_TRIES = 4;

export function canaryMs({ release: { url, canary = DEFAULT_CANARY_MS } }: Landing): number {
  return (url && canary) || 0;
}

/** Notes how production is, so that only what the deploy brings counts against it. */
export async function noteBaseline(landing: Landing): Promise<void> {
  const { url } = landing.release;
  if (!url || !canaryMs(landing)) return;
  const baseline = await takeBaseline({ url, pages: landing.policy.app?.pages });
  landing.remember({ baseline });
  landing.steps.add('baseline', 'done', `${plural(baseline.pages.length, 'page')} of ${url}`);
}

export async function smokeTest(landing: Landing): Promise<void> {
  const { repo, release, options, steps } = landing;
  const { url, smoke } = release;
  for (let tries = 1; url; tries++) {
    const { problem } = await visit(url);
    if (!problem) break;
    if (tries === SMOKE_TRIES) throw new Broken('smoke test', problem);
    await sleep(options.intervalMs);
  }
  if (smoke) {
    const env = childEnvironment(releaseEnvironment(landing));
    const { exitCode, output } = await runProcess(shellLine(`set -e\n${smoke}`), {
      cwd: repo.root,
      env,
      timeoutMs: options.timeoutMs,
    });
    if (exitCode !== 0) throw new Broken('smoke test', `the command exited with ${exitCode}`, output);
  }
  const passed = [url && `${url} answers`, smoke && 'the command passed'].filter(Boolean).join('; ');
  steps.add(
    'smoke test',
    passed ? 'done' : 'skipped',
    passed || 'the policy has no release.url or release.smoke',
  );
}

export async function watchProduction(landing: Landing): Promise<void> {
  const { release, progress, steps, policy } = landing;
  const durationMs = canaryMs(landing);
  if (!release.url || !durationMs) return;
  steps.watcher.onNote(`watching ${release.url} for ${formatDuration(durationMs)}`);
  const { healthy, alerts, rounds } = await watchCanary({
    ...{
      url: release.url,
      pages: policy.app?.pages,
      baseline: progress.baseline,
      durationMs,
      stopOnAlert: true,
    },
    intervalMs: Math.min(LONGEST_ROUND_MS, durationMs / 2),
    progress: steps.watcher.onNote,
  });
  if (!healthy)
    throw new Broken('canary', listSome(alerts.map(({ page, message }) => `${page}: ${message}`)));
  steps.add('canary', 'done', `nothing new in ${plural(rounds, 'round')}`);
}
