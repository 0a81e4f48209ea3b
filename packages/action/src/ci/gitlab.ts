import type { Repo } from '@gstack/core';
import { type Remote, requireHistory } from './history.ts';
import { pushTarget, type Target } from './target.ts';

const ORIGIN: Remote = { name: 'origin', setting: 'Set GIT_DEPTH: 0 under variables in .gitlab-ci.yml.' };

/** GitLab names who started a pipeline and not who wrote the change, so `author` stays empty. */
export async function gitlabTarget(repo: Repo, env: NodeJS.ProcessEnv): Promise<Target> {
  const into = env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME;
  if (!into) {
    const defaultBranch = env.CI_DEFAULT_BRANCH ?? 'main';
    // A runner keeps its clone between jobs, and fetches only the pipeline's own ref.
    if (env.CI_COMMIT_BRANCH !== defaultBranch)
      requireHistory(repo, ORIGIN, `origin/${defaultBranch}`, { fresh: true });
    return pushTarget(repo, ORIGIN, {
      branch: env.CI_COMMIT_BRANCH,
      before: env.CI_COMMIT_BEFORE_SHA,
      defaultBranch,
    });
  }
  const base = `origin/${into}`;
  const inFork = env.CI_MERGE_REQUEST_PROJECT_URL && env.CI_MERGE_REQUEST_PROJECT_ID !== env.CI_PROJECT_ID;
  if (inFork) requireHistory(repo, ORIGIN, 'HEAD');
  const remote = inFork ? { ...ORIGIN, name: `${env.CI_MERGE_REQUEST_PROJECT_URL}.git` } : ORIGIN;
  requireHistory(repo, remote, base, { fresh: true });
  return { kind: 'pull', tip: base, base, branch: env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME };
}
