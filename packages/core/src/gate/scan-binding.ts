// A scan has two halves: the change, and the commits that lead to it, where a secret may have come and gone.
import { isContent } from '../content/change.ts';
import { inScope, type Scope } from '../content/scope.ts';
import { digestOf } from '../digest.ts';
import { diffTrees, type FileChange } from '../git/diff.ts';
import { type FileVersion, versionsWritten } from '../git/history.ts';
import { idOf } from '../git/objects.ts';
import { LEDGER_FOLDER, SPRINTS_FOLDER } from '../paths.ts';
import { teamRules } from '../policy/load.ts';
import type { Check } from '../policy/types.ts';
import { type Context, filesFor, governingCommit } from './context.ts';

// Past these, searching again is quicker than reading more records.
const RECORDS_CONSULTED = 100;
const written = new WeakMap<Context, FileVersion[]>();

/** The change, and the sprint's documents: they are no content, but a secret in one leaks all the same. */
export function scannedFiles(context: Context, scope: Scope): FileChange[] {
  const { repo, base, subject, content } = context;
  const amongSprints = content.hasSprints()
    ? diffTrees(repo, base.tree, subject.tree, [`${SPRINTS_FOLDER}/`])
    : [];
  const wanted = inScope(scope);
  return [
    ...filesFor(context, scope),
    ...amongSprints.filter((file) => !isContent(file) && wanted(file.path)),
  ];
}

/** What a scan of the change alone is bound to. */
export function changeScanId(context: Context, check: Check): string {
  const rules = teamRules(context.repo, governingCommit(context));
  return digestOf([context.content.id(), scannedFiles(context, check), rules]);
}

/** A secret in an earlier commit fails this history, and not the same content after a squash. */
export function scanId(context: Context, check: Check): string {
  const versions = earlierVersions(context, check);
  const id = changeScanId(context, check);
  return versions.length > 0 ? digestOf([id, versions]) : id;
}

/** The versions of files that would be pushed with the subject, and are not in it. */
export function earlierVersions(context: Context, scope: Scope): FileVersion[] {
  const { repo, subject, base } = context;
  if (subject.kind !== 'commit') return [];
  if (!written.has(context)) written.set(context, versionsWritten(repo, subject.tree, base.commit));
  const last = new Map(scannedFiles(context, scope).map(({ path, to }) => [path, to]));
  const wanted = inScope(scope);
  return (written.get(context) ?? []).filter(
    ({ path, to }) => last.get(path) !== to && wanted(path) && !path.startsWith(`${LEDGER_FOLDER}/`),
  );
}

/** Names a version in a record. The path is part of it, since some files are a leak by their name. */
export function blobName({ path, to }: Pick<FileVersion, 'path' | 'to'>): string {
  return digestOf([path, idOf(to)]).slice(0, 24);
}

/** The earlier versions that no passed scan on this machine has seen. */
export function unsearchedVersions(context: Context, check: Check): FileVersion[] {
  const left = new Map(earlierVersions(context, check).map((version) => [blobName(version), version]));
  for (const entry of left.size > 0 ? context.local.latest(check.id, RECORDS_CONSULTED) : []) {
    const { record } = entry;
    if (record?.type !== 'run' || record.result !== 'passed' || record.definition !== check.definition)
      continue;
    const seen = record.blobs?.filter((name) => left.has(name)) ?? [];
    if (seen.length > 0 && entry.verify().trusted) for (const name of seen) left.delete(name);
    if (left.size === 0) break;
  }
  return [...left.values()];
}
