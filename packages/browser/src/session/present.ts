// The last stop for everything that leaves the daemon.
import { printable } from '@gstack/core';
import type { Result } from '../protocol.ts';
import type { Session } from './session.ts';

const PAGE_BYTES = 24_000;
const LONGEST_EFFECT = 300;
const LONGEST_MESSAGE = 4000;
const HALF_CHARACTER = /\p{Surrogate}/gu;

/** Hides passwords, makes the text safe to print and to send to a model, and cuts it to size. */
export function present(session: Session, result: Result, { all }: { all: boolean }): Result {
  const hide = (text: string) => session.setup.secrets.hide(text).replace(HALF_CHARACTER, '\ufffd');
  const lines = (text: string) =>
    hide(text)
      .replace(/\r\n/g, '\n')
      .replace(/[^\n\t]+/g, printable);
  const short = (text: string, most: number) =>
    text.length > most ? `${text.slice(0, most).replace(HALF_CHARACTER, '')}…` : text;

  const { message, content, data, effects, error } = result;
  const shown: Result = {
    ...result,
    message: message && short(lines(message), LONGEST_MESSAGE),
    content: content && lines(content),
    data: data === undefined ? undefined : mapStrings(data, hide),
    effects: effects?.length
      ? effects.map((line) => short(printable(hide(line)), LONGEST_EFFECT))
      : undefined,
    error: error && { ...error, message: short(printable(hide(error.message)), LONGEST_MESSAGE) },
  };
  if (all || !shown.content) return shown;
  const [first, rest] = split(shown.content);
  if (!rest) return shown;
  session.unread = rest;
  const size = `${rest.split('\n').length} more lines (${Math.ceil(Buffer.byteLength(rest) / 1000)} KB)`;
  const narrower = result.command === 'snapshot' ? ', or narrow it with -i, -s TARGET or -d N' : '';
  const cut = `Cut: ${size}. Add --all for everything${narrower}. For the next part: gstack browse more`;
  return { ...shown, content: first, data: undefined, cut };
}

/** At the end of a line where there is one, and never inside a character. */
function split(text: string): [first: string, rest: string] {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(PAGE_BYTES));
  if (read === text.length) return [text, ''];
  const lineEnd = text.lastIndexOf('\n', read);
  return lineEnd > read / 2
    ? [text.slice(0, lineEnd), text.slice(lineEnd + 1)]
    : [text.slice(0, read), text.slice(read)];
}

function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (typeof value === 'number' && change(String(value)) !== String(value)) return change(String(value));
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((each) => mapStrings(each, change));
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [change(key), mapStrings(each, change)]),
  );
}
