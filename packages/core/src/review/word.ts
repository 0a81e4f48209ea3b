// A person's word: approvals and waivers.
import { GstackError } from '../errors.ts';
import { type Context, commandFor, filesFor, recordHeader } from '../gate/context.ts';
import { explainFinding } from '../gate/explain.ts';
import type { ReviewCheck } from '../gate/review-evidence.ts';
import { machineKey } from '../ledger/keys.ts';
import type { Dismissal, Step } from '../ledger/record.ts';
import { shareRecord, type Written } from '../ledger/write.ts';
import type { Check } from '../policy/types.ts';
import { dismissalOf, openFindings } from './open-findings.ts';

export interface Approval extends Written {
  files: string[];
  dismissed: Dismissal[];
}

/** Signs the whole change to the check's files. Undefined when there is none. */
export async function approveChange(
  context: Context,
  check: ReviewCheck,
  reason?: string,
): Promise<Approval | undefined> {
  const steps = filesFor(context, check).map(
    ({ path, from, to }): Step => ({ path, from, to, how: 'person' }),
  );
  if (steps.length === 0) return undefined;
  const open = openFindings(context, check);
  if (open.length > 0 && !reason) {
    throw new GstackError(
      'usage',
      `These findings are open. Mend them, or say why they may stand.\n${open.map(explainFinding).join('\n')}`,
      {
        fix: `${commandFor(context, `approve ${check.id}`)} --reason 'Why they do not apply'`,
      },
    );
  }
  const dismissed = open.map((finding) => dismissalOf(finding, reason ?? ''));
  const common = { ...recordHeader(context, check), summary: reason ?? 'Approved.', findings: [], dismissed };
  const written = await shareRecord(context.repo, {
    ...common,
    type: 'review',
    result: 'passed',
    how: 'person',
    steps,
  });
  if (dismissed.length > 0) {
    context.local.add(
      { ...common, type: 'progress', result: 'partial', steps: [], parts: [] },
      await machineKey(),
    );
  }
  return { ...written, files: steps.map(({ path }) => path), dismissed };
}

export function waiveCheck(context: Context, check: Check, reason: string, expires: Date): Promise<Written> {
  return shareRecord(context.repo, {
    ...recordHeader(context, check),
    type: 'waiver',
    result: 'waived',
    content: context.content.id(check),
    reason,
    expires: expires.toISOString(),
  });
}
