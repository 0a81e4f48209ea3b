import { Content, mergeBase } from '@gstack/core';
import { hasCommit } from '../ci/history.ts';
import type { Pull } from '../ci/target.ts';
import { isAfter, type Lookup } from './arrivals.ts';
import { type GitHub, unlessRefused } from './client.ts';

export type Review = Awaited<ReturnType<GitHub['api']['rest']['pulls']['getReview']>>['data'];

export interface ApprovalQuery {
  /** What the pull request is, or was, merged into. */
  base: string;
  /** Asking stops at this many. */
  wanted?: number;
  /** Only what was said by this time. */
  until?: string;
}

/** Each person's last word. A comment leaves their earlier verdict standing. */
export async function lastVerdicts(
  { api, where }: GitHub,
  number: number,
  until?: string,
): Promise<Review[]> {
  const asked = { ...where, pull_number: number, per_page: 100 };
  const verdicts = (await api.paginate(api.rest.pulls.listReviews, asked)).filter(
    ({ state, submitted_at }) =>
      state !== 'COMMENTED' && state !== 'PENDING' && !isAfter(submitted_at, until),
  );
  return [...new Map(verdicts.map((review) => [review.user?.login.toLowerCase(), review])).values()];
}

/** Anyone can review a public repository's pull request. */
export async function canWrite({ api, where }: GitHub, username: string): Promise<boolean> {
  const asked = api.rest.repos.getCollaboratorPermissionLevel({ ...where, username });
  const permission = (await unlessRefused([404], asked))?.data.permission;
  return permission === 'admin' || permission === 'write';
}

/** People with write access, other than the author, whose last word on this very change is yes. */
export async function approversOf(lookup: Lookup, pull: Pull, query: ApprovalQuery): Promise<string[]> {
  const { github } = lookup;
  const { base, wanted = Number.POSITIVE_INFINITY, until } = query;
  const approvals = (await lastVerdicts(github, pull.number, until)).filter(
    ({ state }) => state === 'APPROVED',
  );
  const retargeted = approvals.length > 0 ? await lastRetargeted(github, pull.number) : undefined;

  const approvers: string[] = [];
  for (const { user, commit_id, submitted_at } of approvals) {
    if (approvers.length >= wanted) break;
    if (!user || user.type === 'Bot' || user.login.toLowerCase() === pull.author.toLowerCase()) continue;
    if (!commit_id || isAfter(retargeted, submitted_at) || !isSameChange(lookup, base, pull.head, commit_id))
      continue;
    if (await canWrite(github, user.login)) approvers.push(user.login);
  }
  return approvers;
}

/**
 * Against another base, the same head is another change: it also brings what the old base had. GitHub's
 * own move, once that base has been merged, is an event of another name.
 */
async function lastRetargeted({ api, where }: GitHub, issue_number: number): Promise<string | undefined> {
  const asked = api.paginate(api.rest.issues.listEvents, { ...where, issue_number, per_page: 100 });
  const events = (await unlessRefused([404, 410], asked)) ?? [];
  return events.findLast(({ event }) => event === 'base_ref_changed')?.created_at;
}

/** An approval outlasts a commit of records or a new message: the same content, from the same base. */
function isSameChange({ repo, remote }: Lookup, base: string, head: string, approved: string): boolean {
  if (approved === head) return true;
  if (!hasCommit(repo, remote, approved)) return false;
  if (mergeBase(repo, approved, [base]) !== mergeBase(repo, head, [base])) return false;
  return new Content(repo, approved).id() === new Content(repo, head).id();
}
