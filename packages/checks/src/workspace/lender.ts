import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isLockfile, listFolder, otherWorktrees, type Repo, unlessMissing } from '@gstack/core';
import { hasModules, MANIFESTS, projectsIn } from './installed.ts';

/**
 * For a new linked worktree with nothing installed: another one that has packages, from the same lockfiles. Checks then
 * run in a private checkout with those packages linked in, and nobody waits for a second install.
 */
export function lenderOf(repo: Repo): string | undefined {
  if (repo.ci || repo.gitDir === repo.commonDir || hasPackages(repo.root)) return undefined;
  const projects = projectsIn(repo.git);
  if (projects.some((project) => hasPackages(repo.path(project)))) return undefined;
  // For a submodule, git lists its git folder in place of its main worktree.
  const main = repo.config('core.worktree');
  const others = [...(main ? [resolve(repo.commonDir, main)] : []), ...otherWorktrees(repo)];
  return others.find((other) => canLend(repo, other, projects));
}

function hasPackages(project: string): boolean {
  const signs = ['.venv', 'venv', '.pnp.cjs', 'vendor/autoload.php', 'vendor/bundle'];
  return hasModules(project) || signs.some((name) => existsSync(join(project, name)));
}

function canLend(repo: Repo, other: string, projects: string[]): boolean {
  const installed = projects.filter((project) => hasPackages(join(other, project)));
  const filesThat = (are: (name: string) => boolean) =>
    installed.flatMap((project) =>
      listFolder(repo.path(project))
        .filter(are)
        .map((name) => join(project, name)),
    );
  const lockfiles = filesThat(isLockfile);
  const deciding = lockfiles.length > 0 ? lockfiles : filesThat((name) => MANIFESTS.includes(name));
  const matches = (path: string) =>
    unlessMissing(() => readFileSync(join(other, path)).equals(readFileSync(repo.path(path))));
  return deciding.length > 0 && deciding.every(matches);
}
