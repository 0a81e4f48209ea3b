import { gstackVersion } from '@gstack/core';
import { Command, CommanderError } from 'commander';
import { COMMANDS } from './command-list.ts';
import { writeTo } from './output/terminal.ts';

export async function buildProgram(only?: string): Promise<Command> {
  const program = new Command('gstack')
    .description("Your team's process as code: gates on commit, push, merge and deploy.")
    .version(gstackVersion())
    .enablePositionalOptions()
    .showHelpAfterError('Add --help to see how it is used.')
    .configureOutput({ writeOut: (text) => writeTo(1, text), writeErr: (text) => writeTo(2, text) })
    .exitOverride();
  const wanted = Object.entries(COMMANDS).filter(([name]) => name === only);
  for (const [name, load] of wanted.length > 0 ? wanted : Object.entries(COMMANDS)) {
    (await load()).define(program.command(name), buildProgram);
  }
  return program;
}

export async function runProgram(args: string[]): Promise<void> {
  const program = await buildProgram(args[0]);
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    // Commander has printed the help or the mistake already.
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  }
}
