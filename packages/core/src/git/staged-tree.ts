import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '../system/files.ts';
import { PrivateIndex } from './private-index.ts';
import { recall } from './recall.ts';
import type { Repo } from './repo.ts';

const KEPT_MS = 600_000;

/** The tree that the index holds. The shim and two hooks ask within one commit. */
export function stagedTree(repo: Repo): string {
  const write = () => PrivateIndex.of(repo).tree();
  const checksum = !repo.ci && unlessMissing(() => indexChecksum(repo));
  if (!checksum) return write();
  // No ref keeps that tree, so its id is not trusted for long, nor once gstack's own objects were deleted.
  const objectsSince = statSync(join(repo.cacheFolder(), '.gitignore')).ctimeMs;
  const asked = ['staged tree', checksum, objectsSince, Math.floor(Date.now() / KEPT_MS)];
  const known = recall(repo, { objects: [], asked }, () => {
    const tree = write();
    // Another process may have replaced the index meanwhile.
    return indexChecksum(repo) === checksum ? tree : undefined;
  });
  return known ?? write();
}

/** An index ends with a hash of all its bytes, or with zeros under `index.skipHash`. */
function indexChecksum({ indexFile }: Repo): string | undefined {
  const fd = openSync(indexFile, 'r');
  const end = Buffer.alloc(20);
  readSync(fd, end, { position: Math.max(0, fstatSync(fd).size - end.length) });
  closeSync(fd);
  return end.some(Boolean) ? end.toString('hex') : undefined;
}
