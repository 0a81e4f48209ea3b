// OpenSSH's allowed-signers format: `principals [options] keytype key [comment]`.
import { listSome } from '../text.ts';
import type { Purpose } from './record.ts';
import { keyLine, keyType } from './sshsig.ts';

export interface SignerEntry {
  /** The person. One person may have many keys. */
  principal: string;
  publicKey: string;
  options: Map<string, string>;
  /** Counted from 1. */
  line: number;
}

const KEY = /(?:^|\s)((?:ssh|ecdsa|sk)-[\w@.-]+)\s+(AAAA[A-Za-z0-9+/=]+)(?=\s|$)/;
const UNDERSTOOD = ['namespaces', 'valid-after', 'valid-before'];

/** The key in an OpenSSH public key line. */
export function findPublicKey(text: string): string | undefined {
  const [, type, key = ''] = KEY.exec(text) ?? [];
  return type && keyType(key) === type ? key : undefined;
}

export interface Signers {
  entries: SignerEntry[];
  /** Why the file may list someone who is not among them. A line that cannot be read trusts nobody. */
  problem?: string;
}

export function parseSigners(text: string): Signers {
  const entries: SignerEntry[] = [];
  const unreadable: number[] = [];
  for (const [at, raw] of text.split(/\r\n?|\n/).entries()) {
    const line = raw.trim();
    if (line === '' || line.startsWith('#')) continue;
    const entry = parseLine(line);
    if (entry) entries.push({ ...entry, line: at + 1 });
    else unreadable.push(at + 1);
  }
  if (text.includes('\0')) return { entries, problem: 'is not UTF-8 text' };
  const problem = `cannot be read at line ${listSome(unreadable.map(String))}`;
  return { entries, ...(unreadable.length > 0 && { problem }) };
}

function parseLine(line: string): Omit<SignerEntry, 'line'> | undefined {
  const publicKey = findPublicKey(line);
  const beforeKey = line.slice(0, Math.max(0, line.search(KEY)));
  const [, quoted, bare, written = ''] = /^(?:"([^"]+)"|(\S+))(.*)$/s.exec(beforeKey) ?? [];
  const [principal] = (quoted ?? bare ?? '').split(',');
  if (!publicKey || !principal) return undefined;
  const options = new Map<string, string>();
  for (const option of written.trim().match(/(?:[^,"]|"[^"]*"?)+/g) ?? []) {
    const [, name = '', value = ''] = /^([\w-]+)="([^"]*)"$/.exec(option) ?? [];
    if (!UNDERSTOOD.includes(name.toLowerCase())) return undefined;
    options.set(name.toLowerCase(), value);
  }
  return { principal, publicKey, options };
}

export function isTrustedFor({ options }: SignerEntry, purpose: Purpose, now = Date.now()): boolean {
  const patterns = (options.get('namespaces') ?? '*').split(',').map((pattern) => pattern.trim());
  const matches = (pattern: string) => wildcardMatch(pattern, purpose);
  const allowed =
    patterns.some(matches) && !patterns.some((each) => each.startsWith('!') && matches(each.slice(1)));
  const [after, before] = [options.get('valid-after'), options.get('valid-before')];
  return (
    allowed &&
    (after === undefined || timeOf(after) <= now) &&
    (before === undefined || now <= timeOf(before))
  );
}

function wildcardMatch(pattern: string, word: string): boolean {
  const source = pattern
    .replace(/\*+/g, '*')
    .replace(/[^\w*?-]/g, '\\$&')
    .replaceAll('?', '.')
    .replaceAll('*', '.*');
  return pattern.length <= 2 * word.length && new RegExp(`^${source}$`).test(word);
}

// YYYYMMDD[HHMM[SS]][Z]. Anything else is NaN, which no comparison accepts.
function timeOf(text: string): number {
  const [, year, month, day, hour = '00', minute = '00', second = '00', zone = ''] =
    /^(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?)?(Z)?$/.exec(text) ?? [];
  return year ? Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}${zone}`) : Number.NaN;
}

export function signerLine(principal: string, publicKey: string, purposes: Purpose[]): string {
  return `${principal} namespaces="${purposes.join(',')}" ${keyLine(publicKey)}`;
}
