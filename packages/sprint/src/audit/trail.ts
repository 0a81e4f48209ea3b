// A range of the trunk's history, read in a few calls to git.
import {
  Content,
  type CountedChange,
  digestsOf,
  type Envelope,
  emptyTree,
  type FileChange,
  isContent,
  LEDGER_FOLDER,
  listTree,
  openEnvelope,
  type Repo,
  remembered,
  stateOf,
} from '@gstack/core';
import type { Commit } from '../history/commits.ts';
import type { CommitDiff } from '../history/diffs.ts';
import { isRecordFile, readRecordBlobs } from '../history/records.ts';
import { readRange } from './range.ts';

export interface Stored {
  path: string;
  /** Undefined for a file that is named as a record, and is not one. */
  envelope: Envelope | undefined;
  /** The place in the trail of the commit that brought it; -1 when it was there before. */
  at: number;
}

export interface Arrival {
  commit: Commit;
  /** Its place in the trail. */
  at: number;
  /** All that differs from its first parent. */
  changes: FileChange[];
  /** The same, less records and sprint documents. */
  files: CountedChange[];
  records: Stored[];
}

const NEIGHBOURS = 30;

export class Trail {
  /** Oldest first. */
  readonly arrivals: Arrival[];
  /** The records that some commit of the range removed. */
  readonly pruned = new Set<string>();
  /** An empty tree, for every commit whose own need not be listed. */
  readonly noContent: Content;
  private readonly byDigest = new Map<string, Stored[]>();
  private readonly reviews = new Map<string, Stored[]>();
  private readonly byFile = new Map<string, { at: number; change: FileChange }[]>();

  constructor(repo: Repo, arrivals: Arrival[], earlier: Stored[]) {
    this.noContent = new Content(repo, emptyTree(repo));
    this.arrivals = arrivals;
    for (const stored of [...earlier, ...arrivals.flatMap(({ records }) => records)]) {
      const record = stored.envelope?.record;
      for (const digest of record ? digestsOf(record) : [])
        remembered(this.byDigest, digest, () => []).push(stored);
      for (const { path } of record?.type === 'review' ? record.steps : [])
        remembered(this.reviews, path, () => []).push(stored);
    }
    for (const { at, files, changes } of arrivals) {
      for (const change of files) remembered(this.byFile, change.path, () => []).push({ at, change });
      for (const { path, to } of changes) if (!to && path.startsWith(LEDGER_FOLDER)) this.pruned.add(path);
    }
  }

  about(digests: string[]): Stored[] {
    return [...new Set(digests.flatMap((digest) => this.byDigest.get(digest) ?? []))];
  }

  /** The commits that may have come from the same branch. */
  around(at: number): Arrival[] {
    return this.arrivals.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1);
  }

  /** Its own records, and the reviews of its files that the commits around it brought. */
  recordsNear({ at, files, records }: Arrival): Stored[] {
    const reviews = files.flatMap(({ path }) => this.reviews.get(path) ?? []);
    return [...new Set([...records, ...reviews.filter((stored) => Math.abs(stored.at - at) <= NEIGHBOURS)])];
  }

  /** The branch that its records name; with none, the one that the records on both sides of it name. */
  branchOf(arrival: Arrival): string | undefined {
    const named = ({ records }: Arrival) => records.at(-1)?.envelope?.record.branch;
    const near = this.around(arrival.at).filter(named);
    const [before, after] = [
      near.findLast(({ at }) => at <= arrival.at),
      near.find(({ at }) => at >= arrival.at),
    ];
    return before && after && named(before) === named(after) ? named(before) : undefined;
  }

  /** Every change to a file, oldest first. */
  historyOf(path: string): { at: number; change: FileChange }[] {
    return this.byFile.get(path) ?? [];
  }
}

export async function readTrail(repo: Repo, range: string): Promise<Trail> {
  const { commits, diffs } = await readRange(repo, range);
  const start = commits[0]?.parents[0];
  const held = start ? listTree(repo, start, { paths: [LEDGER_FOLDER] }) : [];
  const earlier = held
    .map(({ path, mode, id }) => ({ path, from: '', to: stateOf(mode, id) }))
    .filter(isRecordFile);
  const blobs = readRecordBlobs(repo, [
    ...earlier,
    ...diffs.flatMap(({ changes }) => changes.filter(isRecordFile)),
  ]);
  const store = (file: FileChange, at: number): Stored => {
    const bytes = blobs.get(file);
    return { path: file.path, envelope: bytes && openEnvelope(bytes), at };
  };

  const arrivals = commits.map((commit, at): Arrival => {
    const diff = diffs[at] ?? { changes: [], counts: [] };
    const records = diff.changes.filter(isRecordFile).map((file) => store(file, at));
    return { commit, at, changes: diff.changes, files: contentOf(diff, records), records };
  });
  return new Trail(
    repo,
    arrivals,
    earlier.map((file) => store(file, -1)),
  );
}

/** What lies in the ledger's folder and is not a record is content, as it is at a gate. */
function contentOf({ changes, counts }: CommitDiff, records: Stored[]): CountedChange[] {
  const wellFormed = new Set(records.filter(({ envelope }) => envelope).map(({ path }) => path));
  return changes.flatMap((change, at) => {
    const isRecord = change.to ? wellFormed.has(change.path) : change.path.startsWith(`${LEDGER_FOLDER}/`);
    if (isRecord || !isContent(change)) return [];
    const count = counts[at];
    return [{ ...change, lines: !count || count.binary ? undefined : count.added + count.removed }];
  });
}
