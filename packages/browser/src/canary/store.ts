import { join } from 'node:path';
import { GSTACK_FOLDER, GstackError, ignoredFolder, readText, writeAtomic } from '@gstack/core';
import type { CanaryBaseline } from './types.ts';

function fileFor(root: string, url: string): string {
  const { host, pathname } = new URL(url);
  return join(
    ignoredFolder(join(root, GSTACK_FOLDER, 'canary')),
    `${(host + pathname).replace(/\/$/, '').replace(/[^\w.-]+/g, '_')}.json`,
  );
}

/** Gives the path of the file. */
export function saveBaseline(root: string, baseline: CanaryBaseline): string {
  const file = fileFor(root, baseline.url);
  writeAtomic(file, `${JSON.stringify(baseline, null, 2)}\n`);
  return file;
}

export function readBaseline(root: string, url: string): CanaryBaseline | undefined {
  const file = fileFor(root, url);
  const text = readText(file);
  if (text === undefined) return undefined;
  try {
    const baseline: CanaryBaseline = JSON.parse(text);
    const isWhole =
      baseline.pages.length > 0 && baseline.pages.every(({ path, problems }) => path && problems);
    if (baseline.version === 1 && isWhole) return baseline;
  } catch {
    // Reported below, like any other content that is not ours.
  }
  throw new GstackError('input', `${file} is damaged, or was written by a newer gstack.`, {
    fix: 'Delete it, or take a new one with --baseline before the next deploy.',
  });
}
