// Cookies and storage in a file: Playwright's storage state, with a version.
import { join } from 'node:path';
import { GstackError, readText, writeAtomic } from '@gstack/core';
import type { BrowserContext } from 'playwright';
import { OUTPUT_FOLDER } from './state-file.ts';

export type StorageState = Awaited<ReturnType<BrowserContext['storageState']>>;

export function savedStatesFolder(root: string): string {
  return join(root, OUTPUT_FOLDER, 'states');
}

export function writeSavedState(path: string, state: StorageState): void {
  writeAtomic(path, `${JSON.stringify({ version: 1, ...state }, null, 2)}\n`, { mode: 0o600 });
}

export function readSavedState(path: string): StorageState {
  const fix = 'Log in, or add a list of cookies with cookie-import. Then run: gstack browse state save NAME';
  const refuse = (why: string) => new GstackError('input', `${path} is not a saved state: ${why}`, { fix });
  const text = readText(path);
  if (text === undefined) throw new GstackError('input', `There is no saved state at ${path}.`, { fix });
  let data: Partial<StorageState & { version: number }> | null;
  try {
    data = JSON.parse(text);
  } catch {
    // The parser's message quotes the file, which holds secrets.
    throw refuse('it is not JSON.');
  }
  const { version = 1, cookies, origins = [] } = data ?? {};
  if (version !== 1) throw new GstackError('input', `${path} was saved by a newer gstack.`);
  if (!Array.isArray(cookies) || !Array.isArray(origins)) throw refuse('it has no list of cookies.');
  return { cookies, origins };
}
