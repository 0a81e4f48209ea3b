import type { Base } from '../content/base.ts';
import type { Finding, Suppression } from '../finding.ts';
import type { Dismissal, ReviewKind } from '../ledger/record.ts';
import type { GateName } from '../policy/types.ts';

export type CheckState = 'passed' | 'failed' | 'stale' | 'missing' | 'waived' | 'skipped' | 'error';

/** What is known of one check on the subject. */
export interface Evidence {
  state: CheckState;
  reason?: string;
  /** One command that clears it. */
  fix?: string;
  metrics?: Record<string, number>;
  findings?: Finding[];
  /** Set when it rests on someone's signed word, and was not rerun: the weakest kind of review involved. */
  how?: ReviewKind;
  dismissed?: Dismissal[];
  /** The suppressions that the change adds. */
  suppressed?: Suppression[];
  /** The tracked records that it rests on. */
  records?: string[];
}

export interface CheckVerdict extends Evidence {
  id: string;
  /** It does not close the gate. */
  warn?: boolean;
  /** The checks that an `assert` or a `when` looks at. */
  reads?: string[];
}

export interface Verdict {
  gate: GateName;
  open: boolean;
  checks: CheckVerdict[];
  base?: Pick<Base, 'commit' | 'reason'>;
  /** Why nothing had to be checked. */
  note?: string;
}

export function isSatisfied({ state }: Evidence): boolean {
  return state === 'passed' || state === 'waived' || state === 'skipped';
}

/** The checks that keep a gate closed. */
export function blockers({ checks }: Pick<Verdict, 'checks'>): CheckVerdict[] {
  return checks.filter((check) => !check.warn && !isSatisfied(check));
}

/** 0 open, 1 closed, 2 could not decide. A plain failure settles the matter, whatever else went wrong. */
export function exitCodeOf(verdict: Pick<Verdict, 'checks'>): 0 | 1 | 2 {
  const blocking = blockers(verdict);
  if (blocking.length === 0) return 0;
  const undecided = blocking.some(({ state, reads }) => state === 'error' && !reads);
  return undecided && !blocking.some(({ state }) => state === 'failed') ? 2 : 1;
}
