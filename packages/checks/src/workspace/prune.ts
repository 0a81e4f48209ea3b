import { statSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, type Repo, removeOlderThan, writeAtomic } from '@gstack/core';

const DAY_MS = 86_400_000;
const KEPT_MS = 14 * DAY_MS;

/** Once a day, drops old snapshot objects. git renews an object's time whenever a snapshot uses it again. */
export function pruneSnapshots(repo: Repo): void {
  const stamp = join(repo.cacheFolder(), 'pruned');
  if (Math.abs(Date.now() - (statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0)) < DAY_MS) return;
  writeAtomic(stamp, '');
  // The file system's own clock dates the objects; if ours disagrees, nothing can be called old.
  if (Math.abs(Date.now() - statSync(stamp).mtimeMs) > DAY_MS) return;
  const objects = join(repo.cacheFolder(), 'objects');
  for (const name of listFolder(objects)) removeOlderThan(join(objects, name), KEPT_MS);
}
