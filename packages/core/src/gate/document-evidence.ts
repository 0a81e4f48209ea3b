import type { Entry } from '../ledger/entry.ts';
import { type DocumentRecord, REVIEW_KINDS } from '../ledger/record.ts';
import type { Records } from '../ledger/shared.ts';
import { LEDGER_FOLDER, SPRINTS_FOLDER } from '../paths.ts';
import type { CheckOf } from '../policy/types.ts';
import { currentSprint, documentId, documentPath } from '../sprint/current.ts';
import {
  type DocumentRole,
  type Documents,
  differingDocuments,
  documentsFor,
  standingFailure,
} from '../sprint/documents.ts';
import { listSome, plural } from '../text.ts';
import { type Context, switchCommand } from './context.ts';
import { acceptedKinds, reviewCommand } from './review-evidence.ts';
import type { Evidence } from './verdict.ts';

interface Signed {
  entry: Entry;
  record: DocumentRecord;
}

/** A plan role's result holds while the documents that it read and wrote stay as they were. Code plays no part. */
export function documentEvidence(
  context: Context,
  check: CheckOf<'role'>,
  role: DocumentRole,
  records: Records,
): Evidence {
  // Documents are written in the working tree, whatever content is being judged.
  const ask = () => switchCommand(context) + reviewCommand({ ...context, flags: baseFlagOf(context) }, check);
  const sprint = currentSprint(context, records);
  const documents = sprint && documentsFor(context, role, sprint.name);
  const written = documents?.[role.writes];
  const signed = recordsOf(check, [...records.about(written ? [written] : []), ...records.recent()]);
  if (!sprint || !documents || !written) {
    const missing: Evidence = {
      state: 'missing',
      reason: `this change has no ${role.writes} yet`,
      fix: ask(),
    };
    return leftBehind(context, signed) ?? missing;
  }

  const path = documentPath(sprint.name, role.writes);
  if (acceptedKinds(check).includes('person') && context.approvers.length > 0)
    return { state: 'passed', how: 'person', reason: `${path}, approved by ${listSome(context.approvers)}` };
  const failure = standingFailure(context, check, documents);
  if (failure) {
    const reason = `${plural(failure.findings.length, 'open finding')} in ${path}`;
    return { state: 'failed', reason, fix: ask(), findings: failure.findings };
  }

  const own = sprint.claimed ? signed.filter(({ record }) => record.sprint === sprint.name) : [];
  const fresh = own.filter(({ record }) => differingDocuments(documents, record.documents).length === 0);
  const rank = ({ record }: Signed) => REVIEW_KINDS.indexOf(record.how);
  const pass = fresh
    .sort((a, b) => rank(b) - rank(a))
    .find(({ entry, record }) => acceptedKinds(check).includes(record.how) && entry.verify().trusted);
  if (!pass) {
    // A document that rests on no other needs no brief: whoever edited it has only to hand it in.
    const alone =
      Object.values(documents).filter(Boolean).length === 1 && acceptedKinds(check).includes('self');
    const submit = context.repo.command(`submit ${check.id} ${context.repo.shellPath(path)}`);
    const fix = alone ? switchCommand(context) + submit : ask();
    return leftBehind(context, own) ?? { ...whyNot(check, path, documents, signed, fresh), fix };
  }
  const { how, findings, dismissed } = pass.record;
  return { state: 'passed', reason: path, how, findings, dismissed, records: [pass.entry.path] };
}

/** Newest first. */
function recordsOf(check: CheckOf<'role'>, entries: Entry[]): Signed[] {
  return entries
    .flatMap((entry) => {
      const { record } = entry;
      const ours = record?.type === 'document' && record.definition === check.definition;
      return ours && record.result === 'passed' ? [{ entry, record }] : [];
    })
    .sort((a, b) => b.record.time.localeCompare(a.record.time));
}

function whyNot(
  check: CheckOf<'role'>,
  path: string,
  documents: Documents,
  signed: Signed[],
  [fresh]: Signed[],
): Evidence {
  if (fresh) {
    const unaccepted = `the result is "${fresh.record.how}", and this check accepts ${acceptedKinds(check).join(' or ')}`;
    return { state: 'missing', reason: fresh.entry.fault() ?? `${path}: ${unaccepted}` };
  }
  const last = signed.find(({ record }) => documentPath(record.sprint, record.wrote) === path);
  const fault = last?.entry.fault();
  const changed = last && !fault ? differingDocuments(documents, last.record.documents) : [];
  if (changed.length === 0) return { state: 'missing', reason: fault ?? `${path} has not been submitted` };
  const names = listSome(changed.map((name) => `${name}.md`));
  return { state: 'stale', reason: `changed since ${check.role} was submitted: ${names}` };
}

/** The documents are on disk as they were submitted, and only lack a `git add`. Asking the role again would not help. */
function leftBehind(context: Context, [last]: Signed[]): Evidence | undefined {
  const { repo, subject } = context;
  if (!last || repo.ci || subject.kind === 'worktree' || switchCommand(context)) return undefined;
  const present = Object.entries(last.record.documents).filter(([, id]) => id);
  const paths = present.map(([name]) => documentPath(last.record.sprint, name));
  if (present.every(([name, id]) => documentId(context, last.record.sprint, name) === id)) return undefined;
  const onDisk = repo.git.attempt(['hash-object', '--', ...paths]).stdout.toString();
  if (onDisk !== present.map(([, id]) => `${id}\n`).join('')) return undefined;

  const folders = `${repo.shellPath(`${SPRINTS_FOLDER}/${last.record.sprint}`)} ${repo.shellPath(LEDGER_FOLDER)}`;
  const commit = subject.kind === 'commit' ? ` && git commit -m 'docs: add the sprint' -- ${folders}` : '';
  const reason = `its documents are not ${commit ? 'in the commit' : 'staged'}`;
  return { state: 'missing', reason, fix: `git add ${folders}${commit}` };
}

function baseFlagOf({ flags }: Context): string {
  return /--base .*/.exec(flags)?.[0] ?? '';
}
