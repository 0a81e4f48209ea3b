import { closest, distance } from 'fastest-levenshtein';

/** UTF-8 bytes as text, without a byte order mark. */
export function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

/** One NUL makes git call a file binary, which would be an easy way to hide code from a scan or a reviewer. */
export function isBinary(bytes: Buffer | undefined): boolean {
  if (!bytes?.includes(0)) return false;
  const readable = bytes.toString().replace(/[\0\ufffd]+/g, '');
  return bytes.length - Buffer.byteLength(readable) > bytes.length / 20;
}

export function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** `a, b, c and 4 more` */
export function listSome(items: readonly string[], most = 3): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** A sentence that names the nearest valid word, or lists the valid ones when none is near. */
export function suggest(word: string, valid: readonly string[]): string {
  if (valid.length === 0) return 'There is none to choose from.';
  const plain = (text: string) => text.normalize('NFKC').toLowerCase();
  const near = closest(plain(word), valid.map(plain));
  if (distance(plain(word), near) <= Math.max(2, word.length / 2)) {
    return `Did you mean "${valid.find((each) => plain(each) === near)}"?`;
  }
  return `Choose from: ${listSome(valid, 15)}.`;
}

/** One word of a POSIX shell line. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Shows control characters as escapes, so that users' text cannot move the cursor or forge a line. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** A Markdown code block that the text inside cannot close. */
export function fence(text: string, label = ''): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const bar = '`'.repeat(longest + 1);
  return `${bar}${label}\n${text.replace(/\n$/, '')}\n${bar}`;
}

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** `90s`, `10m`, `7d` as milliseconds; undefined for anything else. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d|w)$/.exec(text.trim()) ?? [];
  return amount ? Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS] : undefined;
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60_000)} min`;
}
