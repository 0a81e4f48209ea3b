import { chmodSync, readFileSync, realpathSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { isInside, listFolder, removeAbandonedDrafts, unlessMissing, writeAtomic } from './files.ts';

export interface Edit {
  /** Relative to the root, with forward slashes. */
  path: string;
  action: 'created' | 'updated' | 'removed';
}

interface Snapshot {
  bytes: Buffer;
  mode: number;
}

function snapshot(path: string): Snapshot | undefined {
  return unlessMissing(() => ({ bytes: readFileSync(path), mode: statSync(path).mode & 0o777 }));
}

/** Changes a project's files, and remembers how they were, so that the changes can be listed or undone. */
export class Edits {
  readonly root: string;
  private readonly originals = new Map<string, Snapshot | undefined>();
  private readonly reversals: (() => void)[] = [];

  constructor(root: string) {
    this.root = root;
  }

  /** The text as it is, byte order mark included. */
  read(path: string): string | undefined {
    return unlessMissing(() => readFileSync(resolve(this.root, path), 'utf8'));
  }

  /** Call it before another program changes the file. Returns the real path, so that a link stays a link. */
  watch(path: string): string {
    const given = resolve(this.root, path);
    const real = unlessMissing(() => realpathSync(given)) ?? given;
    if (!this.originals.has(real)) this.originals.set(real, snapshot(real));
    return real;
  }

  /** Undefined removes the file, and the folders that this empties. */
  write(path: string, data: string | Uint8Array | undefined, { executable = false } = {}): void {
    const real = this.watch(path);
    const now = snapshot(real);
    removeAbandonedDrafts(dirname(real));
    if (data === undefined) {
      if (now) this.remove(real);
      return;
    }
    if (!now?.bytes.equals(Buffer.from(data))) {
      writeAtomic(real, data, { mode: now?.mode ?? (executable ? 0o777 : 0o666) });
      // The umask may have taken bits away.
      if (now) chmodSync(real, now.mode);
    }
    if (executable && now && !(now.mode & 0o100)) chmodSync(real, now.mode | 0o111);
  }

  /** Changes a file that exists. */
  update(path: string, change: (text: string) => string | undefined): void {
    const text = this.read(path);
    const changed = text === undefined ? undefined : change(text);
    if (changed !== text) this.write(path, changed);
  }

  list(): Edit[] {
    return [...this.originals].flatMap(([real, before]): Edit[] => {
      const now = snapshot(real);
      const path = relative(this.root, real).replaceAll(sep, '/');
      if (!before) return now ? [{ path, action: 'created' }] : [];
      if (!now) return [{ path, action: 'removed' }];
      return now.mode === before.mode && now.bytes.equals(before.bytes) ? [] : [{ path, action: 'updated' }];
    });
  }

  /** For a change that is not a file's content, such as a rename or a setting. */
  whenUndone(reverse: () => void): void {
    this.reversals.unshift(reverse);
  }

  undo(): void {
    for (const { path } of this.list()) {
      const real = resolve(this.root, path);
      const before = this.originals.get(real);
      this.write(real, before?.bytes);
      if (before) chmodSync(real, before.mode);
    }
    for (const reverse of this.reversals) reverse();
  }

  private remove(path: string): void {
    rmSync(path);
    let folder = dirname(path);
    while (relative(this.root, folder) && isInside(this.root, folder) && listFolder(folder).length === 0) {
      rmdirSync(folder);
      folder = dirname(folder);
    }
  }
}
