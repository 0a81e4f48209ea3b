import { type LandOptions, type LandResult, land } from '@gstack/action';
import { exitCodeOf, parseDuration, printable } from '@gstack/core';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { describe } from '../help.ts';
import { showSteps, stopLines } from '../output/release.ts';
import { cyan } from '../output/style.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION, openProject } from '../project.ts';

interface Options extends Omit<LandOptions, 'timeoutMs' | 'intervalMs'> {
  timeout: number;
  interval: number;
  json?: boolean;
}

export function define(command: Command): void {
  describe(
    command,
    "Merge this branch's pull request once it is green, deploy it, and verify production. Run it again to resume.",
    'gstack land',
    'gstack land --timeout 1h',
  )
    .option(
      '--pr <number>',
      "the pull request. Default: this branch's, or the one that was being landed",
      numberOf,
    )
    .addOption(
      new Option('--timeout <time>', 'how long each wait may last')
        .argParser(timeOf)
        .default(1_800_000, '30m'),
    )
    .addOption(new Option('--interval <time>', 'how often to ask').argParser(timeOf).default(10_000, '10s'))
    .option('--ignore-check <names...>', 'checks on GitHub that need not pass; never gstack')
    .option('--redeploy', 'run the deploy command again')
    .addOption(
      new Option('--assume-deployed', 'take the change as deployed, and verify it').conflicts('redeploy'),
    )
    .option('--dry-run', 'show each step, and change nothing')
    .option(...JSON_OPTION)
    .action(async ({ timeout, interval, ...options }: Options) => {
      const { repo, policy } = await openProject();
      const result = await land(
        repo,
        policy,
        { ...options, timeoutMs: timeout, intervalMs: interval },
        showSteps(options),
      );
      report(options, result, () => endingOf(result));
      if (result.stop) process.exitCode = result.stop.verdict ? exitCodeOf(result.stop.verdict) : 1;
    });
}

function numberOf(text: string): number {
  if (/^#?[1-9]\d{0,8}$/.test(text)) return Number(text.replace('#', ''));
  throw new InvalidArgumentError('Give its number, such as 12.');
}

function timeOf(text: string): number {
  const ms = parseDuration(text);
  if (ms && ms < 2 ** 31) return ms;
  throw new InvalidArgumentError('Give a time with its unit, such as 30s or 1h.');
}

function endingOf({ landed, stop, rollback, merged, pullRequest }: LandResult): string {
  if (!stop) return landed ? `Landed: ${printable(pullRequest.url)}` : 'Nothing was changed.';
  const state = rollback?.ran
    ? 'Merged, and rolled back.'
    : merged
      ? 'Merged, but not verified in production.'
      : 'Not merged.';
  const wayBack = rollback && !rollback.ran ? [`To roll back: ${cyan(rollback.command)}`] : [];
  return [state, ...stopLines(stop), ...wayBack].join('\n');
}
