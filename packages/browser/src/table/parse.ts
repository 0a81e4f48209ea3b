import { GstackError, parseDuration, suggest } from '@gstack/core';
import { BROWSE_COMMANDS, type CommandName, type Flag, GLOBAL_FLAGS } from './commands.ts';

/** A flag that takes no value is 'true' when given. */
export type Flags = Record<string, string | undefined>;

export interface Step {
  name: CommandName;
  args: string[];
  flags: Flags;
}

export function usageError(message: string, name?: string): GstackError {
  return new GstackError('usage', message, { fix: `gstack browse ${name ? `${name} ` : ''}--help` });
}

/** Reads a command line. `name` is absent when it holds only flags. */
export function readWords(words: string[]): Omit<Step, 'name'> & { name?: CommandName } {
  const rest = [...words];
  const args: string[] = [];
  const flags: Flags = {};
  let name: CommandName | undefined;
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') {
      args.push(...rest.splice(0));
    } else if (/^-[a-z]{2,}$/i.test(word) && name === 'snapshot') {
      rest.unshift(...[...word.slice(1)].map((letter) => `-${letter}`));
    } else if (isFlag(word, name)) {
      Object.assign(flags, readFlag(word, rest, name));
    } else if (name) {
      args.push(word);
    } else if (word === 'help') {
      flags.help = 'true';
    } else {
      name = commandNamed(word);
    }
  }
  return { name, args, flags };
}

/** One whole command, held to its usage. */
export function parseStep(words: string[]): Step {
  const { name, args, flags } = readWords(words);
  if (!name) throw usageError('Name a command.');
  const { usage } = BROWSE_COMMANDS[name];
  const places = usage.split(' ').filter(Boolean);
  const least = places.filter((place) => place.startsWith('<')).length;
  const most = usage.includes('...') ? Number.POSITIVE_INFINITY : places.length;
  if (args.length < least || args.length > most) {
    const hint = args.length > most && most > 0 ? ' Put quotes around text that has spaces.' : '';
    throw usageError(`${name} takes ${usage || 'no arguments'}, and was given ${args.length}.${hint}`, name);
  }
  const choices = places[0]?.includes('|') ? places[0].slice(1, -1).split('|') : undefined;
  const [first = ''] = args;
  if (choices && !choices.includes(first))
    throw usageError(`${name} has no "${first}". ${suggest(first, choices)}`, name);
  return { name, args, flags };
}

/** `5s`, or a bare number of milliseconds. */
export function readTime(text: string): number | undefined {
  return /^\d+$/.test(text) ? Number(text) : parseDuration(text);
}

function commandNamed(word: string): CommandName {
  if (Object.hasOwn(BROWSE_COMMANDS, word)) return word as CommandName;
  throw usageError(`There is no command "${word}". ${suggest(word, Object.keys(BROWSE_COMMANDS))}`);
}

// "-5" is text to fill in, and "--brand" is a CSS property.
function isFlag(word: string, name?: CommandName): boolean {
  if (name === 'css')
    return word === '-h' || Object.hasOwn(GLOBAL_FLAGS, /^--(\w+)(=|$)/.exec(word)?.[1] ?? '');
  return /^(-[a-z]$|--[a-z][a-z-]*(=|$))/i.test(word);
}

function readFlag(word: string, rest: string[], name?: CommandName): Flags {
  const known: Record<string, Flag> = { ...GLOBAL_FLAGS, ...(name && BROWSE_COMMANDS[name].flags) };
  const [, given = '', attached] = /^([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
  const found = Object.entries(known).find(
    ([long, { short }]) => given === `--${long}` || given === `-${short}`,
  );
  if (!found) {
    const near = suggest(
      given,
      Object.keys(known).map((long) => `--${long}`),
    );
    throw usageError(
      `There is no option ${given}. ${near} Put -- before text that starts with a dash.`,
      name,
    );
  }
  const [long, { value: kind }] = found;
  if (!kind && attached !== undefined) throw usageError(`${given} takes no value.`, name);
  const value = kind ? (attached ?? rest.shift()) : 'true';
  if (value === undefined) throw usageError(`${given} needs ${kind}.`, name);
  if (kind === 'N' && !/^\d+$/.test(value))
    throw usageError(`${given} takes a whole number, not "${value}".`, name);
  const time = kind === 'TIME' ? (readTime(value) ?? 0) : 1;
  if (time < 1 || time > 86_400_000)
    throw usageError(`${given} takes a time such as 30s, up to 1d, not "${value}".`, name);
  return { [long]: value };
}
