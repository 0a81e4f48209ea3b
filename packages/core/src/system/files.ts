import {
  closeSync,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { systemCode } from '../errors.ts';
import { tooLarge } from '../limits.ts';
import { decode } from '../text.ts';
import { isAlive } from './alive.ts';

/** Undefined when the path does not exist. Any other fault is thrown: unreadable never means empty. */
export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (systemCode(error) === 'ENOENT' || systemCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function readText(path: string): string | undefined {
  return unlessMissing(() => decode(readFileSync(path)));
}

export function listFolder(path: string): string[] {
  return unlessMissing(() => readdirSync(path)) ?? [];
}

/** Reads a file, or standard input for `-`, and stops as soon as it passes the limit. */
export function readLimited(path: string, limit: number, what: string): Buffer {
  const fd = path === '-' ? 0 : openSync(path, 'r');
  const chunks: Buffer[] = [];
  try {
    for (let total = 0; total <= limit; ) {
      const chunk = Buffer.allocUnsafe(65_536);
      const size = readWhenReady(fd, chunk);
      if (size === 0) return Buffer.concat(chunks);
      chunks.push(chunk.subarray(0, size));
      total += size;
    }
    throw tooLarge(what, limit);
  } finally {
    if (fd !== 0) closeSync(fd);
  }
}

// A parent may hand us a non-blocking pipe, which answers EAGAIN until it has written.
function readWhenReady(fd: number, into: Buffer): number {
  for (;;) {
    try {
      return readSync(fd, into);
    } catch (error) {
      if (systemCode(error) !== 'EAGAIN') throw error;
      pause(2);
    }
  }
}

/** Readers see the old file or the new one, whenever the writer is killed. Makes the folder. */
export function writeAtomic(
  path: string,
  data: string | Uint8Array,
  options: { mode?: number; draftFolder?: string; flush?: boolean } = {},
): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = join(options.draftFolder ?? dirname(path), `.gstack-${uniqueName()}.tmp`);
  try {
    writeFileSync(draft, data, { mode: options.mode, flush: options.flush });
    replace(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

// Windows refuses for as long as another process, such as a virus scanner, has either file open.
function replace(draft: string, path: string): void {
  for (let triesLeft = process.platform === 'win32' ? 40 : 0; ; triesLeft--) {
    try {
      renameSync(draft, path);
      return;
    } catch (error) {
      if (triesLeft === 0 || !['EPERM', 'EBUSY', 'EACCES'].includes(systemCode(error) ?? '')) throw error;
      pause(25);
    }
  }
}

/** Removes the drafts that killed writers left in a folder, where `git add` would take them. */
export function removeAbandonedDrafts(folder: string): void {
  for (const name of listFolder(folder)) {
    const pid = /^\.gstack-(\d+)-\w*\.tmp$/.exec(name)?.[1];
    if (pid && !isAlive(Number(pid))) rmSync(join(folder, name), { force: true });
  }
}

/** Starts with the process id, so that what a killed process left behind can be told from work in hand. */
export function uniqueName(): string {
  return `${process.pid}-${Math.random().toString(36).slice(2, 10)}`;
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Makes a folder that git ignores by its own `.gitignore`, whatever the project's says. */
export function ignoredFolder(path: string, draftFolder?: string): string {
  const rules = `${path}/.gitignore`;
  if (!existsSync(rules)) writeAtomic(rules, '*\n', { draftFolder });
  return path;
}

export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Removes what has lain unchanged in a folder for that long. */
export function removeOlderThan(folder: string, ms: number): void {
  for (const name of listFolder(folder)) {
    const changed = lstatSync(`${folder}/${name}`, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - changed > ms) rmSync(`${folder}/${name}`, { recursive: true, force: true });
  }
}
