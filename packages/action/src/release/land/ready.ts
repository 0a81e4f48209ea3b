// Whether a pull request may be merged.
import { runGate } from '@gstack/checks';
import {
  commitSubject,
  GstackError,
  listSome,
  listTree,
  namedBase,
  openContext,
  plural,
  shellQuote,
  shortId,
} from '@gstack/core';
import { tryPolicy } from '../../ci/governing.ts';
import { pullOf } from '../../ci/target.ts';
import { approversOf, canWrite, lastVerdicts } from '../../github/approvals.ts';
import { CHECK_NAME } from '../../github/arrivals.ts';
import { rerun } from '../../github/runs.ts';
import { holds } from '../remotes.ts';
import { requireOpen, Stopped } from '../steps.ts';
import type { Landing, PullRequest } from './landing.ts';
import { queueState } from './queue.ts';
import { type Result, resultsOf } from './results.ts';
import type { Way } from './rules.ts';
import { stackBase } from './stack.ts';

/** The commit to merge, how, and the tip of the branch that it goes into. */
export interface Candidate {
  head: string;
  way: Way;
  trunk: string;
}

// GitHub shows a push on its pull request, and starts its workflows, a moment after the push.
const POLLS_OF_GRACE = 6;

/** Waits until the head has passed its checks and has its approvals. Stops at once on what waiting cannot mend. */
export async function waitUntilReady(landing: Landing, candidate: Candidate): Promise<void> {
  const { repo, github, steps } = landing;
  const { head, trunk } = candidate;
  const hasWorkflows = listTree(repo, head, { paths: ['.github/workflows'] }).length > 0;
  const wanted = await approvalsWanted(landing, trunk);
  const tried = new Set<number>();
  let passed: Result[] = [];
  let polls = 0;
  await landing.waitFor(async () => {
    const isEarly = polls++ < POLLS_OF_GRACE;
    const pull = await landing.pull();
    if (isEarly && pull.head.sha !== head && isPushed(landing, pull, head)) return 'GitHub to show the push';
    requireMergeable(landing, pull, candidate);
    const { results, outdated } = await resultsOf(landing, head);
    requireNoFailure(landing, pull, results);
    passed = results.filter(({ state }) => state === 'passed');
    if (pull.merged) return undefined;

    const approvals = await lackingApprovals(landing, pull, { base: trunk, wanted });
    const pending = results.filter(({ state }) => state === 'pending');
    if (pending.length > 0) return listSome([...new Set(pending.map(({ name, awaits }) => awaits ?? name))]);
    if (isEarly && hasWorkflows && results.length === 0) return 'the checks to start';
    if (pull.mergeable === null) return 'GitHub to try the merge';
    if (approvals > 0) return plural(approvals, 'approval');
    if (pull.mergeable_state !== 'blocked') return undefined;

    const stale = outdated.find(({ id }) => !tried.has(id));
    if (stale) {
      tried.add(stale.id);
      if (await rerun(github, stale)) return 'the run that failed before the approval';
    }
    // A queue's pull request can stay blocked for good. The queue itself refuses one that breaks a rule.
    if (candidate.way === 'queue' && !isEarly && (await isApproved(landing, pull))) return undefined;
    return "the approvals or checks that the branch's rules require";
  });

  const byCi = passed.some(({ name }) => name === CHECK_NAME);
  if (!byCi) await decideHere(landing, head, trunk);
  const here = byCi ? '' : '; the merge gate is open here';
  steps.add('checks', 'done', `${plural(passed.length, 'check')} passed on ${shortId(head)}${here}`);
}

function isPushed({ repo }: Landing, pull: PullRequest, head: string): boolean {
  const copies = repo.git.lines([
    'for-each-ref',
    '--format=%(objectname)',
    `refs/remotes/*/${pull.head.ref}`,
  ]);
  return copies.includes(head) && holds(repo, head, pull.head.sha);
}

export function requireMergeable(
  { repo, remote }: Landing,
  pull: PullRequest,
  { head, way }: Omit<Candidate, 'trunk'>,
): void {
  const stop = (reason: string, fix: string) =>
    new Stopped({ step: 'checks', reason: `#${pull.number} ${reason}`, fix });
  const ship = repo.command('ship');
  if (pull.head.sha !== head) {
    const fix = holds(repo, head, pull.head.sha)
      ? ship
      : `Look at what was pushed, then take it in: git switch ${shellQuote(pull.head.ref)} && git pull --no-rebase`;
    throw stop(
      `has the head ${shortId(pull.head.sha)}, and not ${shortId(head)}, which is the one here`,
      fix,
    );
  }
  if (pull.merged) return;
  if (pull.state !== 'open') throw stop('was closed without a merge', ship);
  if (pull.draft) throw stop('is a draft', `Mark it as ready for review: ${pull.html_url}`);
  if (pull.mergeable_state === 'dirty') throw stop(`conflicts with ${pull.base.ref}`, ship);
  if (pull.mergeable_state === 'behind' && way !== 'queue')
    throw stop(`must be up to date with ${pull.base.ref}`, ship);
  // GitHub would merge those below it too, whose heads nobody has verified here.
  if ((stackBase(pull) ?? pull.base.ref) !== pull.base.ref)
    throw stop(`is stacked on ${pull.base.ref}`, 'Land the pull requests below it first.');
  // A rebase drops the merges, and with them the conflicts that were resolved there.
  if (way === 'rebase' && pull.rebaseable === false) {
    const rebase = `git rebase ${shellQuote(`${remote}/${pull.base.ref}`)}`;
    throw stop('cannot be rebased by GitHub', `${rebase} && ${repo.command('ship --force-with-lease')}`);
  }
}

function requireNoFailure({ repo }: Landing, pull: PullRequest, results: Result[]): void {
  const failed = results.filter(({ state }) => state === 'failed');
  if (!failed[0]) return;
  throw new Stopped({
    step: 'checks',
    reason: `failed: ${listSome(failed.map(({ name }) => name))}`,
    fix: `See ${failed[0].url ?? pull.html_url}, mend it, then run: ${repo.command('ship')}`,
  });
}

/** A branch cannot lower the number for itself. One that repairs the trunk's policy has only its own to go by. */
async function approvalsWanted({ repo, release, target }: Landing, trunk: string): Promise<number> {
  const ofTrunk = await tryPolicy(repo, trunk, target);
  const approvals = ofTrunk instanceof GstackError ? undefined : ofTrunk?.release?.approvals;
  return Math.max(release.approvals ?? 0, approvals ?? 0);
}

/** Stops on a request for changes. */
async function lackingApprovals(
  landing: Landing,
  pull: PullRequest,
  { base, wanted }: { base: string; wanted: number },
): Promise<number> {
  const { github, lookup } = landing;
  for (const { state, user } of await lastVerdicts(github, pull.number)) {
    if (state !== 'CHANGES_REQUESTED' || !user || !(await canWrite(github, user.login))) continue;
    const reason = `${user.login} has asked for changes`;
    throw new Stopped({ step: 'checks', reason, fix: `See ${pull.html_url}` });
  }
  return wanted && wanted - (await approversOf(lookup, pullOf(pull), { base, wanted })).length;
}

async function isApproved(landing: Landing, pull: PullRequest): Promise<boolean> {
  return ((await queueState(landing, pull)).reviewDecision ?? 'APPROVED') === 'APPROVED';
}

/** No gstack check vouches for the head, so the merge gate is asked on this machine. */
async function decideHere(landing: Landing, head: string, trunk: string): Promise<void> {
  const { repo, policy, lookup, steps } = landing;
  const pull = pullOf(await landing.pull());
  const subject = { ...commitSubject(repo, head), branch: pull.branch };
  const context = await openContext({
    ...{ repo, policy, subject, base: namedBase(repo, subject, trunk), flags: '--rev HEAD' },
    approvers: await approversOf(lookup, pull, { base: trunk }),
  });
  requireOpen('checks', (await runGate(context, 'merge', steps.watcher)).verdict);
}
