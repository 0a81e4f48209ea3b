import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { systemCode } from '../errors.ts';
import { writeAtomic } from './files.ts';
import { userCacheFolder } from './places.ts';

// A cache only saves time, so a home folder that a sandbox has closed is no fault.
function ifPossible<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (systemCode(error)) return undefined;
    throw error;
  }
}

// The last line proves that the file is whole.
const END = '\nend';

export function readCache(name: string): string | undefined {
  const text = ifPossible(() => readFileSync(join(userCacheFolder(), name), 'utf8'));
  return text?.endsWith(END) ? text.slice(0, -END.length) : undefined;
}

export function writeCache(name: string, text: string): void {
  ifPossible(() => writeAtomic(join(userCacheFolder(), name), text + END));
}
