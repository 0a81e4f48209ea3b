import { BROWSE_COMMANDS, BROWSE_SUMMARY, browseHelp, flagSpelling, GLOBAL_FLAGS } from '@gstack/browser';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { print } from '../output/terminal.ts';

/** Describes the browser's commands for the help, completions and skills. direct/browse.ts runs them. */
export function define(command: Command): void {
  describe(command, BROWSE_SUMMARY, 'gstack browse goto localhost:3000', 'gstack browse snapshot -i');
  command.outputHelp = () => print(browseHelp());
  for (const [long, flag] of Object.entries(GLOBAL_FLAGS)) {
    if (long !== 'help') command.option(flagSpelling(long, flag), flag.text);
  }
  for (const [name, { usage, summary, example, flags = {} }] of Object.entries(BROWSE_COMMANDS)) {
    const each = describe(command.command(name), summary, `gstack browse ${example}`);
    if (usage) each.arguments(usage);
    for (const [long, flag] of Object.entries(flags)) each.option(flagSpelling(long, flag), flag.text);
  }
}
