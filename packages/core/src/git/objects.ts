import { createHash } from 'node:crypto';
import { GstackError } from '../errors.ts';
import { decode } from '../text.ts';
import { recall } from './recall.ts';
import type { Repo } from './repo.ts';

export interface TreeEntry {
  mode: string;
  id: string;
  path: string;
}

export const MODE = { file: '100644', link: '120000', submodule: '160000', folder: '040000' } as const;

/** A file's mode and blob as `100644:<id>`, or the empty string where there is no file. */
export type FileState = string;

export function stateOf(mode: string, id: string): FileState {
  return Number(mode) === 0 ? '' : `${mode}:${id}`;
}

export function modeOf(state: FileState): string {
  return state.slice(0, 6);
}

export function idOf(state: FileState): string {
  return state.slice(7);
}

/** Neither absent, a symbolic link nor a submodule. */
export function isRegular(state: FileState): boolean {
  return state.startsWith('100');
}

export function objectId(repo: Repo, type: 'blob' | 'tree', bytes: Uint8Array): string {
  return createHash(repo.objectFormat).update(`${type} ${bytes.length}\0`).update(bytes).digest('hex');
}

export function emptyTree(repo: Repo): string {
  return objectId(repo, 'tree', Buffer.alloc(0));
}

export function listTree(
  repo: Repo,
  tree: string,
  { paths = [], recursive = true }: { paths?: string[]; recursive?: boolean } = {},
): TreeEntry[] {
  const args = ['--literal-pathspecs', 'ls-tree', '-z', ...(recursive ? ['-r'] : []), tree, '--', ...paths];
  return recall(repo, { objects: [tree], asked: args }, () => repo.store().fields(args).map(treeEntryOf));
}

function treeEntryOf(line: string): TreeEntry {
  const tab = line.indexOf('\t');
  return { mode: line.slice(0, 6), id: line.slice(line.indexOf(' ', 7) + 1, tab), path: line.slice(tab + 1) };
}

/** The sizes of objects by id, in one call. Undefined for one that is not there. */
export function objectSizes(repo: Repo, ids: string[]): (number | undefined)[] {
  if (ids.length === 0) return [];
  const sizes = repo
    .store()
    .lines(['cat-file', '--batch-check=%(objectsize)'], { input: `${ids.join('\n')}\n` });
  return sizes.map((size) => (/^\d+$/.test(size) ? Number(size) : undefined));
}

/** The contents of blobs by id, in one call. Undefined for one that is not there. */
export function readBlobs(repo: Repo, ids: string[]): (Buffer | undefined)[] {
  if (ids.length === 0) return [];
  const output = repo.store().bytes(['cat-file', '--batch=%(objectsize)'], { input: `${ids.join('\n')}\n` });
  let at = 0;
  return ids.map(() => {
    const start = output.indexOf(10, at) + 1;
    const header = output.toString('latin1', at, start - 1);
    at = start;
    if (!/^\d+$/.test(header)) return undefined;
    at += Number(header) + 1;
    return output.subarray(start, at - 1);
  });
}

/** A file's state in a tree or commit. */
export function stateAt(repo: Repo, tree: string, path: string): FileState {
  const entry = listTree(repo, tree, { paths: [path], recursive: false }).find((each) => each.path === path);
  return entry && entry.mode !== MODE.folder ? stateOf(entry.mode, entry.id) : '';
}

/** Undefined where there is no file, or its blob is gone. */
export function textOfState(repo: Repo, state: FileState): string | undefined {
  const [bytes] = state && modeOf(state) !== MODE.submodule ? readBlobs(repo, [idOf(state)]) : [];
  return bytes && decode(bytes);
}

export function textAt(repo: Repo, tree: string, path: string): string | undefined {
  return textOfState(repo, stateAt(repo, tree, path));
}

export function writeBlob(repo: Repo, bytes: Uint8Array): string {
  return repo.store().text(['hash-object', '-w', '--stdin'], { input: bytes });
}

/** Copies blobs from gstack's own store into git's, where a commit needs them. */
export function keepBlobs(repo: Repo, states: FileState[]): void {
  const ids = states.flatMap((state) =>
    state && modeOf(state) !== MODE.submodule ? [`${idOf(state)}\n`] : [],
  );
  const pack = repo.store().bytes(['pack-objects', '-q', '--stdout'], { input: ids.join('') });
  repo.git.bytes(['unpack-objects', '-q'], { input: pack });
}

/** A commit that only gstack sees. */
export function writeCommit(repo: Repo, tree: string, parents: string[]): string {
  const signature = `gstack <gstack@localhost> ${Math.floor(Date.now() / 1000)} +0000`;
  const headers = [`tree ${tree}`, ...parents.map((id) => `parent ${id}`)];
  const input = `${[...headers, `author ${signature}`, `committer ${signature}`].join('\n')}\n\nSnapshot\n`;
  return repo.store().text(['hash-object', '-t', 'commit', '-w', '--stdin'], { input });
}

export function findCommit(repo: Repo, revision: string): string | undefined {
  return repo.git.maybe(['rev-parse', '--quiet', '--verify', '--end-of-options', `${revision}^{commit}`]);
}

export function resolveCommit(repo: Repo, revision: string): string {
  const id = findCommit(repo, revision);
  if (id) return id;
  const fix = revision === 'HEAD' ? 'Make a first commit.' : 'Check the name, or get it with: git fetch';
  throw new GstackError('usage', `There is no commit called "${revision}".`, { fix });
}

export function shortId(id: string): string {
  return id.slice(0, 10);
}
