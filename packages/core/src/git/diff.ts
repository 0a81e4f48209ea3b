import { type FileState, idOf, isRegular, MODE, stateOf } from './objects.ts';
import { recall } from './recall.ts';
import type { Repo } from './repo.ts';

/** One file going from one state to another. A rename is a removal and an addition. */
export interface FileChange {
  path: string;
  from: FileState;
  to: FileState;
}

export interface CountedChange extends FileChange {
  /** Lines added plus lines removed. Undefined for a binary file. */
  lines: number | undefined;
}

const PLAIN = ['diff-tree', '-r', '--no-renames', '--ignore-submodules=none'];

/** Reads the `--raw -z` entries at the start of the fields. */
export function parseRawDiff(fields: string[]): FileChange[] {
  const changes: FileChange[] = [];
  for (let at = 0; fields[at]?.startsWith(':'); at += 2) {
    const [fromMode = '', toMode = '', fromId = '', toId = ''] = (fields[at] ?? '').slice(1).split(' ');
    changes.push({ path: fields[at + 1] ?? '', from: stateOf(fromMode, fromId), to: stateOf(toMode, toId) });
  }
  return changes;
}

export function diffTrees(repo: Repo, from: string, to: string, pathspecs: string[] = []): FileChange[] {
  const args = [...PLAIN, '-z', '--raw', from, to, '--', ...pathspecs];
  return recall(repo, { objects: [from, to], asked: args }, () => parseRawDiff(repo.store().fields(args)));
}

export function diffTreesCounted(repo: Repo, from: string, to: string, pathspecs: string[]): CountedChange[] {
  // Counting a huge file's lines takes seconds and hundreds of megabytes. Past this size it counts as binary.
  const args = ['-c', 'core.bigFileThreshold=8m', ...PLAIN, '-z', '--raw', '--numstat'];
  const fields = repo.store().fields([...args, from, to, '--', ...pathspecs]);
  const changes = parseRawDiff(fields);
  return changes.map((change, at) => {
    const [added, removed] = (fields[2 * changes.length + at] ?? '-').split('\t');
    return { ...change, lines: added === '-' ? undefined : Number(added) + Number(removed) };
  });
}

/**
 * The unified hunks between pairs of blob ids ('' for none), in one call. The blobs are compared under
 * made-up names and as text, so that no attribute or diff driver in the repository can hide a change.
 */
export function diffBlobs(repo: Repo, pairs: { from: string; to: string }[], contextLines = 3): string[] {
  if (pairs.length === 0) return [];
  const listings = (['from', 'to'] as const).map((side) => {
    const entries = pairs.flatMap((pair, at) =>
      pair[side] ? [`${MODE.file} blob ${pair[side]}\t${at}\n`] : [],
    );
    return `${entries.join('')}\n`;
  });
  const trees = repo.store().lines(['mktree', '--batch'], { input: listings.join('') });
  const patch = repo.store().text([...PLAIN, '--patch', '--text', `--unified=${contextLines}`, ...trees]);
  const hunks = pairs.map(() => '');
  for (const section of `\n${patch}`.split('\ndiff --git a/').slice(1)) {
    const start = section.indexOf('\n@@ ');
    if (start >= 0) hunks[Number.parseInt(section, 10)] = section.slice(start + 1);
  }
  return hunks;
}

/** The numbers of the lines that each change adds or alters. */
export function addedLines(repo: Repo, changes: FileChange[]): Set<number>[] {
  const blobOf = (state: FileState) => (isRegular(state) ? idOf(state) : '');
  const pairs = changes.map(({ from, to }) => ({ from: blobOf(from), to: blobOf(to) }));
  return diffBlobs(repo, pairs, 0).map((hunks) => {
    const lines = new Set<number>();
    for (const [, start, count = 1] of hunks.matchAll(/(?:^|\n)@@ -\S+ \+(\d+)(?:,(\d+))? @@/g))
      for (let at = 0; at < Number(count); at++) lines.add(Number(start) + at);
    return lines;
  });
}
