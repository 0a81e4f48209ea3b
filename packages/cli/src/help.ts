import type { Command } from 'commander';

const examples = new WeakMap<Command, string[]>();

/** Gives a command its one-line description and its examples, for `--help` and the reference page. */
export function describe(command: Command, description: string, ...lines: [string, ...string[]]): Command {
  examples.set(command, lines);
  const heading = lines.length > 1 ? 'Examples' : 'Example';
  return command.description(description).addHelpText('after', `\n${heading}:\n  ${lines.join('\n  ')}`);
}

export function examplesOf(command: Command): string[] {
  return examples.get(command) ?? [];
}
