import {
  bySeverity,
  type Check,
  type CheckState,
  type Context,
  type Evidence,
  evidenceFor,
  type Finding,
  isMechanical,
  type RunRecord,
  runEvidence,
} from '@gstack/core';
import { localRuns, type Trend, trendsOf } from '@gstack/sprint';
import type { RunOptions } from './run-one.ts';
import { runChecks } from './runner.ts';

export type Area = 'types' | 'lint' | 'tests' | 'other';

export interface CheckHealth extends Pick<Evidence, 'reason' | 'fix' | 'metrics'> {
  id: string;
  area: Area;
  state: CheckState;
  /** This machine's latest results, oldest first. */
  history: RunRecord['result'][];
}

export interface Health {
  /** `unknown`: a check has no result on this content. `untested`: all pass, but none runs tests. */
  status: 'healthy' | 'failing' | 'unknown' | 'untested';
  checks: CheckHealth[];
  /** Worst first. */
  findings: (Finding & { check: string })[];
  trends: Trend[];
}

const HISTORY = 10;
const AREAS: [Area, RegExp][] = [
  ['types', /\b(types?|type-?check|tsc|mypy|pyright)\b/i],
  ['lint', /\b(lint|eslint|biome|oxlint|ruff|flake8|pylint|clippy|vet|golangci)\b/i],
  ['tests', /\b(tests?|unit|e2e|integration|r?spec|jest|vitest|mocha|pytest|unittest|coverage)\b/i],
];

/** There is no score, since an average could hide a failure. A waiver opens a gate, and changes nothing here. */
export async function healthOf(start: Context, options: RunOptions & { run: boolean }): Promise<Health> {
  const { checks: all } = start.policy;
  // Fixers edit files, and a browser takes minutes; of those, only results that are fresh already are shown.
  const quick = all.filter(({ kind }) => ['run', 'script', 'scan'].includes(kind));
  const context = options.run ? await runChecks(start, quick, options) : start;
  const runs = await localRuns(context.repo);

  const results = all.flatMap((check) => {
    const evidence = isMechanical(check)
      ? (context.outcomes.get(check.id) ?? runEvidence(context, check))
      : evidenceFor(context, check);
    const hasResult = evidence.state === 'failed' || (evidence.state === 'passed' && evidence.metrics);
    return quick.includes(check) || hasResult ? [{ check, evidence }] : [];
  });
  const checks = results.map(({ check, evidence }) => lineOf(check, evidence, runs));
  const findings = results.flatMap(({ check, evidence }) =>
    (evidence.findings ?? []).map((finding) => ({ ...finding, check: check.id })),
  );
  return {
    status: statusOf(checks),
    checks,
    findings: findings.sort(bySeverity),
    trends: trendsOf(runs, ['tests', 'coverage', 'findings']).map((trend) => ({
      ...trend,
      points: trend.points.slice(-HISTORY),
    })),
  };
}

function lineOf(check: Check, { state, reason, fix, metrics }: Evidence, runs: RunRecord[]): CheckHealth {
  const history = runs
    .filter((run) => run.check === check.id)
    .slice(-HISTORY)
    .map(({ result }) => result);
  const line = { id: check.id, area: areaOf(check, metrics), state, reason, fix, metrics, history };
  // A test command may exit 0 whatever its report says.
  const hidden = state === 'passed' && metrics?.testsFailed;
  return hidden ? { ...line, state: 'failed', reason: `its report lists ${hidden} failed` } : line;
}

function areaOf(check: Check, metrics: Evidence['metrics']): Area {
  if (metrics?.tests !== undefined || metrics?.coverage !== undefined) return 'tests';
  if (check.kind !== 'run' && check.kind !== 'script') return 'other';
  const named = (text: string) => AREAS.find(([, words]) => words.test(text.replaceAll('_', '-')))?.[0];
  return (
    named(check.id) ??
    named(check.kind === 'run' ? check.run.replace(/\btest\s+[-!"$]/g, '') : check.script) ??
    'other'
  );
}

function statusOf(checks: CheckHealth[]): Health['status'] {
  if (checks.some(({ state }) => state === 'failed')) return 'failing';
  if (checks.some(({ state }) => state !== 'passed')) return 'unknown';
  return checks.some(({ area, metrics }) => area === 'tests' && metrics?.tests !== 0)
    ? 'healthy'
    : 'untested';
}
