import type { Finding, Suppression } from '../finding.ts';
import type { FileChange } from '../git/diff.ts';

/** How a review came about, weakest first. */
export const REVIEW_KINDS = ['self', 'independent', 'person'] as const;
export type ReviewKind = (typeof REVIEW_KINDS)[number];

export function weakest(a: ReviewKind, b: ReviewKind): ReviewKind {
  return REVIEW_KINDS.indexOf(a) <= REVIEW_KINDS.indexOf(b) ? a : b;
}

interface Common {
  check: string;
  /** The digest of the check's definition. */
  definition: string;
  /** `time`, `branch` and `actor` are for people to read. No gate relies on them. */
  time: string;
  branch?: string;
  actor: 'agent' | 'person';
  /** Counts up through records whose order matters, because clocks can be wrong. */
  turn?: number;
}

/** gstack ran a check on some content. */
export interface RunRecord extends Common {
  type: 'run';
  result: 'passed' | 'failed';
  content: string;
  durationMs: number;
  /** One line on why it failed, or on what it found. */
  summary?: string;
  metrics?: Record<string, number>;
  findings?: Finding[];
  /** For a check that is handed files: those that it has passed. */
  files?: string[];
  /** For a scan: the blobs that it has searched for secrets. */
  blobs?: string[];
  suppressed?: Suppression[];
}

export interface Step extends FileChange {
  /** The weakest kind of review that the step builds on. */
  how: ReviewKind;
  /** The reviewer was told of the file, but not shown its text. */
  summarised?: boolean;
}

/** A finding that an answer can dismiss. */
export interface NamedFinding extends Finding {
  id: string;
}

/** A finding holds while its file has these lines at least this often. */
export interface Anchor {
  text: string;
  count: number;
}

/** The same in a record. The lengths spare a search from hashing every line. */
export interface KeptAnchor {
  digest: string;
  lengths: number[];
  count: number;
}

/** A blocking finding, with what tells when it no longer applies. */
export interface OpenFinding extends NamedFinding {
  anchor?: Anchor;
  /** It applies while the change touches one of these files; with no anchor, while they all stay as they are. */
  about: Pick<FileChange, 'path' | 'to'>[];
}

export type KeptFinding = Omit<OpenFinding, 'anchor'> & { anchor?: Anchor | KeptAnchor };

export interface Dismissal {
  id: string;
  reason: string;
  finding: Finding;
}

/** Someone reviewed or approved these steps, and nothing blocks them. */
export interface ReviewRecord extends Common {
  type: 'review';
  result: 'passed';
  how: ReviewKind;
  summary: string;
  steps: Step[];
  findings: Finding[];
  dismissed: Dismissal[];
  /** The role's own fields, and what is known of an independent reviewer. */
  details?: Record<string, unknown>;
}

/** The part of a review that covers nothing yet. It stays local, and the next brief builds on it. */
export interface ProgressRecord extends Common {
  type: 'progress';
  result: 'failed' | 'partial';
  summary: string;
  /** Read in full, but blocked by a finding. */
  steps: Step[];
  /** The parts read so far of files that fill more than a page. */
  parts: (Step & { part: string })[];
  findings: KeptFinding[];
  dismissed: Dismissal[];
}

export interface WaiverRecord extends Common {
  type: 'waiver';
  result: 'waived';
  content: string;
  reason: string;
  expires: string;
}

/** A role wrote one of a sprint's documents, having read others. */
export interface DocumentRecord extends Common {
  type: 'document';
  result: 'passed' | 'failed';
  how: ReviewKind;
  summary: string;
  sprint: string;
  wrote: string;
  /** The blob of each document read or written, by name. Empty for one that did not exist. */
  documents: Record<string, string>;
  /** Of a failure, those that block. */
  findings: NamedFinding[];
  dismissed: Dismissal[];
  details?: Record<string, unknown>;
}

/** Something happened to one of the plans under `.planning/`. */
export interface PlanRecord extends Common {
  type: 'plan';
  result: 'started' | 'widened' | 'stopped' | 'verified' | 'failed' | 'finished';
  /** The plan's id, without leading zeros. */
  plan: string;
  /** Of a verification, a digest of the promises and the code. Of the rest, a digest of the id. */
  content: string;
  /** The list at the start, what was added to it, or what had been changed at the end. */
  files: string[];
  summary: string;
  details?: Record<string, unknown>;
}

export type LedgerRecord =
  PlanRecord | RunRecord | ReviewRecord | ProgressRecord | WaiverRecord | DocumentRecord;
export type RecordOf<Type extends LedgerRecord['type']> = Extract<LedgerRecord, { type: Type }>;

/** Oldest first. Records of earlier releases have no turn, and go by their time. */
export function byTurn(a: Common, b: Common): number {
  return (a.turn ?? 0) - (b.turn ?? 0) || a.time.localeCompare(b.time);
}

/** The two things that a key can be trusted for. They are the SSH signature namespaces. */
export const PURPOSE = { records: 'gstack-record', approvals: 'gstack-approval' } as const;
export type Purpose = (typeof PURPOSE)[keyof typeof PURPOSE];

/** Whatever claims to be a person's word must be signed as an approval. */
export function purposeOf(record: LedgerRecord): Purpose {
  const claims = record.type === 'review' ? [record, ...record.steps] : [record];
  const byPerson = claims.some((claim) => 'how' in claim && claim.how === 'person');
  return byPerson || record.type === 'waiver' ? PURPOSE.approvals : PURPOSE.records;
}
