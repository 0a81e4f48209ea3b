import type { Finding, Metric, Metrics } from '@gstack/core';
import type { AppSpec, BaseApp, Progress } from '../app/types.ts';
import type { Thresholds } from './metrics.ts';
import type { Interval } from './statistics.ts';

export interface BenchmarkOptions {
  app: AppSpec;
  base?: BaseApp;
  /** The base may be from before there was an app. If it cannot be served, only the budgets are judged. */
  baseMayLackApp?: boolean;
  /** What `--save` kept. With no base, bytes and requests are compared with the last of them. */
  saved?: SavedRun[];
  /** The path of a flow whose interactions give INP. */
  flow?: string;
  budgets?: Metrics;
  thresholds?: Partial<Thresholds>;
  /** How long to go on sampling a page that is still undecided. */
  timeMs?: number;
  progress?: Progress;
}

/** Bytes by path, without content hashes. */
export type Resources = Record<string, number>;

export interface Sample {
  metrics: Metrics;
  resources: Resources;
  /** The app's own scripts and style sheets that did not load. */
  missing: string[];
}

export interface Spread {
  median: number;
  interval: Interval;
  samples: number[];
}

export interface MetricResult {
  metric: Metric;
  head: Spread;
  base?: Spread;
  /** Head less base. */
  change?: { estimate: number; interval: Interval; allowed: number };
  budget?: number;
  verdict: 'ok' | 'regressed' | 'over budget' | 'likely slower' | 'undecided';
}

export interface PageResult {
  /** A page's path, or `flow NAME`. */
  name: string;
  samples: number;
  results: MetricResult[];
  resources: Resources;
  grew: { resource: string; before: number; after: number }[];
}

export interface BenchmarkReport {
  passed: boolean;
  /** Nothing has failed, but a timing is likely slower: neither a pass nor a failure. */
  inconclusive: boolean;
  url: string;
  comparedWith: 'base' | 'saved' | 'nothing';
  findings: Finding[];
  /** The worst page's median, for each metric. */
  metrics: Metrics;
  pages: PageResult[];
  notes: string[];
  durationMs: number;
}

export interface SavedRun {
  savedAt: string;
  commit?: string;
  pages: { name: string; metrics: Metrics; resources: Resources }[];
}
