import {
  chmodSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { systemCode } from '../errors.ts';
import { once } from '../lazy.ts';
import { isAlive } from './alive.ts';
import { listFolder, uniqueName } from './files.ts';

const PREFIX = 'gstack-scratch-';
const ABANDONED_AFTER_MS = 3_600_000;

const scratchRoot = once(() => {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), `${PREFIX}${process.pid}-`)));
  process.on('exit', () => discard(root));
  return root;
});

/** An unused path in a private folder that is removed when gstack exits. */
export function scratchPath(label: string): string {
  return join(scratchRoot(), `${label}-${uniqueName()}`);
}

export function scratchFolder(label: string): string {
  const folder = scratchPath(label);
  mkdirSync(folder);
  return folder;
}

export function scratchFile(label: string, data: string | Uint8Array): string {
  const path = scratchPath(label);
  writeFileSync(path, data);
  return path;
}

/** Removes what killed runs left. The age guards a live run in a sandbox whose process ids we cannot see. */
export function sweepScratch(): void {
  for (const name of listFolder(tmpdir()).filter((each) => each.startsWith(PREFIX))) {
    const path = join(tmpdir(), name);
    const stat = lstatSync(path, { throwIfNoEntry: false });
    const ours = stat && stat.uid === (process.getuid?.() ?? stat.uid);
    if (!ours || Math.abs(Date.now() - stat.mtimeMs) < ABANDONED_AFTER_MS) continue;
    if (stat.isDirectory() && !isAlive(Number.parseInt(name.slice(PREFIX.length), 10))) discard(path);
  }
}

/** A check may leave read-only folders, as Go does, or files that are not ours. Neither may change a verdict. */
function discard(folder: string): void {
  for (const prepare of [undefined, makeWritable]) {
    try {
      prepare?.(folder);
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
      return;
    } catch (error) {
      if (!systemCode(error)) throw error;
    }
  }
}

function makeWritable(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) makeWritable(join(folder, entry.name));
}
