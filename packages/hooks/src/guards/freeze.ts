import { existsSync } from 'node:fs';
import nodePath from 'node:path';
import {
  type Boundary,
  GstackError,
  isInside,
  isWithinBoundary,
  listFolder,
  POLICY_FILE,
  readBoundary,
  suggest,
} from '@gstack/core';
import { folderAbove } from '../shell/places.ts';
import { disposable } from './careful/disposable.ts';
import { isIgnored, trackedFiles } from './careful/worktree.ts';
import { entryPath, expandGlob, nameIn, realPath } from './paths.ts';
import type { Write } from './writes.ts';

/** What a person typed, as an entry of a boundary. Links are followed, as they are for each edit. */
export function boundaryEntry(root: string, typed: string): string {
  const path = realPath(nodePath.resolve(typed));
  if (!existsSync(path)) {
    const fix = suggest(nodePath.basename(path), listFolder(nodePath.dirname(path)));
    throw new GstackError('usage', `There is no file or folder called "${typed}".`, { fix });
  }
  if (isInside(root, path)) return nameIn(root, path) || '.';
  throw new GstackError('usage', `"${typed}" is outside this worktree.`, {
    fix: `Name a path under ${root}.`,
  });
}

/** The file, if any, that this write would change outside its worktree's boundary. */
export function frozenTarget({
  path,
  how,
}: Write): { root: string; name: string; boundary: Boundary } | undefined {
  if (path.startsWith('${')) return undefined;
  const matches = expandGlob(path);
  // A name such as `[id].tsx` matches nothing, and then stands for itself.
  for (const written of matches.length > 0 ? matches : [path]) {
    const target = how === 'edit' || how === 'enable' ? realPath(written) : entryPath(written);
    // A link may lead out of the worktree that it is in, or into another.
    for (const root of new Set([...worktreesOf(written), ...worktreesOf(target)])) {
      const boundary = readBoundary(root);
      const name = nameIn(root, target) || '.';
      if (boundary && !isWithinBoundary(boundary, name) && !isScratch(root, written, target))
        return { root, name, boundary };
    }
  }
  return undefined;
}

/** Innermost first: a submodule is within its parent's boundary too. A linked worktree has its own. */
function worktreesOf(path: string): string[] {
  const root = folderAbove(path, '.git');
  if (!root || root === nodePath.dirname(root)) return [];
  const isOwn = existsSync(nodePath.join(root, POLICY_FILE));
  return [realPath(root), ...(isOwn ? [] : worktreesOf(nodePath.dirname(root)))];
}

/** Builds and tests must go on, so output that git does not track is never frozen. */
function isScratch(root: string, written: string, target: string): boolean {
  const path = isInside(root, target) ? target : written;
  const verdict = isInside(root, path) && disposable(path, root);
  if (!verdict || trackedFiles(root, path).length > 0) return false;
  return verdict === 'surely' || isIgnored(root, path);
}
