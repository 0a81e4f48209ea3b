import { GstackError } from '../errors.ts';
import { diffTrees, type FileChange } from '../git/diff.ts';
import { emptyTree, idOf, MODE, modeOf, objectSizes, readBlobs, type TreeEntry } from '../git/objects.ts';
import type { Repo } from '../git/repo.ts';
import { LIMITS } from '../limits.ts';
import { LEDGER_FOLDER, RECORD_SUFFIX } from '../paths.ts';
import { readCache, writeCache } from '../system/cache.ts';
import { openEnvelope } from './envelope.ts';
import { digestsOf } from './statement.ts';

const STRAY = '!';
const TAG_LENGTH = 12;
const BATCH_BYTES = 32 * 1024 * 1024;

export function isRecordName(name: string): boolean {
  return name.endsWith(RECORD_SUFFIX) && /^[\w.-]+$/.test(name);
}

/**
 * Which files in a tree's ledger folder are well-formed records, and what content each is about. It is kept
 * between runs and brought up to date by a diff, so a gate reads only the records that matter.
 *
 * One line per file: `<encoded name> <state> <tag> <tag> ..`, searched as a string and never parsed whole.
 */
export class Catalog {
  readonly tree: string | undefined;
  private readonly text: string;

  constructor(repo: Repo, ledgerTree: string | undefined) {
    this.tree = ledgerTree;
    this.text = ledgerTree ? currentText(repo, ledgerTree) : '';
  }

  /** The records about a blob or a content id. */
  about(digest: string): TreeEntry[] {
    return this.tagged(digest.slice(0, TAG_LENGTH));
  }

  /** Files that are not records. They count as content, like any other file. */
  strays(): TreeEntry[] {
    return this.tagged(STRAY);
  }

  paths(): Set<string> {
    return new Set(
      this.text
        .split('\n')
        .filter(Boolean)
        .map((line) => entryOf(line).path),
    );
  }

  private tagged(tag: string): TreeEntry[] {
    const found: TreeEntry[] = [];
    for (let at = this.text.indexOf(` ${tag}`); at >= 0; ) {
      const end = this.text.indexOf('\n', at);
      found.push(entryOf(this.text.slice(this.text.lastIndexOf('\n', at) + 1, end)));
      at = this.text.indexOf(` ${tag}`, end);
    }
    return found;
  }
}

function entryOf(line: string): TreeEntry {
  const [name = '', state = ''] = line.split(' ', 2);
  return { path: `${LEDGER_FOLDER}/${decodeURIComponent(name)}`, mode: modeOf(state), id: idOf(state) };
}

function currentText(repo: Repo, tree: string): string {
  const file = repo.cacheName('catalog-1');
  const cached = (!repo.ci && readCache(file)) || '';
  const knownTree = cached.slice(0, Math.max(0, cached.indexOf('\n')));
  const known = cached.slice(knownTree.length + 1);
  if (knownTree === tree) return known;

  const sinceKnown = knownTree ? changesSince(repo, knownTree, tree) : undefined;
  const changes = sinceKnown ?? diffTrees(repo, emptyTree(repo), tree);
  const text =
    (sinceKnown ? without(known, changes) : '') +
    linesFor(
      repo,
      changes.filter(({ to }) => to),
    );
  if (!repo.ci) writeCache(file, `${tree}\n${text}`);
  return text;
}

function changesSince(repo: Repo, knownTree: string, tree: string): FileChange[] | undefined {
  try {
    return diffTrees(repo, knownTree, tree);
  } catch (error) {
    // The older tree has been pruned; start afresh.
    if (error instanceof GstackError) return undefined;
    throw error;
  }
}

function without(text: string, changes: FileChange[]): string {
  const gone = new Set(changes.filter(({ from }) => from).map(({ path }) => encodeURIComponent(path)));
  return gone.size === 0 ? text : text.replace(/^(\S+) .*\n/gm, (line, name) => (gone.has(name) ? '' : line));
}

function linesFor(repo: Repo, files: FileChange[]): string {
  const candidates = files.filter(({ path, to }) => modeOf(to) === MODE.file && isRecordName(path));
  const tags = new Map<FileChange, string>();
  for (const batch of inBatches(repo, candidates)) {
    const blobs = readBlobs(
      repo,
      batch.map(({ to }) => idOf(to)),
    );
    for (const [at, file] of batch.entries()) {
      const record = blobs[at] && openEnvelope(blobs[at])?.record;
      if (record)
        tags.set(
          file,
          digestsOf(record)
            .map((digest) => digest.slice(0, TAG_LENGTH))
            .join(' '),
        );
    }
  }
  return files
    .map((file) => `${encodeURIComponent(file.path)} ${file.to} ${tags.get(file) ?? STRAY}\n`)
    .join('');
}

// Leaves out what is too large to be a record, and bounds the memory for the rest.
export function inBatches(repo: Repo, files: FileChange[]): FileChange[][] {
  const sizes = objectSizes(
    repo,
    files.map(({ to }) => idOf(to)),
  );
  const batches: FileChange[][] = [];
  let bytes = Number.POSITIVE_INFINITY;
  for (const [at, file] of files.entries()) {
    const size = sizes[at] ?? Number.POSITIVE_INFINITY;
    if (size > LIMITS.recordBytes) continue;
    if (bytes > BATCH_BYTES) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(file);
    bytes += size;
  }
  return batches;
}
