import { scratchFile } from '../system/scratch.ts';
import { type FileState, idOf, isRegular, modeOf, readBlobs, stateOf, writeBlob } from './objects.ts';
import type { Repo } from './repo.ts';

interface Edit<T> {
  from: T;
  to: T;
}

/** Makes the edit on `target` too. Undefined on a conflict, and for binary files. */
export function replayBytes(repo: Repo, edit: Edit<Uint8Array>, target: Uint8Array): Buffer | undefined {
  const files = [target, edit.from, edit.to].map((bytes) => scratchFile('merge', bytes));
  const { status, stdout } = repo.git.attempt(['merge-file', '--stdout', '--quiet', ...files]);
  return status === 0 ? stdout : undefined;
}

/** The same over blobs and modes. Also undefined when one of the blobs is gone. */
export function replayState(repo: Repo, edit: Edit<FileState>, target: FileState): FileState | undefined {
  const { from, to } = edit;
  if (from === to) return target;
  if (from === target) return to;
  if (![from, to, target].every(isRegular)) return undefined;
  const [old, edited, current] = readBlobs(repo, [from, to, target].map(idOf));
  const merged = old && edited && current && replayBytes(repo, { from: old, to: edited }, current);
  return merged && stateOf(modeOf(modeOf(from) === modeOf(to) ? target : to), writeBlob(repo, merged));
}
