// The two halves of a review by the agent at the keyboard: the brief goes out, the answer comes back.
import {
  type Base,
  type CheckOf,
  type Context,
  chosenContext,
  commandFor,
  GstackError,
  listSome,
  listTree,
  openContext,
  type Policy,
  printable,
  type Repo,
  type SubjectChoice,
  stateOf,
} from '@gstack/core';
import { issueTicket, readTicket, spendTicket } from '../tickets.ts';
import { judgeAnswer, type Read, type ReviewResult } from './accept.ts';
import { answerJsonSchema, answerSchema, refuse, validateAnswer } from './answer.ts';
import { pageText, planBrief } from './brief.ts';

interface ReviewTicket {
  definition: string;
  choice: SubjectChoice;
  base: Base;
  read: Read[];
}

export interface IssuedBrief {
  ticket: string;
  files: string[];
  text: string;
  schema: object;
  page: number;
  pages: number;
}

export interface BriefRequest extends SubjectChoice {
  all?: boolean;
  page?: number;
}

export function issueReviewBrief(
  context: Context,
  check: CheckOf<'role'>,
  request: BriefRequest,
): IssuedBrief {
  const { repo, base } = context;
  const brief = planBrief(context, check, { all: request.all });
  const page = brief.pages[(request.page ?? 1) - 1];
  if (!page) {
    throw new GstackError('usage', `The brief ends at page ${brief.pages.length}.`, {
      fix: commandFor(context, `brief ${check.id}`),
    });
  }
  const choice = { staged: request.staged, rev: request.rev, base: request.base };
  const read = page.pieces.map(({ text: _text, ...piece }) => piece);
  const ticket = issueTicket(repo, {
    definition: check.definition,
    choice,
    base,
    read,
  } satisfies ReviewTicket);
  const example = `{"ticket":"${ticket}","summary":"..","findings":[{"rule":"..","severity":"critical|high|medium|low","confidence":8,"file":"..","line":1,"quote":"..","message":".."}]}`;
  const howToAnswer = `## Answer\nPipe this JSON to \`${repo.command(`submit ${check.id} -`)}\`:\n${example}`;
  return {
    ticket,
    files: [...new Set(read.map(({ file }) => file.path))],
    text: [pageText(context, check, brief, page), ...(read.length > 0 ? [howToAnswer] : [])].join('\n\n'),
    schema: answerJsonSchema(),
    page: page.number,
    pages: brief.pages.length,
  };
}

/** Also gives the subject that the brief was about, so that the caller can say what is left. */
export async function submitReview(
  repo: Repo,
  policy: Policy,
  check: CheckOf<'role'>,
  data: unknown,
): Promise<ReviewResult & { choice: SubjectChoice }> {
  const { ticket: id, summary, findings, dismissed, ...own } = validateAnswer(answerSchema, data);
  const ticket = readTicket<ReviewTicket>(repo, id, repo.command(`brief ${check.id}`));
  const now = await chosenContext(repo, policy, ticket.choice);
  const again = commandFor(now, `brief ${check.id}`);
  if (ticket.definition !== check.definition)
    throw refuse(`The ticket is not for the check "${check.id}" as it is now defined.`, again);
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
