const CODEX_HEADER = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.+)$/gm;
// A change of mode alone has only git's first line, whose two names are the same.
const DIFF_HEADER = /^(?:(?:---|\+\+\+|rename from|rename to|copy to) ([^\t\r\n]+)|diff --git ([^\r\n]+))/gm;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** The files that a patch touches, as it spells them. Reads unified diffs and Codex's own format. */
export function patchedFiles(patch: string): string[] {
  const files = patch.includes('*** Begin Patch')
    ? [...patch.matchAll(CODEX_HEADER)].map(([, file = '']) => file.trim())
    : [...patch.matchAll(DIFF_HEADER)].flatMap(namedInDiff);
  return [...new Set(files)].filter((file) => file !== '/dev/null');
}

function namedInDiff([line, name, pair = '']: RegExpExecArray): string[] {
  const unprefixed = (written: string) => unquoted(written).replace(/^[ab]\//, '');
  if (name) return [/^[-+]/.test(line) ? unprefixed(name) : unquoted(name)];
  const [from = '', to] = [pair.slice(0, pair.length / 2), pair.slice(pair.length / 2 + 1)].map(unprefixed);
  return from === to ? [from] : [];
}

/** git puts an odd name in quotes, with C's escapes and each byte past ASCII in octal. */
function unquoted(written: string): string {
  const [, quoted] = /^"(.*)"$/.exec(written.trim()) ?? [];
  if (quoted === undefined) return written.trim();
  const bytes = Buffer.from(quoted)
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}
