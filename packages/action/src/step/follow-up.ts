// What the deciding job does on GitHub after its verdict, which never depends on it. Each gives a remark for the log.
import type { Hearing } from '../ci/hearing.ts';
import type { Pull } from '../ci/target.ts';
import { type GitHub, GitHubError } from '../github/client.ts';
import { postComment } from '../github/comment.ts';
import { outdatedBy, rerun, workflowRuns } from '../github/runs.ts';

type Remark = Promise<string | undefined>;

export function comment(hearing: Hearing, text: string): Remark {
  return tryOnPull(hearing, 'the comment was left out', async (github, { number }) =>
    (await postComment(github, number, text)) ? undefined : 'the token cannot write, so there is no comment',
  );
}

/** Once a review has opened the gate, reruns the run that failed without it. */
export async function clearOutdated(hearing: Hearing, env = process.env): Remark {
  if (env.GITHUB_EVENT_NAME !== 'pull_request_review') return undefined;
  return tryOnPull(hearing, 'earlier runs were not looked at', async (github, { number, head }) => {
    const runs = await workflowRuns(github, head);
    const own = runs.find(({ id }) => String(id) === env.GITHUB_RUN_ID);
    const [outdated] = own ? outdatedBy(own, runs) : [];
    if (!outdated) return undefined;
    // A rerun would cancel the run of a later push.
    const { data } = await github.api.rest.pulls.get({ ...github.where, pull_number: number });
    if (data.head.sha !== head) return undefined;
    return (await rerun(github, outdated))
      ? `the run that failed before this review runs again: ${outdated.html_url}`
      : `if the run that failed before this review blocks the merge, re-run it: ${outdated.html_url}`;
  });
}

async function tryOnPull(
  { github, target }: Hearing,
  failure: string,
  work: (github: GitHub, pull: Pull) => Remark,
): Remark {
  if (!github || !target.pull) return undefined;
  try {
    return await work(await github(), target.pull);
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
    return `${failure}. ${error.message}`;
  }
}
