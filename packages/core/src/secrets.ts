// Finds and hides secrets. It loads a library, so what every hook reaches imports it only when needed.
import { posix } from 'node:path';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';

interface Secret {
  kind: string;
  value: string;
  start: number;
}

interface Report {
  message: { id: string; values: string[] };
  range: [number, number];
}

export const MASK = '********';

// A comment in the scanned text must not be able to turn the search off.
const DETECTORS = rules.filter(({ meta }) => !meta.id.endsWith('filter-comments'));

// Common keys that secretlint's preset does not look for.
const OTHER_KEYS = {
  'AWS access key id': /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b(?<!EXAMPLE)/g,
  'Stripe live key': /\b[sr]k_live_[A-Za-z0-9]{24,247}\b/g,
  'Google OAuth client secret': /\bGOCSPX-[\w-]{28}(?![\w-])/g,
};

let reports: Report[] = [];

// The rules are driven directly: secretlint's engine sets every one up again for each file, and
// keeps timing marks that make a large change take quadratic time.
const handlers = DETECTORS.map((rule) => {
  const context = {
    report: (report: Report) => reports.push(report),
    createTranslator:
      () =>
      (id: string, props = {}) => ({ id, values: Object.values(props) }),
  };
  return { name: rule.meta.id.replace(/.*-rule-/, ''), ...rule.create(context as never, {}) };
});

export function findSecrets(content: string, filePath: string): Secret[] {
  // With a name ending in .p12, one rule would open that path on disk.
  const ext = posix.extname(filePath).replace('.p12', '');
  const secrets: Secret[] = [];
  for (const { name, file } of handlers) {
    reports = [];
    file?.({ content, filePath, ext } as never);
    for (const { message, range } of reports) {
      // Some rules give a range that starts at the name, and not at the value.
      const [named = ''] = message.values;
      const start = named ? content.indexOf(named, range[0]) : -1;
      const value = start >= 0 ? named : content.slice(...range);
      secrets.push({ kind: name, value: value.trim(), start: start >= 0 ? start : range[0] });
    }
  }
  for (const [kind, pattern] of Object.entries(OTHER_KEYS))
    for (const match of content.matchAll(pattern))
      secrets.push({ kind, value: match[0], start: match.index });
  return secrets.sort((a, b) => a.start - b.start);
}

// A diff shows a key with a sign before each line, and perhaps only one of its ends.
const KEY_BODY =
  /(?<=BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)(?:[\w+/=\s\\:,.]|-(?!----)){40,20000}|(?:^[ +-]?[A-Za-z0-9+/]{64,76}\r?\n){2,500}(?:[ +-]?[A-Za-z0-9+/]*=*\r?$)?/gm;
const NAMED_SECRET =
  /((?:secret|token|passw(?:or)?d|api[_-]?key|access[_-]?key|private[_-]?key)\w{0,20}["']?[ \t]{0,9}[:=][ \t]{0,9}["'])(?=[^\s"']{0,200}\d)[^\s"'$]{12,200}(?=["'])/gi;

/** The text with every secret hidden. It keeps its lines, so that line numbers still hold. */
export function maskSecrets(text: string, path = ''): string {
  const hide = (value: string) => value.replace(/[^\r\n]+/g, MASK);
  if (isKeyFile(path)) return hide(text);
  let masked = text.replace(KEY_BODY, hide).replace(NAMED_SECRET, `$1${MASK}`);
  if (isEnvFile(path)) masked = masked.replace(/^([^=\n]*=)[^\r\n]+/gm, `$1${MASK}`);
  const values = new Set(findSecrets(masked, path).map(({ value }) => value));
  for (const value of [...values].filter(Boolean).sort((a, b) => b.length - a.length))
    masked = masked.replaceAll(value, () => hide(value));
  return masked;
}

/** `.env` and its variants, but not the templates that are meant to be shared. */
export function isEnvFile(path: string): boolean {
  const name = posix.basename(path);
  return (
    /^\.env([.-].+)?$|\.env$/.test(name) &&
    !/example|sample|template|dist|defaults?|schema|\.[cm]?[jt]s$/i.test(name)
  );
}

export function isKeyFile(path: string): boolean {
  const name = posix.basename(path);
  const pattern =
    /^id_(rsa|dsa|ecdsa|ed25519)(_sk)?$|\.(p12|pfx|jks|keystore|ppk)$|^(\.netrc|\.pgpass|master\.key)$/i;
  return pattern.test(name) && name !== 'debug.keystore';
}
