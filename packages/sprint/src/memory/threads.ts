// Saved context: what a fresh agent needs to go on where the last one stopped. It is personal, and never committed.
import { unlinkSync } from 'node:fs';
import { join } from 'node:path';
import {
  CACHE_FOLDER,
  GstackError,
  isObject,
  listFolder,
  otherWorktrees,
  printable,
  type Repo,
  readHead,
  readText,
  sha256,
  shellQuote,
  suggest,
  systemCode,
  tooLarge,
  unlessMissing,
  writeAtomic,
} from '@gstack/core';
import { type GitState, gitState } from './git-state.ts';

export interface Notes {
  summary: string;
  decisions: string[];
  /** What is still to do, the next step first. */
  left: string[];
  /** What was tried and did not work. */
  failed: string[];
}

export interface Thread extends Notes {
  version: 1;
  name: string;
  /** False for the one that a branch gets when no name is given. */
  named: boolean;
  saved: string;
  git: GitState;
}

const NOTES_BYTES = 64 * 1024;

/** Decisions and failures add up over the saves of a thread. The summary and what is left are replaced when given. */
export function saveThread(repo: Repo, name: string | undefined, notes: Partial<Notes>): Thread {
  const git = gitState(repo);
  const chosen =
    name?.trim() || ownThreads(repo).find((thread) => !thread.named)?.name || git.branch || 'detached';
  const before = readThreads(repo).find((thread) => thread.name === chosen);
  const added = (key: 'decisions' | 'failed') => [
    ...new Set([...(before?.[key] ?? []), ...(notes[key] ?? [])]),
  ];
  const merged: Notes = {
    summary: notes.summary ?? before?.summary ?? '',
    decisions: added('decisions'),
    left: notes.left ?? before?.left ?? [],
    failed: added('failed'),
  };
  if (Buffer.byteLength(JSON.stringify([chosen, merged])) > NOTES_BYTES)
    throw tooLarge('A thread', NOTES_BYTES);
  const named = name === undefined ? (before?.named ?? false) : true;
  const thread: Thread = { version: 1, name: chosen, named, saved: new Date().toISOString(), ...merged, git };
  const write = (folder: string) =>
    writeAtomic(join(folder, fileOf(chosen)), JSON.stringify(thread, null, 2));
  try {
    write(sharedFolder(repo));
  } catch (error) {
    // Some agents' sandboxes make .git read-only.
    if (!systemCode(error)) throw error;
    write(join(repo.cacheFolder(), 'threads'));
  }
  return thread;
}

/** The threads of every worktree, newest first. */
export function readThreads(repo: Repo): Thread[] {
  const all = foldersOf(repo)
    .flatMap((folder) =>
      listFolder(folder).flatMap((file) => (file.endsWith('.json') ? readThread(join(folder, file)) : [])),
    )
    .sort((a, b) => Number(a.saved < b.saved) - Number(a.saved > b.saved));
  return all.filter((thread) => all.find(({ name }) => name === thread.name) === thread);
}

/** Those saved on this branch, also under a name that it had before. */
export function ownThreads(repo: Repo): Thread[] {
  const threads = readThreads(repo);
  if (threads.length === 0) return [];
  const { branch } = readHead(repo);
  if (!branch) return threads.filter(({ git }) => !git.branch && git.worktree === repo.root);
  const log = repo.git
    .attempt(['reflog', 'show', '--format=%gs', `refs/heads/${branch}`, '--'])
    .stdout.toString();
  const former = [...log.matchAll(/^Branch: renamed refs\/heads\/(\S+) to /gim)].map(([, name]) => name);
  return threads.filter(({ git }) => git.branch === branch || former.includes(git.branch));
}

/** The named thread; else this branch's newest; else the newest of all. */
export function findThread(repo: Repo, name?: string): Thread | undefined {
  if (name === undefined) return ownThreads(repo)[0] ?? readThreads(repo)[0];
  const threads = readThreads(repo);
  const thread = threads.find((each) => each.name === name.trim());
  if (thread) return thread;
  throw new GstackError('usage', `No thread is called "${printable(name)}".`, {
    fix: printable(
      suggest(
        name,
        threads.map((each) => each.name),
      ),
    ),
  });
}

export function restoreCommand(repo: Repo, { name, named }: Thread): string {
  return repo.command(named ? `context restore ${shellQuote(name)}` : 'context restore');
}

export function dropThread(repo: Repo, { name }: Thread): void {
  for (const folder of foldersOf(repo)) unlessMissing(() => unlinkSync(join(folder, fileOf(name))));
}

function readThread(path: string): Thread[] {
  try {
    const thread: unknown = JSON.parse(readText(path) ?? '');
    return isObject(thread) && thread.version === 1 ? [thread as unknown as Thread] : [];
  } catch (error) {
    throw new GstackError('state', `The saved thread ${path} cannot be read.`, {
      fix: 'Mend that file, or remove it.',
      cause: error,
    });
  }
}

function sharedFolder(repo: Repo): string {
  return join(repo.commonDir, 'gstack', 'threads');
}

function foldersOf(repo: Repo): string[] {
  const own = [repo.root, ...otherWorktrees(repo)].map((root) => join(root, CACHE_FOLDER, 'threads'));
  return [sharedFolder(repo), ...own];
}

function fileOf(name: string): string {
  return `${sha256(name).slice(0, 16)}.json`;
}
