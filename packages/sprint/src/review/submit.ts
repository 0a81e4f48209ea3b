import {
  type CheckOf,
  type Context,
  chosenContext,
  commandFor,
  listSome,
  listTree,
  openContext,
  type Policy,
  printable,
  type Repo,
  type SubjectChoice,
  stateOf,
} from '@gstack/core';
import { refuse } from '../refuse.ts';
import { readTicket, requireTicketFor, spendTicket } from '../tickets.ts';
import { judgeAnswer, type Read, type ReviewResult } from './accept.ts';
import { answerSchema, validateAnswer } from './answer.ts';
import type { ReviewTicket } from './exchange.ts';

/** Also gives the subject that the brief was about, so that the caller can say what is left. */
export async function submitReview(
  repo: Repo,
  policy: Policy,
  check: CheckOf<'role'>,
  data: unknown,
): Promise<ReviewResult & { choice: SubjectChoice }> {
  const { ticket: id, summary, findings, dismissed, ...own } = validateAnswer(answerSchema, data);
  const ticket = readTicket<ReviewTicket>(repo, id, repo.command(`brief ${check.id}`));
  requireTicketFor(check, ticket, repo.command(`brief ${check.id}`));
  const now = await chosenContext(repo, policy, ticket.choice);
  const again = commandFor(now, `brief ${check.id}`);
  const moved = movedSince(now, ticket.read);
  if (moved.length > 0)
    throw refuse(`These files changed since the brief: ${printable(listSome(moved, 10))}`, again);

  const context = now.base.tree === ticket.base.tree ? now : await openContext({ ...now, base: ticket.base });
  const details = Object.keys(own).length > 0 ? own : undefined;
  const record = judgeAnswer(context, check, {
    read: ticket.read,
    answer: { summary, findings, dismissed },
    how: 'self',
    details,
  });
  return { ...(await spendTicket(repo, id, again, record)), choice: ticket.choice };
}

function movedSince({ repo, subject }: Context, read: Read[]): string[] {
  const expected = new Map(read.map(({ file }) => [file.path, file.to]));
  if (expected.size === 0) return [];
  const entries = listTree(repo, subject.tree, { paths: [...expected.keys()] });
  const actual = new Map(entries.map(({ path, mode, id }) => [path, stateOf(mode, id)]));
  return [...expected].flatMap(([path, to]) => ((actual.get(path) ?? '') === to ? [] : [path]));
}
