import {
  type CheckOf,
  type Context,
  type DocumentRole,
  digestOf,
  documentsFor,
  type Finding,
  forSharing,
  isBlocking,
  maskSecrets,
  type NamedFinding,
  type ReviewKind,
  recordDocument,
  standingFailure,
  type Written,
} from '@gstack/core';
import { dismissalsIn } from '../review/accept.ts';
import type { Answer } from '../review/answer.ts';
import { locateFindings } from '../review/locate.ts';

export interface DocumentAnswer extends Pick<Answer, 'summary' | 'findings' | 'dismissed'> {
  sprint: string;
  how: ReviewKind;
  details?: Record<string, unknown>;
}

export interface DocumentOutcome {
  passed: boolean;
  open: NamedFinding[];
  findings: Finding[];
  record?: Written;
}

/** Checks the findings against the documents in the subject, and gives the step that records the result. */
export function judgeDocument(
  context: Context,
  check: CheckOf<'role'>,
  role: DocumentRole,
  answer: DocumentAnswer,
): () => Promise<DocumentOutcome> {
  const { sprint, how, details } = answer;
  const summary = maskSecrets(answer.summary);
  const documents = documentsFor(context, role, sprint);
  const findings = locateFindings(context, answer.findings).map(({ anchor: _anchor, ...finding }) => finding);
  const named = findings.map((finding) => ({
    ...forSharing(finding),
    id: digestOf([finding.rule, finding.message]).slice(0, 8),
  }));
  // Saying nothing does not close a finding: a document has to change, or the answer has to dismiss it.
  const earlier = standingFailure(context, check, documents)?.findings ?? [];
  const dismissed = dismissalsIn(answer, earlier);
  const raised = named.filter((finding) => isBlocking(finding, check.fail));
  const open = [...new Map([...earlier, ...raised].map((finding) => [finding.id, finding])).values()].filter(
    ({ id }) => !dismissed.some((each) => each.id === id),
  );
  const passed = open.length === 0;

  return async () => {
    const record = await recordDocument(context, check, {
      ...{ how, summary, details, sprint, documents, dismissed },
      wrote: role.writes,
      result: passed ? 'passed' : 'failed',
      findings: passed ? named.filter((finding) => !raised.includes(finding)) : open,
    });
    return { passed, open, findings, record };
  };
}
