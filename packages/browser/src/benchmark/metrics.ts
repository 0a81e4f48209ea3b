import { isTiming, type Metric } from '@gstack/core';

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
