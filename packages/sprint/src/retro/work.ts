// The figures that come from commits and their lines.
import { isLockfile, remembered } from '@gstack/core';
import type { Commit } from '../history/commits.ts';
import type { LineCount } from '../history/diffs.ts';
import { DAY_MS } from './period.ts';
import { groupBy, percent } from './spread.ts';

/** A commit that is not a merge, with its lines. */
export interface Work {
  commit: Commit;
  counts: LineCount[];
}

/** Shares are in percent. */
export interface Totals {
  commits: number;
  added: number;
  removed: number;
  agentCommits: number;
  agentShare: number;
  fixes: number;
  fixShare: number;
  /** Lines added to test files, and their share of all added lines. */
  testLines: number;
  testShare: number;
}

export interface Person extends Totals {
  name: string;
  email: string;
  activeDays: number;
  /** The most days running with a commit, by the person's own clock. */
  streak: number;
}

export interface HotSpot {
  path: string;
  commits: number;
  fixes: number;
  lines: number;
}

const HOT_SPOTS = 10;
const FIX = /^\W*(fix(e[sd])?|(hot|bug)fix|revert)\b/i;
const TEST_FILE =
  /(^|\/)(tests?|__tests__|specs?|e2e)\/|[._-](test|spec)s?\.\w+$|(^|\/)test_[^/]*$|[a-z]Tests?\.(java|kt|cs|swift|php)$/;

export function totalsOf(work: Work[]): Totals {
  let [added, removed, testLines] = [0, 0, 0];
  for (const { counts } of work) {
    for (const count of counts) {
      added += count.added;
      removed += count.removed;
      if (TEST_FILE.test(count.path)) testLines += count.added;
    }
  }
  const agentCommits = work.filter(({ commit }) => commit.byAgent).length;
  const fixes = work.filter(({ commit }) => FIX.test(commit.subject)).length;
  return {
    ...{ commits: work.length, added, removed },
    ...{ agentCommits, agentShare: percent(agentCommits, work.length) },
    ...{ fixes, fixShare: percent(fixes, work.length) },
    ...{ testLines, testShare: percent(testLines, added) },
  };
}

/** One address is one person; .mailmap joins several. Most commits first. */
export function peopleOf(work: Work[]): Person[] {
  const groups = groupBy(work, ({ commit }) => commit.email.toLowerCase() || commit.name);
  const people = [...groups.values()].map((own): Person => {
    const { name = '', email = '' } = own[0]?.commit ?? {};
    const days = new Set(own.map(({ commit }) => commit.authored.slice(0, 10)));
    return { name, email, ...totalsOf(own), activeDays: days.size, streak: longestRun([...days]) };
  });
  return people.sort((a, b) => b.commits - a.commits || a.name.localeCompare(b.name));
}

function longestRun(dates: string[]): number {
  const days = dates.map((date) => Date.parse(date) / DAY_MS).sort((a, b) => a - b);
  let [longest, run] = [0, 0];
  for (const [at, day] of days.entries()) {
    run = days[at - 1] === day - 1 ? run + 1 : 1;
    longest = Math.max(longest, run);
  }
  return longest;
}

/** Takes the newest commit first, so that a renamed file is counted under its latest name. */
export function hotSpotsOf(work: Work[]): HotSpot[] {
  const byName = new Map<string, HotSpot>();
  const spots = new Set<HotSpot>();
  for (const { commit, counts } of work) {
    const isFix = FIX.test(commit.subject);
    const renamed: [string, HotSpot][] = [];
    for (const { path, oldPath, added, removed } of counts) {
      const spot = remembered(byName, path, () => ({ path, commits: 0, fixes: 0, lines: 0 }));
      spots.add(spot);
      spot.commits++;
      spot.fixes += Number(isFix);
      spot.lines += added + removed;
      if (oldPath) renamed.push([oldPath, spot]);
    }
    for (const [oldPath, spot] of renamed) byName.set(oldPath, spot);
  }
  return [...spots]
    .filter(({ path }) => !isLockfile(path))
    .sort((a, b) => b.commits - a.commits || b.lines - a.lines)
    .slice(0, HOT_SPOTS);
}
