import { type Finding, isTiming, listSome, METRICS, type Metric } from '@gstack/core';
import { allowance, DEFAULT_THRESHOLDS, formatChange, formatMetric, LABELS } from './metrics.ts';
import { type Call, callBudget, callDifference, centreOf, median } from './statistics.ts';
import type { BenchmarkOptions, MetricResult, PageResult, Resources, Sample, Spread } from './types.ts';

export interface Samples {
  head: Sample[];
  /** Taken in turn with the head's, pair by pair; or one saved sample, which has sizes only. */
  base: Sample[];
}

type Limits = Pick<BenchmarkOptions, 'budgets' | 'thresholds'>;

export function judgeMetrics(
  samples: Samples,
  limits: Limits,
  { isLast }: { isLast: boolean },
): MetricResult[] {
  return METRICS.flatMap((metric) => {
    const [head = [], base = []] = [samples.head, samples.base].map((side) =>
      side.flatMap(({ metrics }) => metrics[metric] ?? []),
    );
    return head.length > 0 ? [judgeMetric(metric, { head, base }, limits, isLast)] : [];
  });
}

function judgeMetric(
  metric: Metric,
  { head, base }: { head: number[]; base: number[] },
  { budgets, thresholds }: Limits,
  isLast: boolean,
): MetricResult {
  const budget = budgets?.[metric];
  const result: MetricResult = { metric, head: spreadOf(head), budget, verdict: 'ok' };
  const exactly = (value: number, limit: number): Call => (value > limit ? 'over' : 'within');
  let [onChange, onBudget]: Call[] = ['within', 'within'];

  if (base.length > 0) {
    const allowed = allowance(metric, median(base), { ...DEFAULT_THRESHOLDS, ...thresholds });
    const differences = isTiming(metric)
      ? head.map((value, at) => value - (base[at] ?? value))
      : [median(head) - median(base)];
    result.base = spreadOf(base);
    result.change = { ...centreOf(differences), allowed };
    onChange = isTiming(metric)
      ? callDifference(differences, allowed, isLast)
      : exactly(result.change.estimate, allowed);
  }
  if (budget !== undefined)
    onBudget = isTiming(metric) ? callBudget(head, budget, isLast) : exactly(median(head), budget);

  if (onChange === 'over') return { ...result, verdict: 'regressed' };
  if (onBudget === 'over') return { ...result, verdict: 'over budget' };
  if (onChange === 'likely') return { ...result, verdict: 'likely slower' };
  return onChange === 'open' || onBudget === 'open' ? { ...result, verdict: 'undecided' } : result;
}

function spreadOf(values: number[]): Spread {
  const samples = values.map((value) => Number(value.toFixed(4)));
  return { median: median(samples), interval: centreOf(samples).interval, samples };
}

/** Each resource at its median size. One that few visits load counts as not loaded. */
export function typicalResources(samples: Sample[]): Resources {
  const names = new Set(samples.flatMap(({ resources }) => Object.keys(resources)));
  return Object.fromEntries(
    [...names].map((name) => [name, median(samples.map(({ resources }) => resources[name] ?? 0))]),
  );
}

export function growthOf({ head, base }: Samples): PageResult['grew'] {
  if (base.length === 0) return [];
  const before = typicalResources(base);
  return Object.entries(typicalResources(head))
    .map(([resource, after]) => ({ resource, before: before[resource] ?? 0, after }))
    .filter((each) => each.after > each.before)
    .sort((a, b) => b.after - b.before - (a.after - a.before))
    .slice(0, 20);
}

export function describeGrowth({ resource, before, after }: PageResult['grew'][number]): string {
  return `${resource} ${formatChange('bytes', after - before)}${before === 0 ? ' (new)' : ''}`;
}

export function findingsOf({ name, results, grew }: PageResult, url: string): Finding[] {
  return results.flatMap(({ metric, head, base, change, budget, verdict }): Finding[] => {
    const show = (value: number) => formatMetric(metric, value);
    const subject = `${LABELS[metric]} of ${name}`;
    if (verdict === 'over budget' && budget !== undefined) {
      const message = `${subject}: ${show(head.median)} is over the budget of ${show(budget)}.`;
      return [{ rule: `budget/${metric}`, severity: 'high', message, url }];
    }
    if (verdict !== 'regressed' || !base || !change) return [];
    const limit = `${formatChange(metric, change.estimate)}; ${formatChange(metric, change.allowed)} is allowed`;
    const message = `${subject}: ${show(base.median)} to ${show(head.median)} (${limit}).`;
    const fix = grew.length > 0 ? `See what grew: ${listSome(grew.map(describeGrowth))}` : undefined;
    return [{ rule: `regression/${metric}`, severity: 'high', message, url, fix }];
  });
}

export function isUnsure({ verdict }: MetricResult): boolean {
  return verdict === 'undecided' || verdict === 'likely slower';
}

/** What the samples leave open, if they did not settle every timing. */
export function doubtsOf({ name, results, samples }: PageResult): string[] {
  const doubts = results.filter(isUnsure).flatMap(({ metric, change, verdict }) => {
    const range = change?.interval.map((end) => formatChange(metric, end)).join(' to ');
    return range ? `${LABELS[metric]} is ${verdict} (${range})` : [];
  });
  return doubts.length > 0 ? [`After ${samples} samples of ${name}, ${doubts.join(', ')}.`] : [];
}
