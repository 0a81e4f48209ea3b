// A person's word: approvals and waivers.
import { GstackError } from '../errors.ts';
import { type Context, commandFor, filesFor, recordHeader } from '../gate/context.ts';
import { explainFinding } from '../gate/explain.ts';
import type { ReviewCheck } from '../gate/review-evidence.ts';
import { machineKey } from '../ledger/keys.ts';
import type { Dismissal, NamedFinding, Step } from '../ledger/record.ts';
import { shareRecord, type Written } from '../ledger/write.ts';
import type { Check } from '../policy/types.ts';
import { currentSprint, documentPath } from '../sprint/current.ts';
import {
  type DocumentRole,
  documentRoleOf,
  documentsFor,
  recordDocument,
  standingFailure,
} from '../sprint/documents.ts';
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
  const writer = documentRoleOf(context.policy, check);
  if (writer) return approveDocument(context, check, writer, reason);
  const steps = filesFor(context, check).map(
    ({ path, from, to }): Step => ({ path, from, to, how: 'person' }),
  );
  if (steps.length === 0) return undefined;
  const open = openFindings(context, check);
  const dismissed = overrule(context, check, open, reason);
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

async function approveDocument(
  context: Context,
  check: ReviewCheck,
  role: DocumentRole,
  reason: string | undefined,
): Promise<Approval | undefined> {
  const sprint = currentSprint(context)?.name;
  const documents = sprint ? documentsFor(context, role, sprint) : {};
  if (!sprint || !documents[role.writes]) {
    throw new GstackError('state', `This change has no ${role.writes} to approve.`, {
      fix: context.repo.command(`brief ${check.id}`),
    });
  }
  const dismissed = overrule(
    context,
    check,
    standingFailure(context, check, documents)?.findings ?? [],
    reason,
  );
  const written = await recordDocument(context, check, {
    result: 'passed',
    how: 'person',
    summary: reason ?? 'Approved.',
    ...{ sprint, wrote: role.writes, documents, findings: [], dismissed },
  });
  const files = Object.entries(documents).flatMap(([name, id]) => (id ? [documentPath(sprint, name)] : []));
  return written && { ...written, files, dismissed };
}

function overrule(context: Context, check: Check, open: NamedFinding[], reason = ''): Dismissal[] {
  if (open.length === 0 || reason) return open.map((finding) => dismissalOf(finding, reason));
  throw new GstackError(
    'usage',
    `These findings are open. Mend them, or say why they may stand.\n${open.map(explainFinding).join('\n')}`,
    { fix: `${commandFor(context, `approve ${check.id}`)} --reason 'Why they do not apply'` },
  );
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
