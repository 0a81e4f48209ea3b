import type { Finding, Severity } from '@gstack/core';
import type { AppSpec, BaseApp, Progress } from '../app/types.ts';

export const QA_DEFAULTS = {
  failOn: 'high' as Severity,
  maxPages: 100,
  maxDepth: 10,
  timeMs: 5 * 60_000,
  workers: 3,
};

export interface QaOptions extends Partial<typeof QA_DEFAULTS> {
  app: AppSpec;
  base?: BaseApp;
  /** Paths of saved flows. */
  flows?: string[];
  /** Whether to press buttons and send forms. Unset, only on loopback. */
  act?: boolean;
  /** Links and controls whose address or name holds one of these are left alone. */
  avoid?: string[];
  /** Rules that are not reported. */
  skipRules?: string[];
  /** One of `count` parts of the site, numbered from 1. Together they cover it. */
  shard?: { index: number; count: number };
  progress?: Progress;
}

/** What a probe or a listener saw. */
export interface Observation {
  rule: string;
  severity: Severity;
  message: string;
  /** Says which sightings are one finding, across pages and builds. */
  key: string;
  selector?: string;
  fix?: string;
}

export interface QaFinding extends Finding {
  id: string;
  url: string;
  /** Every page that has it, by path. */
  pages: string[];
  steps: string[];
  /** What brought it out. */
  trigger: 'load' | 'action' | 'flow';
  /** The path that a dead link leads to. */
  target?: string;
  /** A file in the report's folder. */
  screenshot?: string;
  /** Set on findings that were looked for in the base. */
  new?: boolean;
  blocking: boolean;
}

export interface Gap {
  what: string;
  reason: string;
}

export interface QaReport {
  passed: boolean;
  url: string;
  failOn: Severity;
  readOnly: boolean;
  findings: QaFinding[];
  /** The paths of the pages that were inspected. */
  pages: string[];
  actions: number;
  flows: { name: string; passed: boolean }[];
  notReached: Gap[];
  notes: string[];
  durationMs: number;
}

export interface QaResult {
  report: QaReport;
  /** JPEG pictures, by the name that a finding gives. */
  screenshots: Map<string, Buffer>;
}
