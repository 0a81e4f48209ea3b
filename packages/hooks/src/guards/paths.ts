import { existsSync, readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import nodePath, { basename, dirname, join, resolve } from 'node:path';
import { hasGlob } from '../shell/call.ts';

const MOST_LINKS = 40;
const MOST_MATCHES = 1000;

/** A path from a line may be too long, a loop of links or out of reach. All of those mean "not there". */
function quietly<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export function isFolder(path: string): boolean {
  return quietly(() => statSync(path).isDirectory()) ?? false;
}

/** Where a write would land: follows every link, also a last one whose target does not exist yet. */
export function realPath(path: string, links = 0): string {
  const real = quietly(() => realpathSync.native(path));
  if (real !== undefined || path === dirname(path)) return real ?? path;
  const entry = entryPath(path, links);
  const target = links < MOST_LINKS ? quietly(() => readlinkSync(entry)) : undefined;
  return target === undefined ? entry : realPath(resolve(dirname(entry), target), links + 1);
}

/** The entry itself, which is what `rm` and `mv` act on: links are followed in its folders only. */
export function entryPath(path: string, links = 0): string {
  return join(realPath(dirname(path), links), basename(path));
}

/** A path as git would name it in this worktree. On Windows, drive letter, separators and case do not matter. */
export function nameIn(root: string, path: string, platform = nodePath): string {
  return platform.relative(root, path).replaceAll(platform.sep, '/');
}

export function globPattern(glob: string): RegExp {
  const source = glob
    .replace(/[.+^${}()|\\]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', '.')
    .replaceAll('[!', '[^');
  return quietly(() => new RegExp(`^${source}$`)) ?? /^$/;
}

/** What an absolute pattern matches now. `**` is taken as one level or none, which is enough to judge by. */
export function expandGlob(pattern: string): string[] {
  if (!hasGlob(pattern)) return [pattern];
  const name = basename(pattern);
  const folders = expandGlob(dirname(pattern));
  if (!hasGlob(name)) return folders.map((folder) => join(folder, name)).filter((path) => existsSync(path));
  const wanted = globPattern(name);
  const matches = folders.flatMap((folder) =>
    (quietly(() => readdirSync(folder)) ?? [])
      .filter((entry) => wanted.test(entry) && (name.startsWith('.') || !entry.startsWith('.')))
      .map((entry) => join(folder, entry)),
  );
  return [...(name === '**' ? folders : []), ...matches].slice(0, MOST_MATCHES);
}
