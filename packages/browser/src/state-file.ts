import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packageFile, readText, writeAtomic } from '@gstack/core';

export const OUTPUT_FOLDER = '.gstack/browse';

/** What a new daemon takes over from the one before it. */
export interface Carried {
  nextRef: number;
  viewport: { width: number; height: number };
  userAgent?: string;
  headed?: boolean;
}

export const FRESH: Carried = { nextRef: 1, viewport: { width: 1280, height: 720 } };

export interface DaemonState {
  version: 1;
  build: string;
  root: string;
  pid: number;
  /** Owner-only, under the temporary folder. Holds the socket and the browser's profile. */
  folder: string;
  token: string;
  carried: Carried;
  /** What ends with the daemon, in words. */
  holds: string[];
  /** Set by a daemon that ended for want of work. */
  idle?: boolean;
}

export function statePath(root: string, session?: string): string {
  return session
    ? join(root, OUTPUT_FOLDER, 'sessions', `${session}.json`)
    : join(root, '.gstack/browse.json');
}

/** The worktree. Outside a repository: the nearest folder that has this browser, or else this one. */
export function findRoot(cwd: string, session?: string): string {
  const folders = [cwd];
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) folders.push(dirname(folder));
  const worktree = folders.find((folder) => existsSync(join(folder, '.git')));
  return worktree ?? folders.find((folder) => readState(folder, session)) ?? cwd;
}

/** Undefined for a file that is not ours: damaged, checked out from a branch, or copied with the project. */
export function readState(root: string, session?: string): DaemonState | undefined {
  try {
    const path = statePath(root, session);
    const { mode, uid } = statSync(path);
    if (process.getuid && (uid !== process.getuid() || mode & 0o077)) return undefined;
    const state: DaemonState = JSON.parse(readText(path) ?? '');
    return state.root === root && /[/\\]gstack-browse-\w{6}$/.test(state.folder) ? state : undefined;
  } catch {
    return undefined;
  }
}

export function writeState(state: DaemonState, session?: string): void {
  writeAtomic(statePath(state.root, session), `${JSON.stringify(state)}\n`, { mode: 0o600 });
}

export function socketPath(folder: string): string {
  return join(process.platform === 'win32' ? '\\\\?\\pipe' : '', folder, 'socket');
}

/** Changes with every install, also between two commits that share a version number. */
export function currentBuild(): string {
  return String(statSync(packageFile('dist/gstack.cjs')).mtimeMs);
}
