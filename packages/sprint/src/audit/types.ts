import type { CheckState, Dismissal, Finding, LedgerRecord, ReviewKind } from '@gstack/core';

/**
 * - `verified`: signed records meet all that the merge gate asked of people and roles.
 * - `waived`: the same, with at least one waiver.
 * - `on-github`: a record is lacking, and GitHub says that the pull request was approved or passed its check.
 * - `not-required`: it asked for no record. Commands are rerun by CI, and leave none.
 * - `no-evidence`: a record that it asked for is not in the ledger, or does not count.
 * - `no-policy`: the trunk had no policy yet.
 */
export const STANDINGS = [
  'verified',
  'waived',
  'on-github',
  'not-required',
  'no-evidence',
  'no-policy',
] as const;
export type Standing = (typeof STANDINGS)[number];

/** What GitHub says of the pull request that brought a commit, as it stood at the merge. */
export interface Testimony {
  number: number;
  url: string;
  author: string;
  branch: string;
  approvers: string[];
  /** Its gstack check had passed. */
  checked: boolean;
}

/** Undefined when no pull request brought the commit, and `unasked` when that could not be found out. */
export type Witness = (commit: string) => Promise<Testimony | 'unasked' | undefined>;

export interface AuditOptions {
  /** Asked about each commit that the ledger has no evidence for. */
  witness?: Witness;
  onProgress?: (done: number, total: number) => void;
}

export interface AuditedCheck {
  id: string;
  /** `rerun`: CI decides it afresh, so the ledger has nothing to show. */
  state: CheckState | 'rerun';
  reason?: string;
  how?: ReviewKind;
  warn?: boolean;
  records?: string[];
}

export interface AuditedRecord {
  path: string;
  check?: string;
  type?: LedgerRecord['type'];
  time?: string;
  actor?: string;
  how?: ReviewKind;
  /** Whom the signers of the time list for its key. */
  signer?: string;
  /** Why it does not count. */
  problem?: string;
  /** A review's summary, or a waiver's reason. */
  summary?: string;
  expires?: string;
  findings?: Finding[];
  dismissed?: Dismissal[];
  details?: Record<string, unknown>;
  /** A later commit of the range removed it. It was read from history. */
  pruned: boolean;
}

/** One commit on the trunk's own line, with all that it merged. */
export interface AuditedChange {
  commit: string;
  subject: string;
  author: { name: string; email: string };
  byAgent: boolean;
  time: string;
  files: number;
  standing: Standing;
  checks: AuditedCheck[];
  pullRequest?: Testimony;
  /** The records that came with it, and any other that a check rests on. */
  records: AuditedRecord[];
  /** The sprint documents that it added or changed, by blob id. */
  documents: { path: string; blob: string }[];
}

export interface Audit {
  range: string;
  /** Every record counts, and no change lacks evidence. */
  valid: boolean;
  /** How many records the range brought. */
  records: number;
  /** How many of the commits without evidence GitHub was not asked about. */
  unasked: number;
  problems: { commit: string; path?: string; problem: string }[];
  /** Newest first. */
  changes: AuditedChange[];
}
