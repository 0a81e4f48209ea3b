// What GitHub vouches for: approvals, and the check on a pull request that has been merged since.
import {
  acceptedKinds,
  evidenceFor,
  isSatisfied,
  listSome,
  type Policy,
  type ReviewCheck,
  withProtection,
} from '@gstack/core';
import { approversOf } from '../github/approvals.ts';
import { wasChecked } from '../github/arrivals.ts';
import { type GitHub, GitHubError } from '../github/client.ts';
import type { Hearing } from './hearing.ts';
import { exactName } from './history.ts';
import type { Pull } from './target.ts';

export async function askGitHub(hearing: Hearing): Promise<void> {
  const { context, target, pulls, notes } = hearing;
  const checks = judgments(withProtection(context.policy));
  try {
    if (hearing.github && pulls.length > 0) await hearPeople(hearing, await hearing.github(), checks);
    else if (target.pull) notes.push('There is no token, so approvals on GitHub were not read.');
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
    hearing.outage = error;
  }
  if (hearing.outage) notes.push(`Approvals could not be read. ${hearing.outage.message}`);
}

/** After an outage, whether a check that nothing else settles was approved is unknown, which is not the same as no. */
export function markUnheard({ context, outage }: Hearing): void {
  if (!outage) return;
  for (const check of judgments(withProtection(context.policy))) {
    if (context.outcomes.has(check.id) || !acceptedKinds(check).includes('person')) continue;
    if (!isSatisfied(evidenceFor(context, check, 'merge')))
      context.outcomes.set(check.id, { state: 'error', reason: outage.message, fix: outage.fix });
  }
}

async function hearPeople(hearing: Hearing, github: GitHub, checks: ReviewCheck[]): Promise<void> {
  const { context, target, pulls, remote } = hearing;
  const unchecked: Pull[] = [];
  for (const pull of pulls) {
    if (target.kind !== 'trunk' || !(await wasChecked(github, pull))) unchecked.push(pull);
  }
  if (unchecked.length === 0) {
    const reason = `checked in pull request ${listSome(pulls.map(({ number }) => String(number)))}`;
    for (const { id } of checks) context.outcomes.set(id, { state: 'passed', reason });
    return;
  }
  const wanted = Math.max(1, ...checks.map((check) => (check.kind === 'approval' && check.others) || 0));
  const lists: string[][] = [];
  const query = { base: exactName(target.base ?? 'HEAD'), wanted };
  for (const pull of unchecked)
    lists.push(await approversOf({ repo: context.repo, github, remote }, pull, query));
  // Several pull requests in one push are as approved as the least approved of them.
  context.approvers = lists.toSorted((a, b) => a.length - b.length)[0] ?? [];
}

function judgments({ checks }: Policy): ReviewCheck[] {
  return checks.filter((check) => check.kind === 'role' || check.kind === 'approval');
}
