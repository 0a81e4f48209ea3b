// The figures that come from the ledger.
import {
  GATES,
  type GateName,
  type LedgerRecord,
  type Policy,
  type RunRecord,
  requirementsOf,
} from '@gstack/core';
import { groupBy, spreadOf } from './spread.ts';

export interface Caught {
  /** The first gate that asks for the check. Undefined when none does. */
  gate: GateName | undefined;
  check: string;
  /** How many different contents it refused. */
  failures: number;
  findings: number;
  latest: string | undefined;
}

export interface Trend {
  check: string;
  metric: string;
  /** Oldest first. */
  points: { time: string; value: number }[];
}

export interface CheckFigures {
  caught: Caught[];
  waivers: { check: string; time: string; reason: string; expires: string }[];
  slowest: { check: string; runs: number; medianMs: number; totalMs: number }[];
  trends: Trend[];
}

const SLOWEST = 5;

/** Takes records oldest first. */
export function checkFigures(records: LedgerRecord[], policy: Policy | undefined): CheckFigures {
  const runs = records.filter((record) => record.type === 'run');
  const waivers = records.filter((record) => record.type === 'waiver');
  return {
    caught: caughtIn(records, policy),
    waivers: waivers.map(({ check, time, reason, expires }) => ({ check, time, reason, expires })),
    slowest: slowestOf(runs),
    trends: trendsOf(runs, ['tests', 'coverage']),
  };
}

export function trendsOf(runs: RunRecord[], metrics: string[]): Trend[] {
  return [...groupBy(runs, ({ check }) => check)].flatMap(([check, own]) =>
    metrics.flatMap((metric) => {
      const points = own.flatMap(({ time, metrics: values }) => {
        const value = values?.[metric];
        return typeof value === 'number' ? [{ time, value }] : [];
      });
      return points.length > 0 ? [{ check, metric, points }] : [];
    }),
  );
}

function caughtIn(records: LedgerRecord[], policy: Policy | undefined): Caught[] {
  const failed = records.filter(({ result }) => result === 'failed');
  const caught = [...groupBy(failed, ({ check }) => check)].map(([check, all]): Caught => {
    // Trying the same broken content again catches nothing new.
    const own = [
      ...new Map(all.map((each) => [each.type === 'run' ? each.content : each.time, each])).values(),
    ];
    const findings = own.flatMap((each) => ('findings' in each && each.findings) || []);
    const last = own.at(-1);
    const latest = findings.at(-1)?.message ?? (last && 'summary' in last ? last.summary : undefined);
    return { gate: gateOf(check, policy), check, failures: own.length, findings: findings.length, latest };
  });
  return caught.sort((a, b) => b.failures - a.failures);
}

function gateOf(check: string, policy: Policy | undefined): GateName | undefined {
  const asks = (gate: GateName) =>
    policy && requirementsOf(policy, gate).some((entry) => 'check' in entry && entry.check === check);
  return GATES.find(asks);
}

function slowestOf(runs: RunRecord[]): CheckFigures['slowest'] {
  const all = [...groupBy(runs, ({ check }) => check)].map(([check, own]) => {
    const times = own.map(({ durationMs }) => durationMs);
    const totalMs = times.reduce((sum, ms) => sum + ms, 0);
    return { check, runs: own.length, medianMs: spreadOf(times)?.median ?? 0, totalMs };
  });
  return all.sort((a, b) => b.medianMs - a.medianMs).slice(0, SLOWEST);
}
