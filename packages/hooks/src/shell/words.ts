import { homedir } from 'node:os';
import type { ParsedScript, Word, WordPart } from 'unbash';
import { UNKNOWN } from './call.ts';

export interface Expander {
  variable(name: string): string | undefined;
  /** Follows a substitution's commands and returns what they print, where that can be told. */
  substitute(script: ParsedScript | undefined): string | undefined;
  /** The name of the file through which a process substitution is read. */
  pipeFile(content: string | undefined): string;
}

// Stands between the fields of an unquoted expansion. No argument can contain it.
const BREAK = '\0';
const MOST_FIELDS = 256;

/** The arguments that a word becomes. Globs are kept as written. */
export function expandWord(word: Word, expander: Expander): string[] {
  let variants = word.parts ? [''] : [word.value];
  for (const part of word.parts ?? []) {
    const endings =
      part.type === 'BraceExpansion' ? expandBraces(part.text) : [expandPart(part, expander, false)];
    variants = variants.flatMap((start) => endings.map((end) => start + end)).slice(0, MOST_FIELDS);
  }
  const quoted = /["']/.test(word.text);
  return variants
    .flatMap((variant) => variant.split(BREAK))
    .filter((field) => field !== '' || (quoted && word.text !== '"$@"'))
    .map((field) => (/^~(\/|$)/.test(word.text) ? homedir() + field.slice(1) : field));
}

/** A value that is not split into fields: an assignment, a here-string or a here-document. */
export function expandText(parts: readonly WordPart[], expander: Expander): string {
  return parts.map((part) => expandPart(part, expander, true).replaceAll(BREAK, ' ')).join('');
}

export function expandValue(word: Word, expander: Expander): string {
  return word.parts ? expandText(word.parts, expander) : word.value;
}

/** Holds a list, such as `$@` or an array, in one variable. */
export function listValue(items: string[]): string {
  return items.join(BREAK);
}

function expandPart(part: WordPart, expander: Expander, quoted: boolean): string {
  const split = (value: string) => (quoted ? value : value.replace(/\s+/g, BREAK));
  switch (part.type) {
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.map((inner) => expandPart(inner, expander, true)).join('');
    case 'SimpleExpansion':
      return split(expander.variable(part.text.slice(1)) ?? `\${${part.text.slice(1)}}`);
    case 'ParameterExpansion':
      return split(expandParameter(part, expander));
    case 'CommandExpansion':
      return split(expander.substitute(part.script)?.trimEnd() ?? UNKNOWN);
    case 'ProcessSubstitution':
      return expander.pipeFile(expander.substitute(part.script));
    case 'ArithmeticExpansion':
      return UNKNOWN;
    case 'ExtendedGlob':
      return '*';
    case 'BraceExpansion':
      return part.text;
    default:
      return part.value;
  }
}

function expandParameter(part: WordPart & { type: 'ParameterExpansion' }, expander: Expander): string {
  const { operation, parameter } = part;
  const unknown = `\${${parameter}}`;
  const value = part.prefix ? undefined : expander.variable(parameter);
  if (!operation) return value ?? unknown;
  if (operation.type !== 'Default') return unknown;
  const operand = expandValue(operation.operand, expander);
  if (operation.operator.endsWith('?')) return value ?? unknown;
  return operation.operator.endsWith('+') ? operand : value || operand;
}

function expandBraces(text: string): string[] {
  let variants = [text.replace(/["']/g, '')];
  const group = /(?<!\$)\{([^{}]*,[^{}]*)\}/;
  while (variants.length < MOST_FIELDS && variants.some((variant) => group.test(variant))) {
    variants = variants.flatMap((variant) => {
      const choices = group.exec(variant)?.[1]?.split(',') ?? [''];
      return choices.map((choice) => variant.replace(group, () => choice));
    });
  }
  return variants;
}
