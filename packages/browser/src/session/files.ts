import { existsSync } from 'node:fs';
import { extname, join, parse, resolve } from 'node:path';
import { decode, GstackError, readLimited, unlessMissing } from '@gstack/core';
import { OUTPUT_FOLDER } from '../state-file.ts';

const LARGEST_INPUT = 32 * 1024 * 1024;

let lastStamp = 0;

/** The file that the user named, or else a new one in the output folder. */
export function outputFile(
  places: { root: string; cwd: string },
  given: string | undefined,
  fallback: string,
): string {
  const { name, ext } = parse(fallback);
  if (given === undefined) {
    lastStamp = Math.max(lastStamp + 1, Date.now());
    return join(places.root, OUTPUT_FOLDER, `${name}-${lastStamp}${ext}`);
  }
  // Also keeps a slip such as `screenshot package.json` from destroying a file.
  if (extname(given).toLowerCase() !== ext)
    throw new GstackError('usage', `The file's name must end in ${ext}, and "${given}" does not.`);
  return resolve(places.cwd, given);
}

/** The page suggests the name, so only plain characters of it are kept, and no file is replaced. */
export function downloadFile(root: string, suggested: string, taken: Set<string>): string {
  const plain = suggested.replace(/[^\p{L}\p{N}._-]+/gu, '_').replace(/^[._-]+/, '');
  const { name, ext } = parse([...plain].slice(-60).join('') || 'download');
  for (let copy = 1; ; copy++) {
    const path = join(root, OUTPUT_FOLDER, 'downloads', `${name}${copy > 1 ? `-${copy}` : ''}${ext}`);
    if (!existsSync(path) && !taken.has(path)) return path;
  }
}

export function readInput(path: string): Buffer {
  const bytes = unlessMissing(() => readLimited(path, LARGEST_INPUT, path));
  if (!bytes) throw new GstackError('input', `There is no file ${path}.`, { fix: 'Check the path.' });
  return bytes;
}

export function readInputText(path: string): string {
  return decode(readInput(path));
}
