import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { GSTACK_FOLDER, ignoredFolder, listFolder, writeAtomic } from '@gstack/core';

/** Where reports go unless told otherwise. Git ignores it, whether or not the project has run `init`. */
export function reportsFolder(root: string): string {
  return ignoredFolder(join(root, GSTACK_FOLDER, 'reports'));
}

export interface ReportFiles {
  html: string;
  junit: string;
  json: string;
}

/** Writes a report in its three forms, with its pictures, and gives their paths. */
export function writeReport(
  folder: string,
  report: { html: string; junit: string; data: unknown; pictures?: Map<string, Buffer> },
): ReportFiles {
  const files = {
    html: join(folder, 'report.html'),
    junit: join(folder, 'junit.xml'),
    json: join(folder, 'report.json'),
  };
  // The folder may be the user's own, so only what an earlier run wrote is removed.
  for (const name of listFolder(join(folder, 'screenshots'))) {
    if (/^[\da-f]{12}\.jpg$/.test(name)) rmSync(join(folder, 'screenshots', name));
  }
  for (const [name, image] of report.pictures ?? []) writeAtomic(join(folder, name), image);
  writeAtomic(files.html, report.html);
  writeAtomic(files.junit, report.junit);
  writeAtomic(files.json, `${JSON.stringify(report.data, null, 2)}\n`);
  return files;
}
