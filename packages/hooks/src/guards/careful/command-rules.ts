import type { Call } from '../../shell/call.ts';
import { parseOptions } from '../../shell/options.ts';
import { afterWords } from '../../shell/wrappers.ts';
import { globPattern } from '../paths.ts';
import { spellings, type Trigger } from '../trigger.ts';
import type { CarefulRule, Danger } from './danger.ts';

/**
 * Commands that lose the same thing. Each is a program and its subcommand words, then any option that it needs.
 * `a|b` is either, `*` is any text, `..` skips words, and an option after `!` makes the command safe.
 */
export interface CommandRule {
  rule: CarefulRule;
  loses: string;
  commands: string[];
}

interface Shape {
  programs: string[];
  words: string[];
  needed: string[][];
  safe: string[];
}

function shapeOf(command: string): Shape {
  const [programs = '', ...rest] = command.split(' ');
  return {
    programs: programs.split('|'),
    words: rest.filter((word) => !/^[-!]/.test(word)),
    needed: rest.filter((word) => word.startsWith('-')).map((word) => word.split('|')),
    safe: rest.filter((word) => word.startsWith('!')).flatMap((word) => word.slice(1).split('|')),
  };
}

export function matchRules(rules: CommandRule[], call: Pick<Call, 'name' | 'args'>): Danger | undefined {
  if (/^(-h|help)$/.test(call.args.at(-1) ?? '')) return undefined;
  const found = rules.find(({ commands }) =>
    commands.some(
      (command) => command.includes(call.name.split('.')[0] ?? '') && fits(shapeOf(command), call),
    ),
  );
  return found && { rule: found.rule, loses: found.loses };
}

function fits(
  { programs, words, needed, safe }: Shape,
  { name, args }: Pick<Call, 'name' | 'args'>,
): boolean {
  if (!programs.some((program) => globPattern(program).test(name))) return false;
  const has = (option: string) => hasOption(args, option);
  return hasWords(args, words) && needed.every((options) => options.some(has)) && !safe.some(has);
}

function hasWords(args: string[], words: string[]): boolean {
  const gap = words.indexOf('..');
  const patterns = (gap < 0 ? words : words.slice(0, gap)).map(
    (word) =>
      new RegExp(
        word
          .split('|')
          .map((choice) => globPattern(choice).source)
          .join('|'),
      ),
  );
  const rest = afterWords(args, patterns);
  if (!rest || gap < 0) return rest !== undefined;
  return rest.slice(0, 8).some((_, at) => hasWords(rest.slice(at), words.slice(gap + 1)));
}

function hasOption(args: string[], option: string): boolean {
  if (/^-.$/.test(option)) return parseOptions(args).has(option);
  const [name, value] = option.split('=');
  if (value === undefined)
    return args.some((arg) => arg === name || (arg.startsWith(`${name}=`) && !arg.endsWith('=false')));
  return args.some(
    (arg, at) => [arg, `${arg}=${args[at + 1]}`].includes(option) || arg === `${name}${value}`,
  );
}

export function ruleTriggers(rules: CommandRule[]): Trigger[] {
  return rules
    .flatMap(({ commands }) => commands.map(shapeOf))
    .flatMap(({ programs, words, needed: [options] }) => {
      const names = options?.map((option) => option.split('=')[0] ?? '');
      const patterns = names?.flatMap((name) => (name.length > 2 ? name : spellings(name)));
      const needs = patterns ?? words.at(-1)?.split('|');
      return programs.map((word) => ({ word, needs }));
    });
}
