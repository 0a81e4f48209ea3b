import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { changedFiles } from '../content/change.ts';
import { matchesAny } from '../content/scope.ts';
import { GstackError } from '../errors.ts';
import { findCommit } from '../git/objects.ts';
import type { Repo } from '../git/repo.ts';
import { ACTIVE_PLAN_FILE, CACHE_FOLDER, SPRINTS_FOLDER } from '../paths.ts';
import type { Actor } from '../system/environment.ts';
import { readText, writeAtomic } from '../system/files.ts';
import { listSome } from '../text.ts';
import type { Context } from './context.ts';
import type { CheckVerdict } from './verdict.ts';

/** While a worktree has a boundary, all that lies outside it is frozen. */
export interface Boundary {
  /** Files and folders, as git names them. */
  paths: string[];
  globs?: string[];
  by: Actor;
  /** Set by `gstack plan start`: the plan's id, and the files that it lists. */
  plan?: { id: string; files: string[] };
}

const FILE = `${CACHE_FOLDER}/freeze.json`;

export function readBoundary(root: string): Boundary | undefined {
  const text = readText(join(root, FILE));
  if (text === undefined) return undefined;
  try {
    const { paths, globs, by, plan } = JSON.parse(text);
    return { paths: paths.map(String), globs, by, plan };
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
  { paths, globs = [] }: Pick<Boundary, 'paths' | 'globs'>,
  name: string,
  platform = process.platform,
): boolean {
  const fold = (text: string) => (platform === 'win32' ? text.toLowerCase() : text);
  if (/^(\.\.(\/|$)|[a-z]:\/)/i.test(name)) return false;
  const holds = (path: string) => path === '.' || fold(`${name}/`).startsWith(fold(`${path}/`));
  return [...paths, SPRINTS_FOLDER].some(holds) || matchesAny(globs)(name);
}

export function describeBoundary({ paths, plan }: Boundary): string {
  return `edits are limited to ${listSome(plan?.files ?? paths, 8)}${plan ? `, the files of plan ${plan.id}` : ''}`;
}

/** The arguments of the gstack command that lets these paths be edited. Each path is one shell word. */
export function liftArguments({ plan }: Pick<Boundary, 'plan'>, words: string[]): string {
  // So many files are a mistake to look at, not a list to print.
  const named = words.slice(0, 50).join(' ');
  return plan ? `plan widen ${plan.id} ${named} --reason 'Say why the plan needs it'` : 'unfreeze';
}

export function widenCommand(repo: Repo, id: string, paths: string[]): string {
  return repo.command(
    liftArguments(
      { plan: { id, files: [] } },
      paths.map((path) => repo.shellPath(path)),
    ),
  );
}

/** A plan's limits are changed through the plan, so that it is on the record. */
export function refuseDuringPlan(repo: Repo): void {
  const id = readText(repo.path(ACTIVE_PLAN_FILE))?.trim();
  if (id)
    throw new GstackError('state', `Plan ${id} is under way, and sets the limits here.`, {
      fix: repo.command('plan stop'),
    });
}

/** The backstop for writes that no shim saw: a commit may not take a frozen path. */
export function frozenInCommit({ repo, subject, content }: Context): CheckVerdict | undefined {
  const boundary = subject.kind === 'index' && !repo.ci ? readBoundary(repo.root) : undefined;
  if (!boundary) return undefined;
  // What a merge or a cherry-pick brings in is not an edit made here.
  const picked = findCommit(repo, 'CHERRY_PICK_HEAD');
  const [own = [], ...others] = [...subject.heads, ...(picked ? [picked] : [])].map((parent) =>
    changedFiles(repo, parent, subject.tree, content).map(({ path }) => path),
  );
  const frozen = own.filter(
    (path) => !isWithinBoundary(boundary, path) && others.every((paths) => paths.includes(path)),
  );
  if (frozen.length === 0) return undefined;
  const reason = `${describeBoundary(boundary)}; leave out ${listSome(frozen)}, or ${boundary.plan ? 'widen it' : 'lift the freeze'}`;
  const fix = repo.command(
    liftArguments(
      boundary,
      frozen.map((path) => repo.shellPath(path)),
    ),
  );
  return { id: 'freeze', state: 'failed', reason, fix };
}
