import type { Repo } from '@gstack/core';
import { checkOut } from './checkout.ts';
import { linkDependencies } from './dependencies.ts';
import { environmentApart } from './environment.ts';

interface Options {
  parents?: string[];
  /** The worktree whose installed packages are linked in. */
  packagesRoot?: string;
  /** The policy's `link`. */
  link?: string[];
}

/** A private checkout that a project's commands can run in. */
export function workApart(
  repo: Repo,
  tree: string,
  { parents, packagesRoot = repo.root, link = [] }: Options,
) {
  const checkout = checkOut(repo, tree, parents);
  linkDependencies(repo, packagesRoot, checkout, link);
  return { folder: checkout.folder, index: checkout.index, env: environmentApart(checkout, packagesRoot) };
}
