import { join } from 'node:path';
import { reportsFolder } from '@gstack/browser';
import { GstackError, POLICY_FILE } from '@gstack/core';
import type { Job } from '../job.ts';
import { appIn, baseOf } from './apps.ts';
import { copyLinkedPackages } from './dependencies.ts';

/** The subject's app and the base's, for a check to build and serve. */
export async function appsFor({ context, workspace, workspaces, timeoutMs }: Job) {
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
  copyLinkedPackages(workspace(), repo.root);
  const app = { ...appIn(workspace(), policy.app, repo.root), buildMs: timeoutMs };
  return { app, ...(await baseOf(context, workspaces, app)) };
}

export function reportFolderFor({ context: { repo }, check, reportFolder }: Job): string {
  // In CI the checkout may be hostile, so nothing is written into it.
  return join(reportFolder ?? (repo.ci ? repo.cacheFolder() : reportsFolder(repo.root)), check.id);
}
