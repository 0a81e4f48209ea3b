// What the checks on GitHub say of one commit.
import { acceptedKinds, listSome, withProtection } from '@gstack/core';
import { CHECK_NAME } from '../../github/arrivals.ts';
import { type GitHub, unlessRefused } from '../../github/client.ts';
import { outdatedBy, type WorkflowRun, workflowRuns } from '../../github/runs.ts';
import type { Landing } from './landing.ts';

export interface Result {
  name: string;
  state: 'passed' | 'skipped' | 'pending' | 'failed';
  url: string | null;
  /** What a pending one waits for, when that is not just its own end. */
  awaits?: string;
}

export interface Results {
  results: Result[];
  /** Runs of gstack's workflow that failed before a later one passed. */
  outdated: WorkflowRun[];
}

type CheckRun = Awaited<ReturnType<GitHub['api']['rest']['checks']['get']>>['data'];

export async function resultsOf(landing: Landing, ref: string): Promise<Results> {
  const { github, options } = landing;
  const { api, where } = github;
  const [checks, statuses] = await Promise.all([
    api.paginate(api.rest.checks.listForRef, { ...where, ref, per_page: 100 }),
    api.paginate(api.rest.repos.listCommitStatusesForRef, { ...where, ref, per_page: 100 }),
  ]);
  const runs = await workflowRuns(github, ref);
  const runOf = (check: CheckRun) => runs.find((run) => run.check_suite_id === check.check_suite?.id);
  const current = latestChecks(checks, runs, runOf);

  const byContext = new Map(statuses.toReversed().map((status) => [status.context, status]));
  const results = [
    ...(await Promise.all(current.map((check) => checkResult(landing, check, isRedone(runOf(check), runs))))),
    ...[...byContext.values()].map(
      ({ context, state, target_url }): Result => ({ name: context, state: stateOf(state), url: target_url }),
    ),
    ...withoutJobs(runs, checks),
  ];
  const gate = current.find(({ name, conclusion }) => name === CHECK_NAME && conclusion === 'success');
  const passed = gate && runOf(gate);
  return {
    results: results.filter(({ name }) => name === CHECK_NAME || !options.ignoreCheck?.includes(name)),
    outdated: passed ? outdatedBy(passed, runs) : [],
  };
}

/** A workflow that ran again, as after an approval, is judged by its latest run. Two workflows may share a job's name. */
function latestChecks(
  checks: CheckRun[],
  runs: WorkflowRun[],
  runOf: (check: CheckRun) => WorkflowRun | undefined,
): CheckRun[] {
  const latest = new Map<string, CheckRun>();
  for (const check of checks.toSorted((a, b) => a.id - b.id)) {
    const run = runOf(check);
    const gaveWay =
      run?.conclusion === 'cancelled' &&
      runs.some(({ id, workflow_id }) => workflow_id === run.workflow_id && id > run.id);
    const key = JSON.stringify([check.app?.id, run?.workflow_id, check.name]);
    if (!gaveWay && (stateOf(check.conclusion) !== 'skipped' || !latest.has(key))) latest.set(key, check);
  }
  return [...latest.values()];
}

/** A job that needs others has no check until they end, so until then its last failure is all that GitHub shows. */
function isRedone(run: WorkflowRun | undefined, runs: WorkflowRun[]): boolean {
  return runs.some(
    (other) =>
      other.workflow_id === run?.workflow_id &&
      other.status !== 'completed' &&
      (other !== run || (run.run_attempt ?? 1) > 1),
  );
}

async function checkResult(landing: Landing, check: CheckRun, redone: boolean): Promise<Result> {
  const { name, html_url: url } = check;
  const state = check.status === 'completed' ? stateOf(check.conclusion) : 'pending';
  if (state !== 'failed') return { name, state, url };
  if (redone) return { name, state: 'pending', url };
  const unapproved = name === CHECK_NAME ? await lacksOnlyApprovals(landing, check) : [];
  if (unapproved.length === 0) return { name, state, url };
  return { name, state: 'pending', url, awaits: `an approval, for ${listSome(unapproved)}` };
}

/** The checks that keep gstack's own red, if an approval would clear them all. Its annotations name them. */
async function lacksOnlyApprovals({ github, policy }: Landing, { id }: CheckRun): Promise<string[]> {
  const { api, where } = github;
  const asked = api.paginate(api.rest.checks.listAnnotations, { ...where, check_run_id: id, per_page: 100 });
  // The runner's own remark on the exit code has no title.
  const titles = ((await unlessRefused([403, 404], asked)) ?? []).flatMap(
    ({ annotation_level, title }) => (annotation_level === 'failure' && title) || [],
  );
  const unapproved = withProtection(policy).checks.filter(
    (check) =>
      (check.kind === 'role' || check.kind === 'approval') &&
      acceptedKinds(check).includes('person') &&
      titles.some((title) => title === `${check.id}: missing` || title === `${check.id}: stale`),
  );
  return unapproved.length === titles.length ? unapproved.map((check) => check.id) : [];
}

/** A workflow may have jobs still to come, be held as a fork's first one is, or have failed before any job. */
function withoutJobs(runs: WorkflowRun[], checks: CheckRun[]): Result[] {
  const latest = [...new Map(runs.map((run) => [run.workflow_id, run])).values()];
  return runs.flatMap((run): Result[] => {
    const named = { name: run.name ?? 'a workflow', url: run.html_url };
    if (run.status !== 'completed') return [{ ...named, state: 'pending' }];
    if (!latest.includes(run) || checks.some(({ check_suite }) => check_suite?.id === run.check_suite_id))
      return [];
    if (run.conclusion === 'action_required')
      return [{ ...named, state: 'pending', awaits: `a maintainer to let ${named.name} run` }];
    return stateOf(run.conclusion) === 'failed' ? [{ ...named, state: 'failed' }] : [];
  });
}

function stateOf(conclusion: string | null): Result['state'] {
  if (conclusion === 'skipped' || conclusion === 'neutral') return 'skipped';
  if (conclusion === 'success') return 'passed';
  return conclusion === 'pending' ? 'pending' : 'failed';
}
