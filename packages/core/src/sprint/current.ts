// Which sprint a change belongs to. It is told from content, so a branch's name plays no part.
import type { Context } from '../gate/context.ts';
import { diffTrees } from '../git/diff.ts';
import { byTurn, type DocumentRecord } from '../ledger/record.ts';
import type { Records } from '../ledger/shared.ts';
import { SPRINTS_FOLDER } from '../paths.ts';

export interface Sprint {
  name: string;
  /** A signed record says that this change is part of it. Without one it is only a folder with new files. */
  claimed: boolean;
}

/** Names that start otherwise, such as `_lessons`, are not sprints. */
const DOCUMENT_PATH = new RegExp(`^${SPRINTS_FOLDER}/([^/_.][^/]*)/[^/]+\\.md$`);

export function sprintOfPath(path: string): string | undefined {
  return DOCUMENT_PATH.exec(path)?.[1];
}

export function documentPath(sprint: string, document: string): string {
  return `${SPRINTS_FOLDER}/${sprint}/${document}.md`;
}

/** The blob of a sprint's document in the subject, or the empty string. */
export function documentId({ content }: Context, sprint: string, document: string): string {
  const path = documentPath(sprint, document);
  return content.sprintFiles(sprint).find((entry) => entry.path === path)?.id ?? '';
}

/**
 * The sprint that this change last submitted a document to. Records in the base say nothing of this
 * change, which keeps a finished sprint from standing in for new work.
 */
export function currentSprint(context: Context, records = context.shared.withWaiting): Sprint | undefined {
  const { repo, base, subject, content } = context;
  if (!content.hasSprints()) return undefined;
  const claim = newestClaim(context, records);
  if (claim) return { name: claim.sprint, claimed: true };

  const changes = diffTrees(repo, base.tree, subject.tree, [`${SPRINTS_FOLDER}/`]);
  const [drafted] = changes.flatMap(({ path, from }) => (from ? [] : (sprintOfPath(path) ?? [])));
  const latest = base.rolling ? latestSubmitted(context, records) : undefined;
  const name = drafted ?? latest;
  return name ? { name, claimed: name === latest } : undefined;
}

/** The sprint that most recently gained a document, in the subject's history. */
export function latestSprint({ repo, subject, content }: Context): string | undefined {
  const [head] = subject.heads;
  if (!head || !content.hasSprints()) return undefined;
  const paths = repo.git.fields([
    ...[
      'log',
      '-1',
      '-z',
      '--format=',
      '--name-only',
      '--no-renames',
      '--no-show-signature',
      '--diff-filter=A',
    ],
    ...[head, '--', `${SPRINTS_FOLDER}/`, `:(exclude)${SPRINTS_FOLDER}/_*`],
  ]);
  const name = paths.flatMap((path) => sprintOfPath(path) ?? []).at(-1);
  return name && content.sprintFiles(name).length > 0 ? name : undefined;
}

function latestSubmitted(context: Context, records: Records): string | undefined {
  const name = latestSprint(context);
  const ids = name ? context.content.sprintFiles(name).map(({ id }) => id) : [];
  return records.about(ids).some(({ record }) => record?.type === 'document') ? name : undefined;
}

/** The turn of the next document that this change submits. */
export function nextTurn(context: Context): number {
  return (newestClaim(context, context.shared.withWaiting)?.turn ?? 0) + 1;
}

function newestClaim(context: Context, records: Records): DocumentRecord | undefined {
  const claims = records
    .recent()
    .flatMap((entry) => (entry.record?.type === 'document' ? [{ entry, record: entry.record }] : []))
    .sort((a, b) => byTurn(b.record, a.record));
  return claims.find(
    ({ entry, record }) => documentId(context, record.sprint, record.wrote) && entry.verify().trusted,
  )?.record;
}
