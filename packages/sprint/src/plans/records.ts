import { posix } from 'node:path';
import {
  byTurn,
  currentActor,
  Entry,
  localTrust,
  type PlanRecord,
  type Repo,
  readRecordFile,
  recordPaths,
  sha256,
  shareRecord,
  type Trust,
  type Written,
} from '@gstack/core';
import { isCoveredBy, termsIn } from './terms.ts';
import type { Plan } from './types.ts';

/** No check can have this id, so these records are told from all others by their names. */
const CHECK = '_plan';

export interface PlanEvent {
  path: string;
  record: PlanRecord;
}

function isPlanRecordPath(path: string): boolean {
  return posix.basename(path).startsWith(`${CHECK}.`);
}

/** The trusted ones, oldest first. */
export function eventsIn(entries: Entry[]): PlanEvent[] {
  const events = entries.flatMap((entry) =>
    entry.record?.type === 'plan' && entry.verify().trusted
      ? [{ path: entry.path, record: entry.record }]
      : [],
  );
  return events.sort((a, b) => byTurn(a.record, b.record));
}

/** What the working tree's ledger says has happened to plans. */
export function planEvents(repo: Repo, trust: Trust): PlanEvent[] {
  return eventsIn(
    recordPaths(repo)
      .filter(isPlanRecordPath)
      .map((path) => new Entry(path, readRecordFile(repo.path(path)), trust)),
  );
}

/**
 * A plan's own events. A finish that does not cover today's promises ends the story of another plan: one of an
 * earlier milestone with the same id, or this one before it promised more.
 */
export function eventsOf(events: PlanEvent[], plan: Plan): PlanEvent[] {
  const own = events.filter(({ record }) => record.plan === plan.key);
  const otherEnd = own.findLastIndex(({ record }) => {
    const terms = record.result === 'finished' && termsIn(record);
    return terms && !isCoveredBy(plan, terms);
  });
  return own.slice(otherEnd + 1);
}

export function recordsOf(events: PlanEvent[], plan: Plan, ...results: PlanRecord['result'][]): PlanRecord[] {
  return eventsOf(events, plan)
    .map(({ record }) => record)
    .filter(({ result }) => results.includes(result));
}

type Told = Pick<PlanRecord, 'result' | 'summary'> &
  Partial<Pick<PlanRecord, 'content' | 'files' | 'details'>>;

export async function recordEvent(repo: Repo, plan: Pick<Plan, 'key'>, told: Told): Promise<Written> {
  // A clock can be wrong, so each event says that it follows the others.
  const last = planEvents(repo, await localTrust(repo)).findLast(({ record }) => record.plan === plan.key);
  const turn = (last?.record.turn ?? 0) + 1;
  const definition = sha256(plan.key);
  const common = { check: CHECK, definition, time: new Date().toISOString(), turn, actor: currentActor() };
  return shareRecord(repo, {
    ...common,
    type: 'plan',
    plan: plan.key,
    content: definition,
    files: [],
    ...told,
  });
}
