import { join } from 'node:path';
import { OutOfTime, reportsFolder } from '@gstack/browser';
import { formatDuration, GstackError, POLICY_FILE } from '@gstack/core';
import type { Job, JobResult } from '../job.ts';
import { appIn, baseOf } from './apps.ts';
import { copyLinkedPackages } from './dependencies.ts';

/** The subject's app and the base's, for a check to build and serve. */
export async function appsFor({ context, workspace, workspaces, check }: Job) {
  // With no timeout of its own, a check is bounded by its builds' limit and its `time`, which may be longer.
  const endsAt = check.timeout && Date.now() + check.timeout;
  const { repo, policy } = context;
  if (!policy.app) throw new GstackError('policy', `${POLICY_FILE} has no app.`);
  const { static: folder, build } = policy.app;
  // What was built at some earlier time is not the content that the record would vouch for.
  if (
    folder &&
    !build &&
    repo.git.attempt(['check-ignore', '--quiet', '--', join(folder, 'index.html')]).status === 0
  ) {
    throw new GstackError('policy', `git ignores the app's folder, ${folder}, and no command builds it`, {
      fix: `Give "app" a "build" command in ${POLICY_FILE}.`,
    });
  }
  copyLinkedPackages(workspace(), workspaces.packagesRoot());
  const app = { ...appIn(workspace(), policy.app, repo.root), endsAt };
  return { app, ...(await baseOf(context, workspaces, app)) };
}

/** A check that runs past its timeout fails, as a command does. */
export async function unlessTimedOut({ timeoutMs }: Job, work: Promise<JobResult>): Promise<JobResult> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    return { passed: false, summary: `timed out after ${formatDuration(timeoutMs)}` };
  }
}

export function reportFolderFor({ context: { repo }, check, reportFolder }: Job): string {
  // In CI the checkout may be hostile, so nothing is written into it.
  return join(reportFolder ?? (repo.ci ? repo.cacheFolder() : reportsFolder(repo.root)), check.id);
}
