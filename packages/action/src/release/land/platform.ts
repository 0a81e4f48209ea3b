// A deploy that something else runs when the trunk moves.
import type { Policy } from '@gstack/core';
import { Stopped } from '../steps.ts';
import type { Landing } from './landing.ts';
import { Broken } from './rollback.ts';
import { visit } from './visit.ts';

type Platform = Exclude<NonNullable<Policy['release']>['deploy'], string | undefined>;

export function waitForPlatform(landing: Landing, platform: Platform, commit: string): Promise<void> {
  return landing.waitFor(async () => {
    if ('environment' in platform) return pendingDeployment(landing, platform.environment, commit);
    if ('workflow' in platform) return pendingWorkflow(landing, platform.workflow, commit);
    const { text } = await visit(platform.versionUrl);
    return text?.includes(commit.slice(0, 7))
      ? undefined
      : `${platform.versionUrl} to name ${commit.slice(0, 7)}`;
  });
}

async function pendingDeployment(
  { github }: Landing,
  environment: string,
  sha: string,
): Promise<string | undefined> {
  const { api, where } = github;
  const [deployment] = (await api.rest.repos.listDeployments({ ...where, sha, environment })).data;
  if (!deployment) return `a deployment to ${environment}`;
  const statuses = (await api.rest.repos.listDeploymentStatuses({ ...where, deployment_id: deployment.id }))
    .data;
  // A deployment turns inactive when a later one takes its place.
  const status = statuses.find(({ state }) => state !== 'inactive');
  if (status?.state === 'failure' || status?.state === 'error')
    throw new Broken(
      'deploy',
      `the deployment to ${environment} failed: ${status.log_url || status.description}`,
    );
  return status?.state === 'success' ? undefined : `the deployment to ${environment}`;
}

async function pendingWorkflow(
  { github, target: branch }: Landing,
  workflow_id: string,
  head_sha: string,
): Promise<string | undefined> {
  const { api, where } = github;
  // A merge queue has tested this very commit on a branch of its own, and that run deployed nothing.
  const { data } = await api.rest.actions.listWorkflowRuns({ ...where, workflow_id, head_sha, branch });
  const [run] = data.workflow_runs;
  if (run?.status !== 'completed') return `the workflow ${workflow_id}`;
  if (run.conclusion === 'success') return undefined;
  const reason = `the workflow ${workflow_id} ended as ${run.conclusion}: ${run.html_url}`;
  // A run that gave way to a later one has broken nothing, and a rollback would undo that later deploy.
  if (run.conclusion === 'cancelled' || run.conclusion === 'skipped')
    throw new Stopped({ step: 'deploy', reason });
  throw new Broken('deploy', reason);
}
