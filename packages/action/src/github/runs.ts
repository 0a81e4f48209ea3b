// The workflow runs of one commit.
import { type GitHub, unlessRefused } from './client.ts';

export type WorkflowRun = Awaited<ReturnType<GitHub['api']['rest']['actions']['getWorkflowRun']>>['data'];

/** Oldest first. Empty when the token may not read them. */
export async function workflowRuns({ api, where }: GitHub, head_sha: string): Promise<WorkflowRun[]> {
  const asked = api.paginate(api.rest.actions.listWorkflowRunsForRepo, { ...where, head_sha, per_page: 100 });
  return ((await unlessRefused([403, 404], asked)) ?? []).sort((a, b) => a.id - b.id);
}

/**
 * GitHub keeps a workflow's latest run for each event. The `pull_request` run that failed for want of an
 * approval therefore stays red beside the `pull_request_review` run that has passed, and can block the merge.
 */
export function outdatedBy(passed: WorkflowRun, runs: WorkflowRun[]): WorkflowRun[] {
  const own = runs.filter(({ workflow_id }) => workflow_id === passed.workflow_id);
  const latest = new Map(own.map((run) => [run.event, run]));
  return [...latest.values()].filter(({ id, conclusion }) => id < passed.id && conclusion === 'failure');
}

/** Runs the failed jobs again, which then read the approvals afresh. False when the token may not. */
export async function rerun({ api, where }: GitHub, { id }: WorkflowRun): Promise<boolean> {
  const asked = api.rest.actions.reRunWorkflowFailedJobs({ ...where, run_id: id });
  return Boolean(await unlessRefused([403, 404], asked));
}
