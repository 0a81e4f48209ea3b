import { accessSync, constants } from 'node:fs';
import { dirname, join } from 'node:path';
import { listFolder, type Repo } from '@gstack/core';

/** Where git looks for hooks, from this worktree. */
export function hooksFolder(repo: Repo): string {
  return repo.git.text(['rev-parse', '--path-format=absolute', '--git-path', 'hooks']);
}

/** The top of the clone's first worktree, or of this one where git's folder is kept apart. */
export function mainWorktree(repo: Repo): string {
  return repo.commonDir.endsWith('/.git') ? dirname(repo.commonDir) : repo.root;
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Samples and backups have a dot in their name. */
export function isHookName(name: string): boolean {
  return /^[a-z]+(-[a-z]+)+$/.test(name);
}

/** The hooks in a folder that git would run. */
export function hooksIn(folder: string): string[] {
  return listFolder(folder).filter((name) => isHookName(name) && isExecutable(join(folder, name)));
}

/** `core.hooksPath` as it is now. `Repo.config` would answer from before a change. */
export function hooksPathSetting(repo: Repo, ...scope: string[]): string | undefined {
  return repo.git.maybe(['config', ...scope, '--get', 'core.hooksPath']);
}

export function setHooksPath(repo: Repo, path: string | undefined): void {
  if (hooksPathSetting(repo, '--local') === path) return;
  const change = path ? ['core.hooksPath', path] : ['--unset', 'core.hooksPath'];
  repo.git.text(['config', '--local', ...change], { finish: true });
}
