import { GstackError, suggest } from '@gstack/core';
import type { Command } from 'commander';

/** Each command's `define` is handed this. With a name, it builds only that command. */
export type BuildProgram = (only?: string) => Promise<Command>;

/** With more subcommands than this, their full usage would not fit in a skill. */
const LONG_LIST = 15;

/** One line for a command, or one for each of its subcommands, from the definitions that `--help` uses. */
export async function commandTable(buildProgram: BuildProgram, path: string): Promise<string> {
  const words = path.split(/\s+/);
  let command: Command | undefined = await buildProgram(words[0]);
  for (const word of words) command = command?.commands.find((each) => each.name() === word);
  if (!command) {
    throw new GstackError('policy', `A role asks for the command "${path}", which does not exist.`, {
      fix: suggest(
        path,
        (await buildProgram()).commands.map((each) => each.name()),
      ),
    });
  }
  return linesFor(command, path).join('\n');
}

function linesFor(command: Command, path: string): string[] {
  const help = command.createHelp();
  const below = help.visibleCommands(command).filter((each) => each.name() !== 'help');
  if (below.length > LONG_LIST) {
    return [
      `Each of these follows \`gstack ${path}\`, and lists its options with \`--help\`.\n`,
      ...below.map((each) => lineOf(each, each.name(), [])),
    ];
  }
  if (below.length > 0) return below.flatMap((each) => linesFor(each, `${path} ${each.name()}`));
  const options = help
    .visibleOptions(command)
    .filter(({ long }) => long !== '--help' && long !== '--json')
    .map(({ flags, mandatory }) => (mandatory ? flags : `[${flags}]`));
  return [lineOf(command, `gstack ${path}`, options)];
}

function lineOf(command: Command, start: string, options: string[]): string {
  const operands = command.registeredArguments.map((argument) => {
    const name = argument.name() + (argument.variadic ? '...' : '');
    return argument.required ? `<${name}>` : `[${name}]`;
  });
  return `- \`${[start, ...operands, ...options].join(' ')}\`: ${command.description()}`;
}
