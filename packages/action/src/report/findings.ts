import {
  blockers,
  bySeverity,
  type CheckVerdict,
  DEFAULT_THRESHOLD,
  type Finding,
  isBlocking,
  type Policy,
} from '@gstack/core';
import type { Ruling } from '../ci/judge.ts';

/** A finding with what the browser checks add to one. */
export interface Shown extends Finding {
  check: string;
  /** It is a reason why the gate is closed. */
  blocks: boolean;
  screenshot?: string;
  blocking?: boolean;
}

/** The findings of every check, those that block first. */
export function shownFindings({ verdict, hearing }: Ruling): Shown[] {
  const closing = new Set(blockers(verdict));
  return verdict.checks
    .flatMap((line) => findingsOf(line, closing.has(line), hearing.context.policy))
    .sort((a, b) => Number(b.blocks) - Number(a.blocks) || bySeverity(a, b));
}

function findingsOf({ id, findings = [] }: CheckVerdict, closes: boolean, policy: Policy): Shown[] {
  const check = policy.checks.find((each) => each.id === id);
  const threshold = { ...DEFAULT_THRESHOLD, ...(check && 'fail' in check && check.fail) };
  return findings.map((finding: Finding & Pick<Shown, 'blocking'>) => ({
    ...finding,
    check: id,
    blocks: closes && (finding.blocking ?? isBlocking(finding, threshold)),
  }));
}

/** Dismissed findings and new suppressions: what someone has chosen to let stand. */
export function setAside({ verdict }: Ruling): { how: string; finding: Finding; reason: string }[] {
  return verdict.checks.flatMap(({ dismissed = [], suppressed = [] }) => [
    ...dismissed.map(({ finding, reason }) => ({ how: 'Dismissed', finding, reason })),
    ...suppressed.map(({ finding, reason }) => ({ how: 'Suppressed', finding, reason })),
  ]);
}
