import { BROWSE_SUMMARY, browseHelp } from '@gstack/browser';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { print } from '../output/terminal.ts';

/** Lists `browse` in `gstack --help`. Running it never comes here: see DIRECT in main.ts. */
export function define(command: Command): void {
  describe(
    command,
    BROWSE_SUMMARY,
    'gstack browse goto localhost:3000',
    'gstack browse snapshot -i',
  ).argument('<command...>');
  command.outputHelp = () => print(browseHelp());
}
