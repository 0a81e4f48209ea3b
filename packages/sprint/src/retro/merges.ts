import { isTrunk, type LedgerRecord, type Policy, type Repo } from '@gstack/core';
import { type Commit, readCommits } from '../history/commits.ts';

/** A branch that reached the trunk, and how long after its first commit or record. */
export interface Merged {
  at: number;
  tookMs: number;
}

interface History {
  commits: Commit[];
  /** The trunk's own line, newest first. */
  line: Commit[];
  /** The records that each commit of the line brought. */
  records: Map<string, LedgerRecord[]>;
  since: number;
}

/** A squash leaves no trace of its branch in git, so it is timed only when it brings records from one. */
export function mergesOf(repo: Repo, policy: Policy | undefined, history: History): Merged[] {
  const unclaimed = new Map(history.commits.map((commit) => [commit.id, commit]));
  const known = new Set(unclaimed.keys());
  const merged: Merged[] = [];
  for (const commit of history.line.toReversed()) {
    const brought = claim(commit, unclaimed);
    if (commit.committedAt < history.since) continue;
    const records = (history.records.get(commit.id) ?? []).filter(
      ({ branch }) => branch && policy && !isTrunk(policy, branch),
    );
    if (commit.parents.length < 2 && records.length === 0) continue;
    const reachesBack = brought.some((each) =>
      each.parents.slice(each === commit ? 1 : 0).some((id) => !known.has(id)),
    );
    const whole = reachesBack ? readCommits(repo, [commit.id, `^${commit.parents[0]}`]) : brought;
    const times = [...whole.map(({ authored }) => authored), ...records.map(({ time }) => time)];
    const start = times.reduce(
      (first, time) => Math.min(first, Date.parse(time) || first),
      commit.committedAt,
    );
    merged.push({ at: commit.committedAt, tookMs: commit.committedAt - start });
  }
  return merged;
}

/** The commit and those of its ancestors that no earlier commit of the line has brought. */
function claim(commit: Commit, unclaimed: Map<string, Commit>): Commit[] {
  const brought = [commit];
  unclaimed.delete(commit.id);
  for (const { parents } of brought) {
    for (const id of parents) {
      const parent = unclaimed.get(id);
      if (parent && unclaimed.delete(id)) brought.push(parent);
    }
  }
  return brought;
}
