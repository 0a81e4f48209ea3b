import { type Alert, parseUrl, readBaseline, saveBaseline, takeBaseline, watchCanary } from '@gstack/browser';
import {
  childEnvironment,
  GstackError,
  plural,
  printable,
  runProcess,
  shellLine,
  takeOverInterrupt,
} from '@gstack/core';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { alertLine, canaryText } from '../output/canary.ts';
import { note, report } from '../output/terminal.ts';
import { addLoginOptions, duration, type LoginFlags } from '../web/options.ts';
import { loginOf, progress, surroundings } from '../web/target.ts';

interface Flags extends LoginFlags {
  baseline?: boolean;
  duration?: number;
  interval?: number;
  onAlert?: string;
}

const ALERT_COMMAND_MS = 5 * 60_000;

export function define(command: Command): void {
  describe(
    command,
    'Watch a site after a deploy, and alert on what is new and lasts.',
    'gstack canary https://example.com --baseline',
    "gstack canary https://example.com --duration 5m --on-alert './notify.sh'",
  )
    .argument('<url>', 'the site to watch')
    .option('--baseline', 'note how the site is now, before the deploy, and stop')
    .option('--duration <duration>', 'how long to watch (default: 10m)', duration)
    .option('--interval <duration>', 'the time from one round to the next (default: 60s)', duration)
    .option('--on-alert <command>', 'run for each round that confirms alerts; they are JSON on its stdin');
  addLoginOptions(command).action(canary);
}

async function canary(given: string, flags: Flags): Promise<void> {
  const { root, policy } = await surroundings();
  const url = parseUrl(given);
  const target = { url, ...loginOf(root, flags), progress };
  // Not the policy's login: it is for a test account, and this is a live site.
  const pages = flags.pages ?? (policy?.app?.login || policy?.app?.state ? undefined : policy?.app?.pages);
  if (flags.baseline) {
    const baseline = await takeBaseline({ ...target, pages });
    if (baseline.pages.every(({ loadMs }) => loadMs === undefined)) {
      const reasons = baseline.pages.map(({ path, problems }) => `${path} ${problems[0]?.message}.`);
      throw new GstackError(
        'input',
        `No page of ${target.url} loads, so no baseline was saved. ${reasons.join(' ')}`,
        {
          fix: 'Check the address. A first deploy can be watched without a baseline.',
        },
      );
    }
    const file = saveBaseline(root, baseline);
    return report(
      flags,
      { ...baseline, file },
      () => `Saved the baseline of ${plural(baseline.pages.length, 'page')} in ${printable(file)}`,
    );
  }

  const baseline = readBaseline(root, target.url);
  note(
    baseline
      ? `Comparing with the baseline of ${baseline.takenAt}.`
      : 'There is no baseline: every error counts as new, and load time is not judged.',
  );
  const result = await watchCanary({
    ...target,
    pages: flags.pages ?? (baseline ? undefined : pages),
    baseline,
    durationMs: flags.duration,
    intervalMs: flags.interval,
    signal: takeOverInterrupt(),
    onAlert: (alerts) => announce(target.url, alerts, flags.onAlert),
  });
  report(flags, result, () => canaryText(result));
  // A watch that was cut short has not shown that the site is healthy.
  process.exitCode = result.alerts.length > 0 ? 1 : result.healthy ? 0 : 2;
}

async function announce(url: string, alerts: Alert[], line: string | undefined): Promise<void> {
  for (const alert of alerts) note(`Alert ${alertLine(alert)}`);
  if (!line) return;
  const { exitCode, output } = await runProcess(shellLine(line), {
    cwd: process.cwd(),
    env: childEnvironment({ GSTACK_CANARY_URL: url }),
    input: `${JSON.stringify({ url, alerts })}\n`,
    timeoutMs: ALERT_COMMAND_MS,
  });
  if (output.trim()) note(output.trimEnd());
  if (exitCode !== 0) note(`The alert command exited with ${exitCode}.`);
}
