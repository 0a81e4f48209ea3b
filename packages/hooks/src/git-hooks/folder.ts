import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import { listFolder, type Repo } from '@gstack/core';

/** Where git looks for hooks, from this worktree. */
export function hooksFolder(repo: Repo): string {
  return repo.git.text(['rev-parse', '--path-format=absolute', '--git-path', 'hooks']);
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The hooks in a folder that git would run. Samples and backups have a dot in their name. */
export function hooksIn(folder: string): string[] {
  return listFolder(folder).filter(
    (name) => /^[a-z]+(-[a-z]+)+$/.test(name) && isExecutable(join(folder, name)),
  );
}

/** `core.hooksPath` as it is now. `Repo.config` would answer from before a change. */
export function hooksPathSetting(repo: Repo, ...scope: string[]): string | undefined {
  return repo.git.maybe(['config', ...scope, '--get', 'core.hooksPath']);
}

export function setHooksPath(repo: Repo, path: string | undefined): void {
  if (hooksPathSetting(repo, '--local') === path) return;
  repo.git.text(['config', '--local', ...(path ? ['core.hooksPath', path] : ['--unset', 'core.hooksPath'])]);
}
