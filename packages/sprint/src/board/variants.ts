import { statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { GstackError, listFolder, printable } from '@gstack/core';

export interface Variant {
  /** A, B, C, as the person and the agent will call it. */
  label: string;
  name: string;
  file: string;
}

const PAGE = /\.html?$/i;
const MOST = 12;

/** Takes HTML files, and folders of them. */
export function findVariants(paths: string[]): Variant[] {
  const fix = 'Name 2 to 12 self-contained HTML files, or the folder that holds them.';
  const files = paths.flatMap((path) => {
    const stat = statSync(path, { throwIfNoEntry: false });
    if (stat?.isFile() && PAGE.test(path)) return [resolve(path)];
    if (!stat?.isDirectory())
      throw new GstackError('usage', `${printable(path)} is not an HTML file or a folder.`, { fix });
    const names = listFolder(path).filter((name) => PAGE.test(name) && !name.startsWith('.'));
    return names.sort().map((name) => resolve(join(path, name)));
  });
  const distinct = [...new Set(files)];
  if (distinct.length < 2 || distinct.length > MOST)
    throw new GstackError('usage', `A board compares 2 to ${MOST} variants, not ${distinct.length}.`, {
      fix,
    });
  return distinct.map((file, at) => ({
    label: String.fromCharCode(65 + at),
    name: basename(file).replace(PAGE, ''),
    file,
  }));
}
