export const TIMINGS = ['ttfb', 'fcp', 'lcp', 'cls', 'tbt', 'inp'] as const;
export const SIZES = [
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

export const LABELS: Record<Metric, string> = {
  ttfb: 'TTFB',
  fcp: 'FCP',
  lcp: 'LCP',
  cls: 'CLS',
  tbt: 'Blocking time',
  inp: 'INP',
  requests: 'Requests',
  bytes: 'All bytes',
  transferBytes: 'Bytes sent',
  documentBytes: 'HTML',
  scriptBytes: 'Scripts',
  styleBytes: 'Styles',
  imageBytes: 'Images',
  fontBytes: 'Fonts',
  otherBytes: 'Other',
};

/** How much may be added, in percent of the base. */
export const DEFAULT_THRESHOLDS = { bytes: 10, requests: 20, timing: 10 };
export type Thresholds = typeof DEFAULT_THRESHOLDS;

export function isTiming(metric: Metric): metric is Timing {
  return (TIMINGS as readonly Metric[]).includes(metric);
}

/** The largest increase that does not matter. On a small page any change is a large share, hence the floors. */
export function allowance(metric: Metric, base: number, thresholds: Thresholds): number {
  const share = (percent: number, floor: number) => Math.max(floor, (base * percent) / 100);
  if (metric === 'cls') return share(thresholds.timing, 0.05);
  if (isTiming(metric)) return share(thresholds.timing, 50);
  const [percent, floor] =
    metric === 'requests'
      ? [thresholds.requests, 2]
      : [thresholds.bytes, metric === 'bytes' || metric === 'transferBytes' ? 500 : 5000];
  return percent === 0 ? 0 : share(percent, floor);
}

export function formatMetric(metric: Metric, value: number): string {
  if (metric === 'cls') return value.toFixed(3);
  if (metric === 'requests') return String(value);
  if (isTiming(metric)) return `${Math.round(value)} ms`;
  const size = Math.abs(value);
  if (size < 1000) return `${Math.round(value)} B`;
  return size < 1e6 ? `${(value / 1000).toFixed(1)} kB` : `${(value / 1e6).toFixed(2)} MB`;
}

export function formatChange(metric: Metric, value: number): string {
  const text = formatMetric(metric, Math.abs(value));
  if (Number.parseFloat(text) === 0) return text;
  return `${value < 0 ? '-' : '+'}${text}`;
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
