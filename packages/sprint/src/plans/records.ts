import { posix } from 'node:path';
import {
  currentActor,
  Entry,
  type PlanRecord,
  type Repo,
  readRecordFile,
  recordPaths,
  sha256,
  shareRecord,
  type Trust,
  type Written,
} from '@gstack/core';
import type { Plan } from './types.ts';

/** No check can have this id, so these records are told from all others by their names. */
const CHECK = '_plan';

export interface PlanEvent {
  path: string;
  record: PlanRecord;
}

export function isPlanRecordPath(path: string): boolean {
  return posix.basename(path).startsWith(`${CHECK}.`);
}

/** The trusted ones, oldest first. */
export function eventsIn(entries: Entry[]): PlanEvent[] {
  const events = entries.flatMap((entry) =>
    entry.record?.type === 'plan' && entry.verify().trusted
      ? [{ path: entry.path, record: entry.record }]
      : [],
  );
  return events.sort((a, b) => (a.record.time < b.record.time ? -1 : 1));
}

/** What the working tree's ledger says has happened to plans. */
export function planEvents(repo: Repo, trust: Trust): PlanEvent[] {
  return eventsIn(
    recordPaths(repo)
      .filter(isPlanRecordPath)
      .map((path) => new Entry(path, readRecordFile(repo.path(path)), trust)),
  );
}

export function recordsOf(
  events: PlanEvent[],
  plan: Pick<Plan, 'key'>,
  result: PlanRecord['result'],
): PlanRecord[] {
  return events
    .map(({ record }) => record)
    .filter((record) => record.plan === plan.key && record.result === result);
}

type Told = Pick<PlanRecord, 'result' | 'summary'> &
  Partial<Pick<PlanRecord, 'content' | 'files' | 'details'>>;

export function recordEvent(repo: Repo, plan: Pick<Plan, 'key'>, told: Told): Promise<Written> {
  const definition = sha256(plan.key);
  const common = { check: CHECK, definition, time: new Date().toISOString(), actor: currentActor() };
  return shareRecord(repo, {
    ...common,
    type: 'plan',
    plan: plan.key,
    content: definition,
    files: [],
    ...told,
  });
}
