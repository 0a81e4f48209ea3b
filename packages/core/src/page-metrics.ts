// What a benchmark measures. The policy names these in its budgets.
const TIMINGS = ['ttfb', 'fcp', 'lcp', 'cls', 'tbt', 'inp'] as const;
const SIZES = [
  'requests',
  'bytes',
  'transferBytes',
  'documentBytes',
  'scriptBytes',
  'styleBytes',
  'imageBytes',
  'fontBytes',
  'otherBytes',
] as const;
export const METRICS = [...TIMINGS, ...SIZES] as const;

export type Timing = (typeof TIMINGS)[number];
export type Metric = (typeof METRICS)[number];
export type Metrics = Partial<Record<Metric, number>>;

export function isTiming(metric: Metric): metric is Timing {
  return (TIMINGS as readonly Metric[]).includes(metric);
}

const UNITS: Record<'time' | 'size', Record<string, number>> = {
  time: { ms: 1, s: 1000 },
  size: { b: 1, kb: 1000, mb: 1e6, kib: 1024, mib: 1024 ** 2 },
};

/** `2.5s`, `300kb` or a plain number, in the metric's own unit. Undefined for anything else. */
export function parseBudget(metric: Metric, text: string | number): number | undefined {
  const [, amount, unit] = /^(\d*\.?\d+) ?([a-z]*)$/.exec(String(text).trim().toLowerCase()) ?? [];
  if (!amount) return undefined;
  if (!unit) return Number(amount);
  const units = metric === 'cls' || metric === 'requests' ? {} : UNITS[isTiming(metric) ? 'time' : 'size'];
  return Object.hasOwn(units, unit) ? Number(amount) * (units[unit] ?? 1) : undefined;
}

/** `10` or `10%`. Undefined for anything else. */
export function parsePercent(text: string | number): number | undefined {
  return /^\d+(\.\d+)? ?%?$/.test(String(text).trim()) ? Number.parseFloat(String(text)) : undefined;
}
