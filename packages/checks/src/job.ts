import type { Check, Context, FileChange, Finding, Suppression } from '@gstack/core';
import type { Workspace, Workspaces } from './workspace/workspaces.ts';

export interface WebOptions {
  /** In CI, the part of the site that QA inspects, numbered from 1. */
  shard?: { index: number; count: number };
  /** QA and benchmark write their reports in a folder below this one, named after the check. */
  reportFolder?: string;
}

/** What a kind of check is given. */
export interface Job<C extends Check = Check> extends WebOptions {
  check: C;
  context: Context;
  /** A folder that holds exactly the subject. A check that only reads blobs need not ask for it. */
  workspace(): Workspace;
  /** For other content, such as the base. */
  workspaces: Workspaces;
  timeoutMs: number;
  /** Nothing may be taken over from an earlier run. */
  force: boolean;
  /** A fixer may edit the subject. When not, it must leave the working tree alone. */
  mayFix: boolean;
}

/** A kind throws a GstackError when it cannot decide. */
export interface JobResult {
  passed: boolean;
  /** Shown only on a failure. */
  output?: string;
  summary?: string;
  metrics?: Record<string, number>;
  findings?: Finding[];
  /** A scan's: the suppressions that the change adds, and the blobs that it has searched for secrets. */
  suppressed?: Suppression[];
  blobs?: string[];
  /** A fixer's: the files that it vouches for, and the edits that it made in its workspace. */
  files?: string[];
  fixed?: FileChange[];
}

export interface Kind<C extends Check = Check> {
  run(job: Job<C>): Promise<JobResult>;
}
