import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { decode } from '@gstack/core';

const MOST_BYTES = 1024 * 1024;

/** The nearest folder, from this one up, that holds `name`. */
export function folderAbove(start: string, name: string): string | undefined {
  if (!isAbsolute(start)) return undefined;
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, name))) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}

/** A file that a line names. It may be anything, a pipe or a huge dump included, so only a small one is read. */
export function peek(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MOST_BYTES ? decode(readFileSync(path)) : undefined;
  } catch {
    return undefined;
  }
}
