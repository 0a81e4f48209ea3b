import {
  type FileState,
  type Finding,
  GstackError,
  idOf,
  objectSizes,
  type Repo,
  readBlobs,
} from '@gstack/core';

export const MB = 1024 * 1024;
/** A larger file is not even read. */
export const LARGEST_READ = 32 * MB;
const BATCH_BYTES = 16 * MB;

/** One file to scan. */
export interface Source {
  path: string;
  size: number;
  /** Undefined when it is too large. */
  bytes: Buffer | undefined;
}

/** What a rule found in one file. */
export interface Hit extends Finding {
  file: string;
  /** What makes it the same problem in another version of the file, or in another file. It is never shown. */
  identity: string;
  /** The other lines that belong to it. */
  lines?: number[];
  /** The reason of the suppression that covers it. */
  suppressed?: string;
}

/** Reads blobs a batch at a time, so that memory does not grow with the change. */
export function* readSources<T extends { path: string }>(
  repo: Repo,
  files: T[],
  stateOf: (file: T) => FileState,
): Generator<T & Source> {
  const sizes = objectSizes(
    repo,
    files.map((file) => idOf(stateOf(file))),
  );
  const batches: (T & { size: number })[][] = [];
  let room = 0;
  for (const [at, file] of files.entries()) {
    const size = sizes[at];
    if (size === undefined)
      throw new GstackError('git', `This clone lacks the content of ${file.path}.`, {
        fix: 'git fetch --refetch',
      });
    if (size >= room) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)?.push({ ...file, size });
    room -= size;
  }
  for (const batch of batches) {
    const read = batch.filter(({ size }) => size <= LARGEST_READ);
    const blobs = readBlobs(
      repo,
      read.map((file) => idOf(stateOf(file))),
    );
    const bytesOf = new Map(read.map((file, at) => [file, blobs[at]]));
    for (const file of batch) yield { ...file, bytes: bytesOf.get(file) };
  }
}

/** Gives the line, from 1, of offsets in a text. */
export function lineFinder(text: string): (offset: number) => number {
  let [line, at] = [1, 0];
  return (offset) => {
    if (offset < at) [line, at] = [1, 0];
    for (; at < offset; at++) if (text.charCodeAt(at) === 10) line++;
    return line;
  };
}

const NOT_PRODUCT =
  /(^|\/)(tests?|__tests__|__mocks__|specs?|e2e|testdata|_*fixtures?_*|examples?|docs?|bench(marks?)?|vendor)\/|[._-](test|spec|bench)\.\w+$|(^|\/)(test_[^/]*\.py|conftest\.py|test\.\w+)$/i;

/** Tests, examples, documentation and vendored code, where made-up keys and unsafe code are often the point. */
export function isTestOrExample(path: string): boolean {
  return NOT_PRODUCT.test(path);
}

const SCRIPTS = /^((packages|apps)\/[^/]+\/)?(scripts|hack|extra)\//;

/** Build and release scripts, whose input comes from the person who runs them. */
export function isScript(path: string): boolean {
  return SCRIPTS.test(path);
}

export function notScanned(file: string, message: string, line?: number): Hit {
  return { rule: NOT_SCANNED, severity: 'low', message, file, line, identity: '' };
}

export const NOT_SCANNED = 'not-scanned';
