// A change answers for the problems that its files have now and did not have before, wherever they were.
// So moving or reformatting old code is free, and taking away a guard is not.
import {
  addedLines,
  type Context,
  decode,
  type FileChange,
  type FileVersion,
  governingCommit,
  isRegular,
  type Repo,
  scannedFiles,
} from '@gstack/core';
import { historyHits } from './history.ts';
import { lockfileHits } from './lockfiles.ts';
import { judgeHits, type ScanResult, type ScanSettings, scanResult } from './result.ts';
import { loadRules } from './rules.ts';
import { type Scanner, scanAll, scannerFor } from './scanner.ts';
import { type Hit, NOT_SCANNED, readSources, type Source } from './source.ts';

/** Scans what the change adds, and searches `earlier` versions of files for secrets. */
export async function scanChange(
  context: Context,
  settings: ScanSettings,
  earlier: FileVersion[],
): Promise<ScanResult> {
  const { repo } = context;
  const files = scannedFiles(context, settings);
  const scan = scannerFor(await loadRules(repo, governingCommit(context)));
  const present = files.filter(({ to }) => isRegular(to));
  const now = await scanAll(
    scan,
    readSources(repo, present, ({ to }) => to),
  );
  const hits = [
    ...(await newHits(repo, scan, files, now)),
    ...(await lockfileHits(context, files)),
    ...historyHits(context, earlier),
  ];
  return scanResult(present.length, judgeHits(hits, settings), settings);
}

function keyOf({ rule, severity, identity, suppressed }: Hit): string {
  // What formatters alter does not make a problem new.
  return JSON.stringify([rule, severity, identity.replace(/[\s'"`;,()]+/g, ''), Boolean(suppressed)]);
}

async function newHits(
  repo: Repo,
  scan: Scanner,
  files: FileChange[],
  now: Map<string, Hit[]>,
): Promise<Hit[]> {
  const all = [...now.values()].flat();
  const problems = all.filter(({ rule }) => rule !== NOT_SCANNED);
  if (problems.length === 0) return all;
  const before = await scanAll(scan, formerSources(repo, files, problems));

  // Of equal hits, the old ones are those on lines that the change left alone.
  const mixed = files.filter(({ path }) => now.has(path) && before.has(path));
  const added = new Map(addedLines(repo, mixed).map((lines, at) => [mixed[at]?.path, lines]));
  const isTouched = ({ file, line = 0, lines = [] }: Hit) =>
    Number([line, ...lines].some((each) => added.get(file)?.has(each) ?? true));
  const old = [...before.values()].flat();
  const inFile = (hit: Hit) => `${hit.file}\0${keyOf(hit)}`;
  const ordered = problems.toSorted((a, b) => isTouched(a) - isTouched(b));
  const moved = without(old, ordered, inFile);
  return [
    ...without(without(ordered, old, inFile), moved, keyOf),
    ...all.filter(({ rule }) => rule === NOT_SCANNED),
  ];
}

/** Each of `others` cancels the first of `hits` that has its key. */
function without(hits: Hit[], others: Hit[], key: (hit: Hit) => string): Hit[] {
  const counts = new Map<string, number>();
  for (const name of others.map(key)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return hits.filter((hit) => {
    const left = counts.get(key(hit)) ?? 0;
    counts.set(key(hit), left - 1);
    return left <= 0;
  });
}

/** The former versions that may have held one of the problems. */
function* formerSources(repo: Repo, files: FileChange[], problems: Hit[]): Generator<Source> {
  const paths = new Set(problems.map(({ file }) => file));
  const quotes = new Set(problems.flatMap(({ quote }) => quote ?? []));
  const existed = files.filter(({ from }) => isRegular(from));
  for (const source of readSources(repo, existed, ({ from }) => from)) {
    const lines = () => decode(source.bytes ?? Buffer.alloc(0)).split('\n');
    if (!source.to || paths.has(source.path) || lines().some((line) => quotes.has(line.trim()))) yield source;
  }
}
