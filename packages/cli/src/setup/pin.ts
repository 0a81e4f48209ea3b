// The pin is the `gstack` dependency that a project's gates run, and the folder that it is installed in.
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { GSTACK_FOLDER, LAUNCHER_FILE, type Repo, readText, shellQuote } from '@gstack/core';
import { dependencyOf, foldersWith, readManifest } from './manifest.ts';
import { packageManagerIn } from './package-manager.ts';

export interface Pin {
  /** Relative to the top of the repository. `.gstack` in a project that has no package.json. */
  folder: string;
  /** As npm takes it: a git URL with its commit, a tarball's URL, or `file:` and a tarball under `.gstack/`. */
  spec: string;
}

export function findPin(repo: Repo): Pin | undefined {
  const pinIn = (folder: string) => {
    const spec = dependencyOf(readManifest(repo.path(folder)), 'gstack');
    return spec ? { folder, spec } : undefined;
  };
  const below = () => foldersWith(repo, 'package.json').filter((folder) => namesGstack(repo, folder));
  return pinIn(GSTACK_FOLDER) ?? pinIn('.') ?? below().map(pinIn).find(Boolean);
}

// A test fixture's package.json may be broken on purpose, so only the likely ones are parsed.
function namesGstack(repo: Repo, folder: string): boolean {
  return /"gstack"\s*:/.test(readText(repo.path(folder, 'package.json')) ?? '');
}

export function pinnedFile(folder: string, ...parts: string[]): string {
  return posix.join(folder, 'node_modules/gstack', ...parts);
}

export function isInstalled(repo: Repo, folder: string): boolean {
  return existsSync(repo.path(pinnedFile(folder, 'dist/gstack.cjs')));
}

/** What a teammate types, at the top of a fresh clone. */
export function installCommand(repo: Repo, folder: string): string {
  if (folder === GSTACK_FOLDER) return `${LAUNCHER_FILE} install`;
  const install = `${packageManagerIn(repo.path(folder)).name} install`;
  return folder === '.' ? install : `(cd ${shellQuote(folder)} && ${install})`;
}
