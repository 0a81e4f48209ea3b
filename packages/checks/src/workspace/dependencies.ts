import {
  copyFileSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join, posix, relative, resolve, sep } from 'node:path';
import { diffTrees, type FileChange, Git, isInside, isLockfile, type Repo, textOfState } from '@gstack/core';
import type { Checkout } from './checkout.ts';
import { CACHES, COPIED, GENERATED, hasInstalled, LINKED_WHOLE } from './installed.ts';

/** The lockfiles that differ between two trees and have something installed from them, in the worktree at `root`. */
export function foreignLockfiles(repo: Repo, root: string, installedFrom: string, tree: string): string[] {
  // These name every package's source, so their tools fetch what they lack.
  const selfServing = /(^|\/)(Cargo\.lock|go\.(work\.)?sum|flake\.lock)$/;
  return diffTrees(repo, installedFrom, tree)
    .filter(({ path, from, to }) => from && to && isLockfile(path) && !selfServing.test(path))
    .filter(({ path }) => hasInstalled(join(root, posix.dirname(path))))
    .filter((change) => !onlyOwnVersionDiffers(repo, change))
    .map(({ path }) => path);
}

// npm writes the project's own version into the lockfile, twice, above the first dependency.
function onlyOwnVersionDiffers(repo: Repo, { path, from, to }: FileChange): boolean {
  const [before, after] = [from, to].map((state) => {
    const [top = '', ...packages] = (textOfState(repo, state) ?? '').split('"node_modules/');
    return [top.replace(/"version": "[^"]*"/g, ''), ...packages].join();
  });
  return path.endsWith('package-lock.json') && before === after;
}

/** Links what is installed in the worktree at `root`, and the policy's `link` files, into a checkout. */
export function linkDependencies(repo: Repo, root: string, checkout: Checkout, extra: string[]): void {
  const { folder, projects } = checkout;
  const bring = (path: string, how: (real: string, copy: string) => void, from = root) => {
    const copy = join(folder, path);
    // What the subject has itself is never replaced.
    if (!existsSync(join(from, path)) || lstatSync(copy, { throwIfNoEntry: false })) return;
    mkdirSync(dirname(copy), { recursive: true });
    how(join(from, path), copy);
  };
  for (const project of projects) {
    bring(join(project, 'node_modules'), (real, copy) => mirrorModules(real, copy, { root, folder }));
    for (const name of COPIED) bring(join(project, name), copyFileSync);
    for (const name of LINKED_WHOLE.filter((each) => isIgnored(join(root, project), each)))
      bring(join(project, name), link);
    for (const name of GENERATED.filter((each) => isIgnored(join(root, project), each)))
      bring(join(project, name), copyWithoutBuilds);
  }
  for (const from of new Set([repo.root, root])) {
    for (const path of extra) bring(path.replace(/\/+$/, ''), link, from);
  }
}

// A folder called vendor that git does not ignore is source, which may never have been added.
function isIgnored(project: string, name: string): boolean {
  if (!existsSync(join(project, name))) return false;
  const holdsItsOwnRule = existsSync(join(project, name, 'pyvenv.cfg'));
  return holdsItsOwnRule || new Git(project).attempt(['check-ignore', '--quiet', '--', name]).status === 0;
}

function copyWithoutBuilds(real: string, copy: string): void {
  const builds = ['output', 'dist', 'cache'].map((name) => join(real, name));
  cpSync(real, copy, { recursive: true, filter: (path) => !builds.includes(path) });
}

/** `target` stands in for `real`, and may not exist yet. Windows lets only some users link a file. */
function link(real: string, path: string, target = real): void {
  const stat = statSync(real, { throwIfNoEntry: false });
  if (stat?.isFile() && process.platform === 'win32') copyFileSync(real, path);
  else symlinkSync(target, path, stat?.isFile() ? 'file' : 'junction');
}

/** One link per package. A workspace's link must lead to its copy in the checkout, or the working tree would be tested. */
function mirrorModules(real: string, copy: string, roots: { root: string; folder: string }): void {
  mkdirSync(copy);
  for (const entry of readdirSync(real, { withFileTypes: true })) {
    const [from, to] = [join(real, entry.name), join(copy, entry.name)];
    if (CACHES.test(entry.name)) continue;
    if (entry.isDirectory() && (entry.name === '.bin' || entry.name.startsWith('@'))) {
      mirrorModules(from, to, roots);
      continue;
    }
    const target = entry.isSymbolicLink() ? resolve(real, readlinkSync(from)) : from;
    const way = relative(roots.root, target);
    // A program in .bin reaches its package through the links made here.
    const follows =
      entry.isSymbolicLink() && isInside(roots.root, target) && !way.split(sep).includes('.pnpm');
    link(from, to, follows ? join(roots.folder, way) : from);
  }
}
