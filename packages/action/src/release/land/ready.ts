// Whether a pull request may be merged.
import { runGate } from '@gstack/checks';
import {
  commitSubject,
  listSome,
  listTree,
  namedBase,
  openContext,
  plural,
  shellQuote,
  shortId,
} from '@gstack/core';
import { approversOf, isSameChange } from '../../github/approvals.ts';
import { CHECK_NAME } from '../../github/arrivals.ts';
import { unlessRefused } from '../../github/client.ts';
import { holds } from '../remotes.ts';
import { requireOpen, Stopped } from '../steps.ts';
import type { Landing, PullRequest } from './landing.ts';

interface Result {
  name: string;
  state: 'passed' | 'skipped' | 'pending' | 'failed';
  url: string | null;
}

// GitHub shows a push on its pull request, and starts its workflows, a moment after the push.
const POLLS_OF_GRACE = 6;

/** Waits until `head` has passed its checks and has its approvals. Stops at once on what waiting cannot mend. */
export async function waitUntilReady(landing: Landing, head: string, trunk: string): Promise<void> {
  const { repo, steps } = landing;
  const hasWorkflows = listTree(repo, head, { paths: ['.github/workflows'] }).length > 0;
  let results: Result[] = [];
  let polls = 0;
  await landing.waitFor(async () => {
    const isEarly = polls++ < POLLS_OF_GRACE;
    const pull = await landing.pull();
    if (isEarly && pull.head.sha !== head && isPushed(landing, pull, head)) return 'GitHub to show the push';
    requireMergeable(landing, pull, head);
    results = await resultsOf(landing, head);
    const named = (state: Result['state']) => results.filter((result) => result.state === state);
    const [failed] = named('failed');
    if (failed) {
      const fix = `See ${failed.url ?? pull.html_url}, mend it, then run: ${repo.command('ship')}`;
      throw new Stopped({
        step: 'checks',
        reason: `failed: ${listSome(named('failed').map(({ name }) => name))}`,
        fix,
      });
    }
    if (pull.merged) return undefined;
    if (named('pending').length > 0) return listSome(named('pending').map(({ name }) => name));
    if (isEarly && hasWorkflows && results.length === 0) return 'the checks to start';
    if (pull.mergeable === null) return 'GitHub to try the merge';
    return (
      (await lackingApprovals(landing, pull, trunk)) ??
      (pull.mergeable_state === 'blocked'
        ? "the approvals or checks that the branch's rules require"
        : undefined)
    );
  });

  const byCi = results.some(({ name, state }) => name === CHECK_NAME && state === 'passed');
  if (!byCi) await decideHere(landing, head, trunk);
  const passed = plural(results.filter(({ state }) => state === 'passed').length, 'check');
  steps.add(
    'checks',
    'done',
    `${passed} passed on ${shortId(head)}${byCi ? '' : '; the merge gate is open here'}`,
  );
}

function isPushed({ repo }: Landing, pull: PullRequest, head: string): boolean {
  const copies = repo.git.lines([
    'for-each-ref',
    '--format=%(objectname)',
    `refs/remotes/*/${pull.head.ref}`,
  ]);
  return copies.includes(head) && holds(repo, head, pull.head.sha);
}

export function requireMergeable({ repo }: Landing, pull: PullRequest, head: string): void {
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
  if (pull.mergeable_state === 'behind') throw stop(`must be up to date with ${pull.base.ref}`, ship);
}

/** Check runs and commit statuses, and workflows whose later jobs have no check run yet. */
async function resultsOf({ github: { api, where }, options }: Landing, ref: string): Promise<Result[]> {
  const [runs, statuses, workflows] = await Promise.all([
    api.paginate(api.rest.checks.listForRef, { ...where, ref, per_page: 100 }),
    api.paginate(api.rest.repos.listCommitStatusesForRef, { ...where, ref, per_page: 100 }),
    unlessRefused(
      [403, 404],
      api.rest.actions.listWorkflowRunsForRepo({ ...where, head_sha: ref, per_page: 100 }),
    ),
  ]);
  const workflowRuns = workflows?.data.workflow_runs ?? [];
  // A workflow that ran again, as after an approval, is judged by its latest run. Two workflows may share a job's name.
  const workflowOf = new Map(workflowRuns.map((run) => [run.check_suite_id, run.workflow_id]));
  const latest = new Map<string, Result>();
  for (const { name, status, conclusion, html_url, app, check_suite } of runs.toSorted(
    (a, b) => a.id - b.id,
  )) {
    const state = status === 'completed' ? stateOf(conclusion) : 'pending';
    const key = JSON.stringify([app?.id, workflowOf.get(check_suite?.id), name]);
    if (state !== 'skipped' || !latest.has(key)) latest.set(key, { name, state, url: html_url });
  }
  for (const { context, state, target_url } of statuses.toReversed())
    latest.set(context, { name: context, state: stateOf(state), url: target_url });
  const running = workflowRuns
    .filter(({ status }) => status !== 'completed')
    .map(({ name, html_url }): Result => ({ name: name ?? 'a workflow', state: 'pending', url: html_url }));
  return [...latest.values(), ...running].filter(
    ({ name }) => name === CHECK_NAME || !options.ignoreCheck?.includes(name),
  );
}

function stateOf(conclusion: string | null): Result['state'] {
  if (conclusion === 'skipped' || conclusion === 'neutral') return 'skipped';
  if (conclusion === 'success') return 'passed';
  return conclusion === 'pending' ? 'pending' : 'failed';
}

async function lackingApprovals(
  landing: Landing,
  pull: PullRequest,
  trunk: string,
): Promise<string | undefined> {
  const { api, where } = landing.github;
  const reviews = await api.paginate(api.rest.pulls.listReviews, {
    ...where,
    pull_number: pull.number,
    per_page: 100,
  });
  // Anyone can review a public repository's pull request.
  const verdicts = reviews.filter(
    ({ state, author_association }) =>
      !['COMMENTED', 'PENDING'].includes(state) && author_association !== 'NONE',
  );
  const last = new Map(verdicts.map(({ user, state }) => [user?.login, state]));
  const [objector] = [...last].find(([, state]) => state === 'CHANGES_REQUESTED') ?? [];
  if (objector)
    throw new Stopped({
      step: 'checks',
      reason: `${objector} has asked for changes`,
      fix: `See ${pull.html_url}`,
    });
  const wanted = landing.release.approvals ?? 0;
  const lacking = wanted > 0 ? wanted - (await approvers(landing, pull, trunk, wanted)).length : 0;
  return lacking > 0 ? plural(lacking, 'approval') : undefined;
}

function approvers(
  { repo, github }: Landing,
  pull: PullRequest,
  trunk: string,
  wanted: number,
): Promise<string[]> {
  const { number, head, user } = pull;
  const isCurrent = (commit: string) => isSameChange(repo, trunk, head.sha, commit);
  return approversOf(
    github,
    { number, head: head.sha, branch: head.ref, author: user.login },
    isCurrent,
    wanted,
  );
}

/** No gstack check vouches for the head, so the merge gate is asked on this machine. */
async function decideHere(landing: Landing, head: string, trunk: string): Promise<void> {
  const { repo, policy, steps } = landing;
  const pull = await landing.pull();
  const subject = { ...commitSubject(repo, head), branch: pull.head.ref };
  const context = await openContext({
    ...{ repo, policy, subject, base: namedBase(repo, subject, trunk), flags: '--rev HEAD' },
    approvers: await approvers(landing, pull, trunk, Number.POSITIVE_INFINITY),
  });
  requireOpen('checks', (await runGate(context, 'merge', steps.watcher)).verdict);
}
