import { plural } from '@gstack/core';
import { type Audit, STANDINGS, type Standing } from '@gstack/sprint';

export const STANDING_LABELS: Record<Standing, string> = {
  verified: 'verified',
  waived: 'with a waiver',
  'on-github': 'checked on GitHub',
  'not-required': 'no record required',
  'no-evidence': 'without evidence',
  'no-policy': 'before the policy',
};

type Counted = Pick<Audit, 'records' | 'problems'> & { changes: { standing: Standing }[] };

export function countOf({ changes }: Counted, standing: Standing): number {
  return changes.filter((change) => change.standing === standing).length;
}

export function unaskedText(count: number): string {
  return `GitHub was not asked about ${plural(count, 'commit')} without evidence. An approval there leaves no record in the ledger.`;
}

export function auditSummary(audit: Counted): string {
  const kinds = STANDINGS.filter((each) => countOf(audit, each) > 0).map(
    (each) => `${countOf(audit, each)} ${STANDING_LABELS[each]}`,
  );
  const sound = audit.records - audit.problems.filter(({ path }) => path).length;
  const commits = `${plural(audit.changes.length, 'commit')}${kinds.length > 0 ? `: ${kinds.join(', ')}` : ''}`;
  return `${commits}. ${sound} of ${plural(audit.records, 'record')} verified.`;
}
