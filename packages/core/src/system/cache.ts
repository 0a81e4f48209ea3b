import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { systemCode } from '../errors.ts';
import { removeOlderThan, writeAtomic } from './files.ts';
import { userCacheFolder } from './places.ts';

const KEPT_MS = 14 * 86_400_000;
// A power cut leaves a file short, or with pages of zeros. V8 would crash on such code, at every start.
const END = Buffer.from('\nend of cache\n');
const HOLE = Buffer.alloc(4096);

// A cache only saves time, so a home folder that a sandbox has closed is no fault.
function ifPossible<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (systemCode(error)) return undefined;
    throw error;
  }
}

export function readCacheBytes(name: string): Buffer | undefined {
  const bytes = ifPossible(() => readFileSync(join(userCacheFolder(), name)));
  const isWhole = bytes?.subarray(-END.length).equals(END) && !bytes.includes(HOLE);
  return isWhole ? bytes?.subarray(0, -END.length) : undefined;
}

/** Also drops the entries beside it that have not been written for two weeks. */
export function writeCacheBytes(name: string, bytes: Uint8Array): void {
  const path = join(userCacheFolder(), name);
  ifPossible(() => {
    removeOlderThan(dirname(path), KEPT_MS);
    writeAtomic(path, Buffer.concat([bytes, END]), { mode: 0o600 });
  });
}

export function readCache(name: string): string | undefined {
  return readCacheBytes(name)?.toString();
}

export function writeCache(name: string, text: string): void {
  writeCacheBytes(name, Buffer.from(text));
}

/** A JSON value, for as long as it is asked for with the key that it was kept with. */
export function readKeyed<T>(name: string, key: string): T | undefined {
  const cached = readCache(name);
  return cached?.startsWith(`${key}\n`) ? JSON.parse(cached.slice(key.length)) : undefined;
}

export function writeKeyed(name: string, key: string, value: unknown): void {
  writeCache(name, `${key}\n${JSON.stringify(value)}`);
}
