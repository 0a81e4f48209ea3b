import { Content, findCommit, mergeBase, type Repo } from '@gstack/core';
import type { Pull } from '../ci/target.ts';
import { type GitHub, unlessRefused } from './client.ts';

/** Up to `wanted` people with write access, other than the author, whose last word on this very change is yes. */
export async function approversOf(
  { api, where }: GitHub,
  pull: Pull,
  isCurrent: (commit: string) => boolean,
  wanted: number,
): Promise<string[]> {
  const reviews = await api.paginate(api.rest.pulls.listReviews, {
    ...where,
    pull_number: pull.number,
    per_page: 100,
  });
  // A comment leaves a person's earlier verdict standing.
  const verdicts = reviews.filter(({ state }) => state !== 'COMMENTED' && state !== 'PENDING');
  const last = new Map(verdicts.map((review) => [review.user?.login.toLowerCase(), review]));
  last.delete(pull.author.toLowerCase());

  const approvers: string[] = [];
  for (const { state, user, commit_id } of last.values()) {
    if (approvers.length >= wanted) break;
    if (state !== 'APPROVED' || !user || user.type === 'Bot' || !commit_id || !isCurrent(commit_id)) continue;
    const access = api.rest.repos.getCollaboratorPermissionLevel({ ...where, username: user.login });
    const permission = (await unlessRefused([404], access))?.data.permission;
    if (permission === 'admin' || permission === 'write') approvers.push(user.login);
  }
  return approvers;
}

/** An approval outlasts a commit of records or a new message: the same content, from the same base. */
export function isSameChange(repo: Repo, base: string, head: string, approved: string): boolean {
  if (approved === head) return true;
  if (!findCommit(repo, approved) || mergeBase(repo, approved, [base]) !== mergeBase(repo, head, [base]))
    return false;
  return new Content(repo, approved).id() === new Content(repo, head).id();
}
