import type { Command } from 'commander';

/** A command's file describes it: summary, arguments, options, an example and the action. */
export type CommandModule = { define(command: Command): void };

/** In the order of `gstack --help`. Only the command that was asked for is loaded. */
export const COMMANDS: Record<string, () => Promise<CommandModule>> = {
  // Setting up
  // Gates
  // Built-in checks
  // Browser
  // Guards
  // Release and reflect
  // Plans and memory
};
