import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { changedFiles } from '../content/change.ts';
import { GstackError } from '../errors.ts';
import type { Repo } from '../git/repo.ts';
import { CACHE_FOLDER, SPRINTS_FOLDER } from '../paths.ts';
import type { Actor } from '../system/environment.ts';
import { readText, writeAtomic } from '../system/files.ts';
import { listSome } from '../text.ts';
import type { Context } from './context.ts';
import type { CheckVerdict } from './verdict.ts';

/** While a worktree has a boundary, all that lies outside it is frozen. */
export interface Boundary {
  /** Files and folders, as git names them. */
  paths: string[];
  by: Actor;
  /** What set it, where that was not `gstack freeze`. */
  why?: string;
}

const FILE = `${CACHE_FOLDER}/freeze.json`;

export function readBoundary(root: string): Boundary | undefined {
  const text = readText(join(root, FILE));
  if (text === undefined) return undefined;
  try {
    const { paths, by, why } = JSON.parse(text);
    return { paths: paths.map(String), by, why };
  } catch (cause) {
    throw new GstackError('state', `${FILE} is damaged.`, {
      fix: 'Set the boundary again with `gstack freeze`, or lift it with `gstack unfreeze`.',
      cause,
    });
  }
}

export function writeBoundary(repo: Repo, boundary: Boundary): void {
  repo.cacheFolder();
  writeAtomic(repo.path(FILE), `${JSON.stringify({ version: 1, ...boundary })}\n`);
}

/** Whether there was one. */
export function clearBoundary(repo: Repo): boolean {
  const existed = existsSync(repo.path(FILE));
  rmSync(repo.path(FILE), { force: true });
  return existed;
}

export function isWithinBoundary(
  { paths }: Pick<Boundary, 'paths'>,
  name: string,
  platform = process.platform,
): boolean {
  const fold = (text: string) => (platform === 'win32' ? text.toLowerCase() : text);
  if (/^(\.\.(\/|$)|[a-z]:\/)/i.test(name)) return false;
  return [...paths, SPRINTS_FOLDER].some(
    (path) => path === '.' || fold(`${name}/`).startsWith(fold(`${path}/`)),
  );
}

export function describeBoundary({ paths, why }: Boundary): string {
  return `edits are limited to ${listSome(paths, 8)}${why ? ` (${why})` : ''}`;
}

/** The backstop for writes that no shim saw: a commit may not take a frozen path. */
export function frozenInCommit({ repo, subject, content }: Context): CheckVerdict | undefined {
  const boundary = subject.kind === 'index' && !repo.ci ? readBoundary(repo.root) : undefined;
  if (!boundary) return undefined;
  // What a merge or a cherry-pick brings in is not an edit made here.
  const picked = readText(join(repo.gitDir, 'CHERRY_PICK_HEAD'))?.trim();
  const [own = [], ...others] = [...subject.heads, ...(picked ? [picked] : [])].map((parent) =>
    changedFiles(repo, parent, subject.tree, content).map(({ path }) => path),
  );
  const frozen = own.filter(
    (path) => !isWithinBoundary(boundary, path) && others.every((paths) => paths.includes(path)),
  );
  if (frozen.length === 0) return undefined;
  const reason = `${describeBoundary(boundary)}; leave out ${listSome(frozen)}, or lift the freeze`;
  return { id: 'freeze', state: 'failed', reason, fix: repo.command('unfreeze') };
}
