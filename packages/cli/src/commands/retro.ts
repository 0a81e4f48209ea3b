import { parsePeriod, retroOf } from '@gstack/sprint';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { retroText } from '../output/retro.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION, openAnyProject } from '../project.ts';

export function define(command: Command): void {
  describe(
    command,
    'Count what the team did in a period, from git and the ledger, beside the period before.',
    'gstack retro',
    'gstack retro --since 30d --rev origin/main',
  )
    .option('--since <time>', 'a length of time, such as 30d, or a date', '7d')
    .option('--until <time>', 'the end of the period. Default: now')
    .option('--rev <ref>', 'the history to read', 'HEAD')
    .option(...JSON_OPTION)
    .action(async (options: { since: string; until?: string; rev: string; json?: boolean }) => {
      const period = parsePeriod(options.since, options.until);
      const { repo, policy } = await openAnyProject();
      const retro = await retroOf(repo, policy, period, options.rev);
      report(options, retro, () => retroText(retro));
    });
}
