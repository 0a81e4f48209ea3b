import { lstatSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { GstackError, isInside, printable, type Repo } from '@gstack/core';
import { judgeHits, type ScanResult, type ScanSettings, scanResult } from './result.ts';
import { loadRules } from './rules.ts';
import { scanAll, scannerFor } from './scanner.ts';
import { LARGEST_READ, type Source } from './source.ts';

/** Scans whole files and folders as they are on disk. It needs no repository. */
export async function scanPaths(
  names: string[],
  repo: Repo | undefined,
  settings: ScanSettings,
): Promise<ScanResult> {
  const paths = [...new Set(names.flatMap((name) => filesAt(name, repo)))];
  const found = await scanAll(
    scannerFor(await loadRules(repo)),
    sourcesAt(paths, repo?.root ?? process.cwd()),
  );
  return scanResult(paths.length, judgeHits([...found.values()].flat(), settings), settings);
}

function filesAt(name: string, repo: Repo | undefined): string[] {
  const stat = statSync(name, { throwIfNoEntry: false });
  // git knows the repository by its real path, and on macOS even /tmp is a link.
  if (stat?.isFile()) return [join(realpathSync.native(dirname(name)), basename(name))];
  if (!stat?.isDirectory())
    throw new GstackError('usage', `There is no file or folder called ${printable(name)}.`, {
      fix: 'Check the path.',
    });
  const path = realpathSync.native(name);
  const inRepo = repo && isInside(repo.root, path);
  const list = [
    '--literal-pathspecs',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
    '--',
    path,
  ];
  const listed = inRepo ? repo.git.fields(list).map((each) => repo.path(each)) : [];
  // A folder that git ignores is scanned when it is named.
  return listed.length > 0
    ? listed.filter((each) => lstatSync(each, { throwIfNoEntry: false })?.isFile())
    : walk(path);
}

function walk(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === '.git' || entry.name === 'node_modules' ? [] : walk(path);
    return entry.isFile() ? [path] : [];
  });
}

function* sourcesAt(paths: string[], root: string): Generator<Source> {
  for (const path of paths) {
    const { size } = statSync(path);
    const bytes = size > LARGEST_READ ? undefined : readFileSync(path);
    yield { path: relative(root, path).replaceAll(sep, '/'), size, bytes };
  }
}
