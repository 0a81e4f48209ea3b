import {
  findCommit,
  isShallow,
  LEDGER_FOLDER,
  type LedgerRecord,
  LocalLedger,
  openEnvelope,
  type Policy,
  type Repo,
  resolveCommit,
} from '@gstack/core';
import { type Commit, firstParents, readCommits } from '../history/commits.ts';
import { diffCommits } from '../history/diffs.ts';
import { isRecordFile, readRecordBlobs } from '../history/records.ts';
import { type CheckFigures, checkFigures } from './checks.ts';
import { type Merged, mergesOf } from './merges.ts';
import { DAY_MS, isWithin, type Period, periodBefore } from './period.ts';
import { groupBy, type Spread, spreadOf } from './spread.ts';
import { type HotSpot, hotSpotsOf, type Person, peopleOf, type Totals, totalsOf, type Work } from './work.ts';

export interface PeriodFigures extends Totals, CheckFigures {
  since: string;
  until: string;
  /** Merge commits. They count for nobody, and have no lines. */
  merges: number;
  /** In milliseconds. */
  timeToMerge: Spread | undefined;
  people: Person[];
  hotSpots: HotSpot[];
  /** The days with a commit, by each author's own clock. */
  days: { date: string; commits: number }[];
}

export interface Retro extends PeriodFigures {
  /** The same figures for the same length of time before. */
  previous: PeriodFigures;
  notes: string[];
}

// git stops at the first commit that is too old, and one wrong clock would hide all behind it.
const LOOK_BACK_MS = 90 * DAY_MS;
const LINES = ['--numstat', '--find-renames', '--', `:(exclude)${LEDGER_FOLDER}/`];

export async function retroOf(
  repo: Repo,
  policy: Policy | undefined,
  period: Period,
  revision = 'HEAD',
): Promise<Retro> {
  const before = periodBefore(period);
  const both = { start: before.start, end: period.end };
  const tip = revision === 'HEAD' ? findCommit(repo, revision) : resolveCommit(repo, revision);
  const oldest = Math.max(0, Math.floor((before.start - LOOK_BACK_MS) / 1000));
  const commits = tip ? readCommits(repo, [`--max-age=${oldest}`, tip]) : [];
  const line = firstParents(commits, tip ?? '');
  const inBoth = (commit: Commit) => isWithin(both, commit.committedAt);

  const shallow = isShallow(repo);
  const plain = commits.filter((commit) => inBoth(commit) && commit.parents.length < 2);
  const since = line.filter(({ committedAt }) => committedAt >= before.start);
  const [diffs, brought] = await Promise.all([
    diffCommits(repo, plain, LINES),
    recordsBrought(repo, policy ? since : []),
  ]);
  // The oldest commit of a shallow clone seems to add every file.
  const work = plain.map((commit, at) => ({
    commit,
    counts: shallow && commit.parents.length === 0 ? [] : (diffs[at]?.counts ?? []),
  }));
  const local = new LocalLedger(repo, { signers: [] }).all().flatMap(({ record }) => record ?? []);
  const records = [...[...brought.values()].flat(), ...local].sort((a, b) => a.time.localeCompare(b.time));
  const merged = mergesOf(repo, policy, { commits, line, records: brought, since: before.start });

  const sources = { commits, work, records, merged, policy };
  const cutShort = shallow && commits.some(({ parents }) => parents.length === 0);
  return {
    ...figuresOf(period, sources),
    previous: figuresOf(before, sources),
    notes: cutShort ? ['This clone is shallow, so commits may be missing. Run: git fetch --unshallow'] : [],
  };
}

interface Sources {
  commits: Commit[];
  work: Work[];
  records: LedgerRecord[];
  merged: Merged[];
  policy: Policy | undefined;
}

function figuresOf(period: Period, { commits, records, merged, policy, ...all }: Sources): PeriodFigures {
  const work = all.work.filter(({ commit }) => isWithin(period, commit.committedAt));
  const days = [...groupBy(work, ({ commit }) => commit.authored.slice(0, 10))];
  const recorded = records.filter(({ time }) => isWithin(period, Date.parse(time)));
  return {
    since: new Date(period.start).toISOString(),
    until: new Date(period.end).toISOString(),
    ...totalsOf(work),
    merges: commits.filter((each) => each.parents.length > 1 && isWithin(period, each.committedAt)).length,
    timeToMerge: spreadOf(merged.filter(({ at }) => isWithin(period, at)).map(({ tookMs }) => tookMs)),
    people: peopleOf(work),
    hotSpots: hotSpotsOf(work),
    days: days
      .map(([date, own]) => ({ date, commits: own.length }))
      .sort((a, b) => a.date.localeCompare(b.date)),
    ...checkFigures(recorded, policy),
  };
}

async function recordsBrought(repo: Repo, line: Commit[]): Promise<Map<string, LedgerRecord[]>> {
  const diffs = await diffCommits(repo, line, ['--raw', '--no-renames', '--', `${LEDGER_FOLDER}/`]);
  const files = diffs.map(({ changes }) => changes.filter(isRecordFile));
  const blobs = readRecordBlobs(repo, files.flat());
  const recordsOf = (at: number) =>
    (files[at] ?? []).flatMap((file) => openEnvelope(blobs.get(file) ?? Buffer.alloc(0))?.record ?? []);
  return new Map(line.map(({ id }, at) => [id, recordsOf(at)]));
}
