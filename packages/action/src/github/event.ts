import { branchOf, GstackError, type Repo, readText, resolveCommit, shortId } from '@gstack/core';
import * as z from 'zod';
import { hasCommit, parentsOf, type Remote, requireHistory, trunkBefore } from '../ci/history.ts';
import { type Pull, pullOf, pushTarget, type Target } from '../ci/target.ts';

const commitId = z.string().regex(/^[0-9a-f]{40,64}$/);
const user = z.object({ login: z.string() }).nullish();
const pullSchema = z.object({
  number: z.int(),
  user,
  head: z.object({ sha: commitId, ref: z.string() }),
  base: z.object({ ref: z.string() }),
  merged_at: z.string().nullish(),
  merge_commit_sha: z.string().nullish(),
});
const eventSchema = z.object({
  pull_request: pullSchema.optional(),
  merge_group: z.object({ base_sha: commitId, base_ref: z.string(), head_ref: z.string() }).optional(),
  ref: z.string().optional(),
  before: z.string().optional(),
  sender: user,
  repository: z.object({ default_branch: z.string().optional() }).optional(),
});

/** The token goes to git in its environment, and only for the server that issued it. */
export function githubRemote(token: string | undefined, env = process.env): Remote {
  const remote = { name: 'origin', setting: 'Set fetch-depth: 0 on actions/checkout.' };
  if (!token || !env.GITHUB_SERVER_URL) return remote;
  const key = `http.${env.GITHUB_SERVER_URL}/.extraheader`;
  const header = `Authorization: basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`;
  // The empty value drops the header that actions/checkout may have left: GitHub refuses two.
  const config = { KEY_0: key, VALUE_0: '', KEY_1: key, VALUE_1: header, COUNT: '2' };
  const variables = Object.entries(config).map(([name, value]) => [`GIT_CONFIG_${name}`, value]);
  return { ...remote, env: Object.fromEntries(variables) };
}

export async function githubTarget(repo: Repo, remote: Remote, env: NodeJS.ProcessEnv): Promise<Target> {
  const name = env.GITHUB_EVENT_NAME ?? '';
  if (name === 'pull_request_target' || name === 'workflow_run') {
    throw new GstackError(
      'usage',
      `Under ${name}, a pull request's code would run with the repository's secrets.`,
      {
        fix: 'Run this workflow on pull_request.',
      },
    );
  }
  const event = readEvent(env.GITHUB_EVENT_PATH ?? '');
  if (event.pull_request) {
    const pull = pullOf(event.pull_request);
    const base = `origin/${event.pull_request.base.ref}`;
    requireHistory(repo, remote, base);
    // An edit starts a run even after the merge, on the commit that the merge made.
    const { merged_at, merge_commit_sha: merged } = event.pull_request;
    if (merged_at && merged === resolveCommit(repo, 'HEAD') && hasCommit(repo, remote, pull.head)) {
      const before = trunkBefore(repo, merged, pull.head);
      return { kind: 'trunk', tip: before, base: before, branch: event.pull_request.base.ref };
    }
    requireCheckoutOf(repo, pull);
    return { kind: 'pull', tip: base, base, pull };
  }
  if (event.merge_group) {
    const { base_ref, base_sha, head_ref } = event.merge_group;
    const tip = `origin/${branchOf(base_ref) ?? base_ref}`;
    for (const revision of [tip, base_sha]) requireHistory(repo, remote, revision);
    return { kind: 'queue', tip, base: base_sha, queued: Number(/\/pr-(\d+)-\w+$/.exec(head_ref)?.[1]) };
  }
  const target = await pushTarget(repo, remote, {
    branch: branchOf(event.ref ?? '') ?? branchOf(env.GITHUB_REF ?? ''),
    // A run by hand or by the clock brings no new work.
    before: name === 'push' ? event.before : resolveCommit(repo, 'HEAD'),
    defaultBranch: event.repository?.default_branch ?? 'main',
  });
  return { ...target, author: event.sender?.login };
}

function readEvent(path: string): z.output<typeof eventSchema> {
  try {
    return eventSchema.parse(JSON.parse(readText(path) ?? ''));
  } catch (cause) {
    throw new GstackError('input', `GITHUB_EVENT_PATH (${path}) does not hold a GitHub event.`, {
      fix: 'Outside GitHub Actions, name the base with --base.',
      cause,
    });
  }
}

// The check, and any approval, will be taken to be about this head.
function requireCheckoutOf(repo: Repo, { number, head }: Pull): void {
  const commit = resolveCommit(repo, 'HEAD');
  if (commit === head || parentsOf(repo, commit)[1] === head) return;
  throw new GstackError(
    'state',
    `The checkout (${shortId(commit)}) is neither the head of pull request ${number} (${shortId(head)}) nor its merge commit.`,
    { fix: 'Leave out ref on actions/checkout. If the pull request has conflicts, resolve them.' },
  );
}
