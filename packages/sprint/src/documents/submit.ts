import { relative, resolve, sep } from 'node:path';
import {
  type CheckOf,
  type Context,
  chosenContext,
  type DocumentRole,
  differingDocuments,
  documentId,
  documentPath,
  documentsFor,
  listSome,
  type Policy,
  printable,
  type Repo,
  readText,
  sprintOfPath,
  writeAtomic,
} from '@gstack/core';
import { refuse } from '../refuse.ts';
import { documentAnswerSchema, parseAnswerJson, validateAnswer } from '../review/answer.ts';
import { lastTicket, readTicket, requireTicketFor, spendTicket } from '../tickets.ts';
import type { DocumentTicket } from './brief.ts';
import { sprintToWrite } from './choose.ts';
import { type DocumentOutcome, judgeDocument } from './judge.ts';
import { sectionFaults } from './sections.ts';

/** What `submit` was given: a JSON answer, or the document itself. */
export interface Submission {
  text: string;
  /** Where it was read from. `-` is standard input. */
  file: string;
  sprint?: string;
}

const JSON_START = /^\s*(```(json)?\s*)?\{/;

export async function submitDocument(
  { repo, policy }: { repo: Repo; policy: Policy },
  check: CheckOf<'role'>,
  role: DocumentRole,
  submission: Submission,
): Promise<DocumentOutcome & { sprint: string; path: string; base?: string }> {
  const again = repo.command(`brief ${check.id}`);
  const isJson = JSON_START.test(submission.text);
  const {
    ticket: given,
    document,
    summary,
    findings,
    dismissed,
    ...own
  } = isJson
    ? validateAnswer(documentAnswerSchema, parseAnswerJson(submission.text))
    : {
        ticket: undefined,
        document: submission.text,
        summary: `Wrote the ${role.writes}.`,
        findings: [],
        dismissed: [],
      };

  const named = submission.sprint ?? sprintOfFile(repo, submission.file);
  const id = given ?? lastTicket(repo, check.id);
  const held = id === undefined ? undefined : readTicket<DocumentTicket>(repo, id, again);
  if (given !== undefined && held) requireTicketFor(check, held, again);
  const before = await chosenContext(repo, policy, { base: held?.base });
  const ticket = held && (given || appliesTo(before, held, named)) ? held : undefined;
  const sprint = ticket?.sprint ?? sprintToWrite(before, named);
  if (named !== undefined && named !== sprint)
    throw refuse(
      `The ticket is for the sprint ${printable(sprint)}.`,
      `${again} --sprint ${printable(named)}`,
    );
  requireRead(before, role, sprint, ticket, named ? `${again} --sprint ${sprint}` : again);

  const path = documentPath(sprint, role.writes);
  const existing = readText(repo.path(path));
  const text = document ?? existing;
  if (text === undefined)
    throw refuse(`There is no ${path}.`, 'Write it and submit again. The ticket still holds.');
  checkDocument(text, role);
  if (text !== existing) writeAtomic(repo.path(path), text, { draftFolder: repo.cacheFolder() });
  const context = text === existing ? before : await chosenContext(repo, policy, { base: ticket?.base });
  if (!documentId(context, sprint, role.writes))
    throw refuse(
      `git ignores ${path}, so it cannot travel with the work.`,
      `git add --force ${repo.shellPath(path)}`,
    );

  const details = Object.keys(own).length > 0 ? own : undefined;
  const record = judgeDocument(context, check, role, {
    sprint,
    how: 'self',
    summary,
    findings,
    dismissed,
    details,
  });
  const outcome = await (ticket && id ? spendTicket(repo, id, again, record) : record());
  return { ...outcome, sprint, path, base: ticket?.base };
}

function sprintOfFile(repo: Repo, file: string): string | undefined {
  return sprintOfPath(relative(repo.root, resolve(file)).replaceAll(sep, '/'));
}

/** A document comes with no ticket, so the role's last brief stands in, unless that was about other work. */
function appliesTo({ subject }: Context, ticket: DocumentTicket, named: string | undefined): boolean {
  return named === undefined ? ticket.branch === subject.branch : ticket.sprint === named;
}

/** Nobody vouches for a document that they were not shown. */
function requireRead(
  context: Context,
  role: DocumentRole,
  sprint: string,
  ticket: DocumentTicket | undefined,
  again: string,
): void {
  const unread = differingDocuments(documentsFor(context, role, sprint), ticket?.documents ?? {})
    .filter((name) => name !== role.writes)
    .map((name) => `${name}.md`);
  if (unread.length === 0) return;
  const when = ticket ? 'These documents changed since the brief' : 'No brief has shown these documents';
  throw refuse(`${when}: ${listSome(unread)}`, again);
}

function checkDocument(text: string, role: DocumentRole): void {
  if (text.includes('\0'))
    throw refuse('The document is not UTF-8 text.', 'Save it as UTF-8, and submit again.');
  const faults = text.trim() ? sectionFaults(text, role.sections) : ['The document is empty.'];
  if (faults.length > 0) {
    throw refuse(
      `The ${role.writes} is not complete.\n${faults.join('\n')}`,
      'Complete it and submit again. Where a section does not apply, say so, and why.',
    );
  }
}
