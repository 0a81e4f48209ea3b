import { type ShipOptions, type ShipResult, ship } from '@gstack/action';
import { exitCodeOf, printable } from '@gstack/core';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { showSteps, stopLines } from '../output/release.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION, openProject } from '../project.ts';

export function define(command: Command): void {
  describe(
    command,
    'Bring in the trunk, bump the version, run the checks, commit, push, and open or update the pull request.',
    'gstack ship --dry-run',
    'gstack ship --title "feat: add coupons" --changelog "Coupons can be used at checkout"',
  )
    .option('--title <text>', "the pull request's title. Default: from the commits")
    .option('--what <text>', "what changes. Default: from the sprint's documents, as for why and how")
    .option('--why <text>', 'why it is needed')
    .option('--how <text>', 'how it works')
    .option('--changelog <text>', 'the changelog entry, an item a line. Default: from the commits')
    .option('--bump <level>', 'major, minor, patch, none or a version. Default: from the commits')
    .option('-m, --message <text>', 'the message for work that is not committed yet')
    .option('--all', 'also commit files that git does not track')
    .option('--base <branch>', 'the branch to merge into. Default: the nearest trunk')
    .option('--draft', 'open the pull request as a draft')
    .option('--allow-coverage-drop <reason>', 'go on in spite of a drop, and say why in the pull request')
    .option('--force-with-lease', 'replace pushed commits that you have rewritten')
    .option('--dry-run', 'show each step, and change nothing')
    .option(...JSON_OPTION)
    .action(async (options: ShipOptions & { json?: boolean }) => {
      const { repo, policy } = await openProject({ still: options.dryRun });
      const result = await ship(repo, policy, options, showSteps(options));
      report(options, result, () => endingOf(result));
      if (result.stop) process.exitCode = result.stop.verdict ? exitCodeOf(result.stop.verdict) : 1;
    });
}

function endingOf({ stop, pullRequest, title = '', body }: ShipResult): string {
  if (stop) return ['Not shipped.', ...stopLines(stop)].join('\n');
  return pullRequest ? `Pull request: ${printable(pullRequest.url)}` : `\n${printable(title)}\n\n${body}`;
}
