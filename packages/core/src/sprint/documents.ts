import { digestOf } from '../digest.ts';
import { type Context, recordHeader } from '../gate/context.ts';
import { machineKey } from '../ledger/keys.ts';
import type { DocumentRecord } from '../ledger/record.ts';
import { shareRecord, stageFiles, type Written } from '../ledger/write.ts';
import type { RoleHeader } from '../policy/role-header.ts';
import type { Check, Policy } from '../policy/types.ts';
import { documentId, documentPath, nextTurn } from './current.ts';

export type DocumentRole = RoleHeader & { writes: string };
/** Blob ids by document. One that is absent has the empty string, so that its arrival is a change too. */
export type Documents = Record<string, string>;

/** In a role's `reads`: what other roles' reviews of this change have found. */
export const FINDINGS_INPUT = 'findings';

export function roleOf(policy: Policy, check: Check): RoleHeader | undefined {
  return check.kind === 'role' ? policy.roles.find(({ name }) => name === check.role) : undefined;
}

/** Defined for a check whose role writes a document, and does not review the change. */
export function documentRoleOf(policy: Policy, check: Check): DocumentRole | undefined {
  const role = roleOf(policy, check);
  return role?.writes ? { ...role, writes: role.writes } : undefined;
}

export function documentsRead({ reads }: RoleHeader): string[] {
  const names = reads.map((input) => input.replace(/#.*/, ''));
  return [...new Set(names)].filter((name) => name !== FINDINGS_INPUT);
}

/** All that a role's result is bound to, as the subject has it. */
export function documentsFor(context: Context, role: DocumentRole, sprint: string): Documents {
  const names = [...documentsRead(role), role.writes];
  return Object.fromEntries(names.map((name) => [name, documentId(context, sprint, name)]));
}

export function differingDocuments(now: Documents, then: Documents): string[] {
  return Object.keys(now).filter((name) => now[name] !== (then[name] ?? ''));
}

/** This machine's last result on exactly these documents, if it was a failure. */
export function standingFailure(
  context: Context,
  check: Check,
  documents: Documents,
): DocumentRecord | undefined {
  const newest = context.local.find(check, digestOf(documents)).find((entry) => entry.verify().trusted);
  return newest?.record?.type === 'document' && newest.record.result === 'failed' ? newest.record : undefined;
}

export type DocumentResult = Omit<DocumentRecord, keyof ReturnType<typeof recordHeader> | 'type'>;

/** A failure stays on this machine. A pass is staged together with its documents. */
export async function recordDocument(
  context: Context,
  check: Check,
  result: DocumentResult,
): Promise<Written | undefined> {
  const record: DocumentRecord = { ...recordHeader(context, check), type: 'document', ...result };
  if (record.result === 'failed' || standingFailure(context, check, record.documents)) {
    // The machine's key may not speak for a person, and all that this copy does is outrank the failure.
    context.local.add({ ...record, how: 'self' }, await machineKey());
  }
  if (record.result === 'failed') return undefined;
  const written = await shareRecord(context.repo, { ...record, turn: nextTurn(context) });
  const present = Object.keys(record.documents).filter((name) => record.documents[name]);
  if (context.subject.kind === 'worktree') {
    stageFiles(
      context.repo,
      present.map((name) => documentPath(record.sprint, name)),
    );
  }
  return written;
}
