import { posix } from 'node:path';
import {
  type FileChange,
  idOf,
  inBatches,
  isRecordName,
  LEDGER_FOLDER,
  MODE,
  modeOf,
  type Repo,
  readBlobs,
} from '@gstack/core';

export function isRecordFile({ path, to }: FileChange): boolean {
  return (
    modeOf(to) === MODE.file && posix.dirname(path) === LEDGER_FOLDER && isRecordName(posix.basename(path))
  );
}

/** The bytes of record files, from git's objects, so pruned ones too. One that is too large is left out. */
export function readRecordBlobs(repo: Repo, files: FileChange[]): Map<FileChange, Buffer | undefined> {
  const read = inBatches(repo, files).flatMap((batch) => {
    const ids = batch.map(({ to }) => idOf(to));
    const blobs = readBlobs(repo, ids);
    return batch.map((file, at) => [file, blobs[at]] as const);
  });
  return new Map(read);
}
