import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join, posix, relative, resolve, sep } from 'node:path';
import { diffTrees, type FileChange, isInside, isLockfile, type Repo, textOfState } from '@gstack/core';
import type { Checkout } from './checkout.ts';
import { lenderOf } from './lender.ts';

const MANIFESTS = [
  'package.json',
  'pyproject.toml',
  'requirements.txt',
  'setup.py',
  'composer.json',
  'Gemfile',
];
const LINKED_WHOLE = ['.venv', 'venv', 'vendor', '.yarn/cache', '.yarn/unplugged'];
// Yarn finds workspaces from where these files really are.
const COPIED = ['.pnp.cjs', '.pnp.loader.mjs', '.yarn/install-state.gz'];
// Tools keep results here by file name, which must not cross from one content to another.
const CACHES = /^\.(cache|vite.*|tmp)$/;

/** The lockfiles that differ between two trees and have something installed from them. */
export function foreignLockfiles(repo: Repo, installedFrom: string, tree: string): string[] {
  const root = lenderOf(repo) ?? repo.root;
  const hasInstalled = (path: string) =>
    ['node_modules', ...LINKED_WHOLE, ...COPIED].some((name) =>
      existsSync(join(root, posix.dirname(path), name)),
    );
  // These name every package's source, so their tools fetch what they lack.
  const selfServing = /(^|\/)(Cargo\.lock|go\.(work\.)?sum|flake\.lock)$/;
  return diffTrees(repo, installedFrom, tree)
    .filter(
      ({ path, from, to }) => from && to && isLockfile(path) && !selfServing.test(path) && hasInstalled(path),
    )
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

/** Links the installed dependencies, and the policy's `link` files, into a checkout. */
export function linkDependencies(repo: Repo, { folder, index }: Checkout, extra: string[]): void {
  const manifests = index.git.fields([
    'ls-files',
    '-z',
    '--',
    ...MANIFESTS.map((name) => `:(glob)**/${name}`),
  ]);
  const root = lenderOf(repo) ?? repo.root;
  const bring = (path: string, how: (real: string, copy: string) => void, from = repo.root) => {
    const copy = join(folder, path);
    // What the subject has itself is never replaced.
    if (!existsSync(join(from, path)) || lstatSync(copy, { throwIfNoEntry: false })) return;
    mkdirSync(dirname(copy), { recursive: true });
    how(join(from, path), copy);
  };
  for (const project of new Set(['.', ...manifests.map((path) => posix.dirname(path))])) {
    bring(join(project, 'node_modules'), (real, copy) => mirrorModules(real, copy, { root, folder }), root);
    for (const name of COPIED) bring(join(project, name), copyFileSync);
    for (const name of LINKED_WHOLE.filter((each) => isIgnored(repo, posix.join(project, each))))
      bring(join(project, name), link);
  }
  for (const path of extra) bring(path.replace(/\/+$/, ''), link);
}

// A folder called vendor that git does not ignore is source, which may never have been added.
function isIgnored(repo: Repo, path: string): boolean {
  if (!existsSync(repo.path(path))) return false;
  const holdsItsOwnRule = existsSync(repo.path(path, 'pyvenv.cfg'));
  return holdsItsOwnRule || repo.git.attempt(['check-ignore', '--quiet', '--', path]).status === 0;
}

function link(target: string, path: string): void {
  symlinkSync(target, path, statSync(target, { throwIfNoEntry: false })?.isDirectory() ? 'junction' : 'file');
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
    link(follows ? join(roots.folder, way) : from, to);
  }
}
