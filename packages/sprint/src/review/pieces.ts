import {
  diffBlobs,
  type FileState,
  fence,
  idOf,
  isBinary,
  isLockfile,
  MODE,
  modeOf,
  objectSizes,
  printable,
  type Repo,
  readBlobs,
} from '@gstack/core';
import type { Pending } from './pending.ts';

/** One file, or one part of a long one, as the reviewer reads it. */
export interface Piece {
  file: Pending;
  text: string;
  part?: { index: number; count: number };
  /** The file is named, and its text is not shown. */
  summarised?: boolean;
}

/** Fixed, so that a file is cut at the same places in every brief. */
const PIECE_BYTES = 15 * 1024;
const LARGEST_SHOWN = 2 * 1024 * 1024;
const GENERATED = /\.min\.(js|css)$|\.(js|css)\.map$/;

export function piecesOf(repo: Repo, files: Pending[]): Piece[] {
  const summaries = summariesOf(repo, files);
  const moves = movesIn(files);
  const shown = files.filter((file) => !summaries.has(file) && !moves.has(file));
  const hunks = diffBlobs(
    repo,
    shown.map(({ start, to }) => ({ from: idOf(start), to: idOf(to) })),
  );
  const diffs = new Map(shown.map((file, at) => [file, hunks[at] ?? '']));

  return files.flatMap((file): Piece[] => {
    const heading = (...notes: string[]) =>
      `### ${printable(file.path)} (${[statusOf(file), ...notes].join('; ')})`;
    const instead = moves.get(file) ?? summaries.get(file);
    if (instead) return [{ file, text: heading(instead), summarised: !moves.has(file) }];
    const parts = cut(diffs.get(file) ?? '');
    if (parts.length <= 1)
      return [{ file, text: [heading(), ...parts.map((part) => fence(part, 'diff'))].join('\n') }];
    return parts.map((part, at) => ({
      file,
      text: `${heading(`part ${at + 1} of ${parts.length}`)}\n${fence(part, 'diff')}`,
      part: { index: at + 1, count: parts.length },
    }));
  });
}

function statusOf({ start, to, builtOn }: Pending): string {
  if (start === to) return 'unchanged since it was read';
  if (!to) return 'removed';
  const kind = modeOf(to) === MODE.link ? 'symbolic link' : 'file';
  if (!start) return modeOf(to) === '100755' ? 'new executable file' : `new ${kind}`;
  const mode = modeOf(start) === modeOf(to) ? '' : `, mode ${modeOf(start)} to ${modeOf(to)}`;
  return `${builtOn ? 'changed since it was read' : 'changed'}${mode}`;
}

/** Files whose text would tell a reader nothing, each with what to say in its place. */
function summariesOf(repo: Repo, files: Pending[]): Map<Pending, string> {
  const summaries = new Map<Pending, string>();
  const blobsOf = ({ start, to }: Pending) => [start, to].filter(Boolean).map(idOf);
  const rest = () => files.filter((file) => !summaries.has(file));
  const lookUp = <T>(read: (repo: Repo, ids: string[]) => T[]) => {
    const ids = [...new Set(rest().flatMap(blobsOf))];
    const values = read(repo, ids);
    return new Map(ids.map((id, at) => [id, values[at]]));
  };

  for (const file of files) {
    const isSubmodule = [file.start, file.to].some((state) => modeOf(state) === MODE.submodule);
    if (isSubmodule)
      summaries.set(file, `a submodule: ${idOf(file.start) || 'none'} to ${idOf(file.to) || 'none'}`);
    else if (isLockfile(file.path)) summaries.set(file, 'a lockfile, not shown');
    else if (GENERATED.test(file.path)) summaries.set(file, 'generated, not shown');
  }
  const sizes = lookUp(objectSizes);
  for (const file of rest()) {
    const size = Math.max(...blobsOf(file).map((id) => sizes.get(id) ?? 0));
    if (size > LARGEST_SHOWN) summaries.set(file, `${size} bytes, too large to show: open it yourself`);
  }
  const blobs = lookUp(readBlobs);
  for (const file of rest()) {
    if (blobsOf(file).some((id) => isBinary(blobs.get(id)))) summaries.set(file, 'binary, not shown');
  }
  return summaries;
}

/** A file that only moved is named under both paths, and not shown twice. */
function movesIn(files: Pending[]): Map<Pending, string> {
  const removed = new Map<FileState, Pending>(
    files.flatMap((file) => (file.start && !file.to ? [[file.start, file]] : [])),
  );
  const moves = new Map<Pending, string>();
  for (const file of files) {
    const source = file.start ? undefined : removed.get(file.to);
    if (!source) continue;
    moves
      .set(file, `moved unchanged from ${printable(source.path)}`)
      .set(source, `moved to ${printable(file.path)}`);
  }
  return moves;
}

/** Cuts between lines where it can, and inside a line that is very long. */
function cut(diff: string): string[] {
  const parts: string[] = [];
  let room = 0;
  for (const [run] of diff.replaceAll('\0', '\\0').matchAll(/[^\n]{1,400}\n?|\n/gu)) {
    const size = Buffer.byteLength(run);
    if (size > room) {
      parts.push('');
      room = PIECE_BYTES;
    }
    parts[parts.length - 1] += run;
    room -= size;
  }
  return parts;
}
