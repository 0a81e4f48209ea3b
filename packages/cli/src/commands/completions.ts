import { Argument, type Command, Option } from 'commander';
import { COMPLETION_SCRIPTS, complete } from '../completion.ts';
import { describe } from '../help.ts';
import { print } from '../output/terminal.ts';

export function define(command: Command, wholeProgram: () => Promise<Command>): void {
  describe(
    command,
    'Print the script that completes gstack commands in your shell.',
    'gstack completions bash',
  )
    .addArgument(new Argument('<shell>').choices(Object.keys(COMPLETION_SCRIPTS)))
    .addOption(new Option('--after').hideHelp())
    .allowExcessArguments()
    .action(async (shell: keyof typeof COMPLETION_SCRIPTS, options: { after?: boolean }) => {
      const lines = options.after
        ? await complete(await wholeProgram(), command.args.slice(1))
        : [COMPLETION_SCRIPTS[shell]];
      if (lines.length > 0) print(lines.join('\n'));
    });
}
