import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isLockfile, listFolder, type Repo, unlessMissing } from '@gstack/core';

/**
 * The main worktree, when this is a new linked one with no node_modules and both have the same lockfiles. Checks then
 * run in a private checkout with those packages linked in, and nobody waits for a second install.
 */
export function lenderOf(repo: Repo): string | undefined {
  const main = dirname(repo.commonDir);
  if (repo.ci || repo.gitDir === repo.commonDir || existsSync(repo.path('node_modules'))) return undefined;
  if (!existsSync(join(main, 'node_modules'))) return undefined;
  const lockfiles = listFolder(repo.root).filter(isLockfile);
  const matches = (name: string) =>
    unlessMissing(() => readFileSync(join(main, name)).equals(readFileSync(repo.path(name))));
  return (lockfiles.length > 0 ? lockfiles : ['package.json']).every(matches) ? main : undefined;
}
