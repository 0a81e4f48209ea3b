import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

/** A file that ships with gstack, such as `roles/review.md`. Works from the bundle and from the source. */
export function packageFile(...parts: string[]): string {
  let root = import.meta.dirname;
  while (!existsSync(join(root, 'LICENSE')) && root !== dirname(root)) root = dirname(root);
  return join(root, ...parts);
}

/** Differs between any two builds or installs. For the keys of caches. */
export function buildStamp(): number | undefined {
  return statSync(packageFile('dist/gstack.cjs'), { throwIfNoEntry: false })?.ctimeMs;
}

export function gstackVersion(): string {
  return JSON.parse(readFileSync(packageFile('package.json'), 'utf8')).version;
}

/** Where the machine's key and the personal settings live. */
export function userConfigFolder(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'gstack');
}

/** Outside any repository, so that a branch cannot plant an entry. */
export function userCacheFolder(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'gstack');
}
