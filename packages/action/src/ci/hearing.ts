import {
  type Base,
  type Context,
  commitSubject,
  findBase,
  mergeBase,
  namedBase,
  openContext,
  policyBase,
  type Repo,
  type Subject,
  shellQuote,
  trustAt,
} from '@gstack/core';
import { workflowAccess } from '../github/access.ts';
import { type Lookup, mergedPulls, queuedPull } from '../github/arrivals.ts';
import { connect, type GitHub, GitHubError } from '../github/client.ts';
import { githubRemote, githubTarget } from '../github/event.ts';
import { gitlabTarget } from './gitlab.ts';
import { type Governing, governingPolicy } from './governing.ts';
import { bringsOnly, exactName, mergedTree, parentsOf, type Remote } from './history.ts';
import { guessedTarget, namedTarget, type Pull, type Target } from './target.ts';

/** HEAD before the merge gate: what every CI job works from. */
export interface Hearing {
  context: Context;
  target: Target;
  governing: Governing;
  /** The pull requests that make up the whole change, if any do. */
  pulls: Pull[];
  /** Undefined off GitHub, and without a token. */
  github: (() => Promise<GitHub>) | undefined;
  remote: Remote;
  /** What GitHub could not be asked. */
  outage?: GitHubError;
  /** What a reader of the verdict should know. */
  notes: string[];
}

export interface HearingOptions {
  /** Outranks what the CI system says. */
  base?: string;
  /** Default: `GH_TOKEN` or `GITHUB_TOKEN`. */
  token?: string;
}

export async function openHearing(repo: Repo, options: HearingOptions = {}): Promise<Hearing> {
  const onGitHub = !options.base && process.env.GITHUB_ACTIONS === 'true';
  const access = onGitHub ? workflowAccess() : undefined;
  const token = options.token || access?.token;
  const github = access && token ? () => connect({ ...access, token }) : undefined;
  const remote = githubRemote(token);

  const target = onGitHub
    ? await githubTarget(repo, remote, process.env)
    : await otherTarget(repo, options.base);
  const governing = await governingPolicy(repo, target.tip);
  let pulls = target.pull ? [target.pull] : [];
  let outage: GitHubError | undefined;
  try {
    if (github && (target.kind === 'trunk' || target.queued))
      pulls = await arrivedPulls({ repo, remote, github: await github() }, target, governing);
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
    outage = error;
  }
  const context = await contextFor(repo, target, governing, pulls);
  return { context, target, governing, pulls, github, remote, outage, notes: [governing.account] };
}

function otherTarget(repo: Repo, base: string | undefined): Target | Promise<Target> {
  if (base) return namedTarget(repo, base);
  return process.env.GITLAB_CI ? gitlabTarget(repo, process.env) : guessedTarget(repo);
}

function arrivedPulls(
  lookup: Lookup,
  { queued, base = 'HEAD' }: Target,
  { policy }: Governing,
): Promise<Pull[]> {
  return queued ? queuedPull(lookup, queued, base) : mergedPulls(lookup, policy, base);
}

function contextFor(repo: Repo, target: Target, governing: Governing, pulls: Pull[]): Promise<Context> {
  const head = commitSubject(repo, 'HEAD');
  // A predicate must give on the trunk what it gave on the pull request.
  const shared = (key: 'author' | 'branch') =>
    pulls.every((pull) => pull[key] === pulls[0]?.[key]) ? pulls[0]?.[key] : undefined;
  const subject = { ...head, branch: shared('branch') ?? target.branch ?? head.branch };
  const base = baseFor(repo, subject, target, governing);
  const against = target.kind === 'queue' ? target.tip : target.base;
  return openContext({
    repo,
    subject,
    base,
    policy: governing.policy,
    policyCommit: governing.commit,
    trust: trustAt(repo, governing.commit),
    author: shared('author') ?? target.author,
    mergedHeads: pulls.length > 0 ? pulls.map((pull) => pull.head) : mergedHead(repo, base),
    flags: `--rev HEAD${against ? ` --base ${shellQuote(against)}` : ''}`,
  });
}

function baseFor(repo: Repo, subject: Subject, target: Target, { policy, own }: Governing): Base {
  const found = target.base ? baseCalled(repo, subject, target.base) : findBase(repo, policy, subject);
  // On the trunk itself, with no word of what it was before, all since the policy is judged.
  if (found.settled) return policyBase(repo, subject.tree);
  if (own !== 'adds' || !found.commit) return found;
  // A merge commit also holds what the trunk has gained since the policy was added on the branch.
  const adopted = policyBase(repo, subject.tree, found.commit);
  if (!adopted.commit || mergeBase(repo, adopted.commit, [found.commit]) === found.commit) return found;
  return { ...adopted, tree: mergedTree(repo, found.commit, adopted.commit) ?? adopted.tree };
}

function baseCalled(repo: Repo, subject: Subject, name: string): Base {
  const base = namedBase(repo, subject, exactName(name));
  return { ...base, reason: base.reason.replace(exactName(name), () => name) };
}

/** The branch that HEAD merges into the base, if it does nothing else. */
function mergedHead(repo: Repo, base: Base): string[] {
  const [first, second] = parentsOf(repo, 'HEAD');
  return first && first === base.commit && second && bringsOnly(repo, 'HEAD', second, first) ? [second] : [];
}
