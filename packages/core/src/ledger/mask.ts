import { isObject } from '../digest.ts';
import { maskSecrets } from '../secrets.ts';
import type { LedgerRecord } from './record.ts';

/** What a reviewer or a person wrote. The other fields are paths and digests, which must stay exact. */
const WRITTEN = new Set(['summary', 'reason', 'message', 'fix', 'url', 'details']);

/** A reviewer who finds a secret may well repeat it, and no scan looks inside a record. */
export function withSecretsMasked<T extends LedgerRecord>(record: T): T {
  return masked(record, 'exact') as T;
}

function masked(value: unknown, kind: 'exact' | 'written'): unknown {
  if (typeof value === 'string') return kind === 'written' ? maskSecrets(value) : value;
  if (Array.isArray(value)) return value.map((item) => masked(item, kind));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [key, masked(each, WRITTEN.has(key) ? 'written' : kind)]),
  );
}
