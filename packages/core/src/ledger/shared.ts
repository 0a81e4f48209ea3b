import { statSync } from 'node:fs';
import type { Content } from '../content/content.ts';
import type { Subject } from '../content/subject.ts';
import { diffTrees } from '../git/diff.ts';
import { idOf, MODE, modeOf, readBlobs } from '../git/objects.ts';
import type { Repo } from '../git/repo.ts';
import { once } from '../lazy.ts';
import { LEDGER_FOLDER } from '../paths.ts';
import { readCache, writeCache } from '../system/cache.ts';
import { listFolder } from '../system/files.ts';
import { type Catalog, isRecordName } from './catalog.ts';
import { Entry, readRecordFile } from './entry.ts';
import { digestsOf } from './statement.ts';
import type { Trust } from './trust.ts';

/** A way to look records up. */
export interface Records {
  /** Those about any of these blobs or content ids. */
  about(digests: string[]): Entry[];
  /** Those that the base does not have. */
  recent(): Entry[];
}

export interface SharedLedger {
  /** The records in the subject itself. */
  committed: Records;
  /** Those, and the ones in the working tree that wait to be committed. */
  withWaiting: Records;
}

interface Place {
  repo: Repo;
  subject: Subject;
  content: Content;
  baseTree: string;
  trust: Trust;
}

/** The part of the ledger that travels with the branch. */
export function sharedLedger({ repo, subject, content, baseTree, trust }: Place): SharedLedger {
  const read = new Map<string, Entry>();
  const entries = (files: { path: string; id: string }[]): Entry[] => {
    const paths = new Map(files.map(({ path, id }) => [path, id]));
    const fromGit: [string, string][] = [];
    for (const [path, id] of paths) {
      if (read.has(path)) continue;
      // Before a commit, the file on disk is what the person sees, and needs no call to git.
      const bytes = subject.kind === 'commit' ? undefined : readRecordFile(repo.path(path));
      if (bytes) read.set(path, new Entry(path, bytes, trust));
      else fromGit.push([path, id]);
    }
    const blobs = readBlobs(
      repo,
      fromGit.map(([, id]) => id),
    );
    for (const [at, [path]] of fromGit.entries()) read.set(path, new Entry(path, blobs[at], trust));
    return [...paths.keys()].flatMap((path) => read.get(path) ?? []);
  };

  const committed: Records = {
    about: (digests) => entries(digests.flatMap((digest) => content.catalog().about(digest))),
    recent: once(() => {
      const strays = new Set(
        content
          .catalog()
          .strays()
          .map(({ path }) => path),
      );
      const added = diffTrees(repo, baseTree, subject.tree, [`${LEDGER_FOLDER}/`]);
      const records = added.filter(({ path, to }) => modeOf(to) === MODE.file && !strays.has(path));
      return entries(records.map(({ path, to }) => ({ path, id: idOf(to) })));
    }),
  };

  const waiting = once(() => {
    const paths = repo.ci ? [] : waitingPaths(repo, content.catalog());
    return paths.map((path) => new Entry(path, readRecordFile(repo.path(path)), trust));
  });

  return {
    committed,
    withWaiting: {
      about(digests) {
        const wanted = new Set(digests);
        const matching = waiting().filter(
          ({ record }) => record && digestsOf(record).some((each) => wanted.has(each)),
        );
        return [...committed.about(digests), ...matching];
      },
      recent: () => [...committed.recent(), ...waiting()],
    },
  };
}

// Longer than a file system's clock can stay on one tick.
const SETTLED_MS = 2000;

/** Listing thousands of records is slow, so the answer is kept for as long as the folder's time stays the same. */
function waitingPaths(repo: Repo, catalog: Catalog): string[] {
  const folder = statSync(repo.path(LEDGER_FOLDER), { throwIfNoEntry: false });
  if (!folder) return [];
  const file = repo.cacheName('waiting');
  const key = `${catalog.tree} ${folder.ino} ${folder.ctimeMs}`;
  const [cachedKey, ...cached] = (readCache(file) ?? '').split('\n');
  if (cachedKey === key) return cached;
  const known = catalog.paths();
  const paths = recordPaths(repo).filter((path) => !known.has(path));
  if (Date.now() - folder.ctimeMs > SETTLED_MS) writeCache(file, [key, ...paths].join('\n'));
  return paths;
}

/** The shared records in the working tree. */
export function recordPaths(repo: Pick<Repo, 'path'>): string[] {
  return listFolder(repo.path(LEDGER_FOLDER))
    .filter(isRecordName)
    .map((name) => `${LEDGER_FOLDER}/${name}`);
}
