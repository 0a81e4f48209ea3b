import type { AppSpec, Progress } from '../app/types.ts';

export const CANARY_DEFAULTS = { durationMs: 10 * 60_000, intervalMs: 60_000 };

export interface CanaryTarget extends Pick<AppSpec, 'pages' | 'login' | 'state'> {
  url: string;
  progress?: Progress;
}

export interface Problem {
  kind: 'load-failure' | 'blank-page' | 'console-error' | 'not-found' | 'slow';
  message: string;
  /** The same from round to round, and from one release to the next. */
  key: string;
}

/** Plain data, so that it can be stored while the deploy runs. */
export interface CanaryBaseline {
  version: 1;
  url: string;
  takenAt: string;
  pages: { path: string; loadMs?: number; problems: Problem[] }[];
}

export interface Alert extends Omit<Problem, 'key'> {
  page: string;
  /** The round that confirmed it. */
  round: number;
}

export interface CanaryReport {
  /** Watched to the end, with no alert. */
  healthy: boolean;
  interrupted: boolean;
  url: string;
  baselineTakenAt: string | undefined;
  rounds: number;
  alerts: Alert[];
  /** Seen, but never in two rounds running. */
  transient: Alert[];
  pages: { path: string; baselineMs?: number; loadMs: (number | null)[] }[];
}

export interface WatchOptions extends CanaryTarget, Partial<typeof CANARY_DEFAULTS> {
  /** Without one, every error counts as new and load time is not judged. */
  baseline?: CanaryBaseline;
  /** Ends the watch early, with the report so far. */
  signal?: AbortSignal;
  stopOnAlert?: boolean;
  /** Called with the alerts that a round has just confirmed. */
  onAlert?: (alerts: Alert[]) => void | Promise<void>;
}
