// The brief of a review by the agent at the keyboard, and the ticket that its answer comes back with.
import {
  type Base,
  type CheckOf,
  type Context,
  commandFor,
  GstackError,
  type SubjectChoice,
} from '@gstack/core';
import type { LeftOut } from '../handoff/fit.ts';
import type { Handoff } from '../handoff/gather.ts';
import { issueTicket } from '../tickets.ts';
import type { Read } from './accept.ts';
import { handoffOn, pageText, planBrief } from './brief.ts';

export interface ReviewTicket {
  definition: string;
  choice: SubjectChoice;
  base: Base;
  read: Read[];
}

export interface IssuedBrief {
  ticket: string;
  files: string[];
  text: string;
  page: number;
  pages: number;
  sprint?: string;
  /** The document that the role is to write. */
  writes?: string;
  missing: Handoff['missing'];
  leftOut: LeftOut[];
}

export interface BriefRequest extends SubjectChoice {
  all?: boolean;
  page?: number;
  sprint?: string;
}

export function issueReviewBrief(
  context: Context,
  check: CheckOf<'role'>,
  request: BriefRequest,
): IssuedBrief {
  const { repo, base } = context;
  const brief = planBrief(context, check, { all: request.all, sprint: request.sprint });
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
    page: page.number,
    pages: brief.pages.length,
    sprint: brief.handoff.sprint,
    missing: brief.handoff.missing,
    leftOut: handoffOn(brief, page).leftOut,
  };
}
