// gstack's own lines in a file that takes `#` comments. Taking them out gives back the same bytes.
import { lineEndOf } from '../text.ts';

const START = '# gstack: start';
const END = '# gstack: end';
const BLOCK = `${START}\\r?\\n[^]*?${END}`;

/** Replaces our block where it stands. A new one goes at `offset`, the start of a line, or else last. */
export function withMarkedLines(text: string | undefined, lines: string[], offset?: number): string {
  const old = text ?? '';
  const eol = lineEndOf(old);
  const block = [START, ...lines, END].join(eol);
  if (new RegExp(BLOCK).test(old)) return old.replace(new RegExp(BLOCK), () => block);
  const at = offset ?? old.length;
  if (at === old.length && /[^\n]$/.test(old)) return old + eol + block;
  return old.slice(0, at) + block + eol + old.slice(at);
}

/** Undefined when nothing else was in the file. */
export function withoutMarkedLines(text: string): string | undefined {
  const found = new RegExp(BLOCK).exec(text);
  if (!found) return text;
  const before = text.slice(0, found.index);
  const after = text.slice(found.index + found[0].length);
  return (after ? before + after.replace(/^\r?\n/, '') : before.replace(/\r?\n$/, '')) || undefined;
}
