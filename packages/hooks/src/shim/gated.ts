import {
  assess,
  blockers,
  type Context,
  type ContextOptions,
  checksToRun,
  explainVerdict,
  gateContext,
  isInside,
  once,
  openContext,
  pushedSubject,
  type Repo,
  subjectAt,
  type Verdict,
  writeCommit,
} from '@gstack/core';
import { isHookLive } from '../git-hooks/live.ts';
import { type GitAction, gitAction } from '../guards/git-actions.ts';
import { realPath } from '../guards/paths.ts';
import { writesOf } from '../guards/writes.ts';
import type { Host } from '../hosts/host.ts';
import type { Call } from '../shell/call.ts';
import type { Objection } from './answer.ts';
import { effectOf } from './effects.ts';
import { type NextCommit, nextCommit, wayTo } from './next-commit.ts';
import { nextPush } from './next-push.ts';
import type { Projects } from './projects.ts';

/** A gated action within its line. */
export interface Attempt {
  host: Host;
  projects: Projects;
  repo: Repo;
  /** The calls that come before it. */
  earlier: readonly Call[];
}

export async function judgeCommit(attempt: Attempt, action: GitAction): Promise<Objection | undefined> {
  const { projects, repo, earlier } = attempt;
  const policy = await projects.policyOf(repo);
  const live = once(() => hookRuns(attempt, 'pre-commit'));
  if (earlier.some(makesRecords) && live()) return undefined;

  const next = nextCommit(repo, action, earlier);
  if ((!next.certain || writesFiles(attempt)) && !live()) return unforeseeable(attempt, 'commit');
  const context = await openContext({ repo, policy, subject: next.subject, actor: 'agent' });
  const verdict = assess(context, 'commit');
  if (verdict.open || (live() && hookCouldOpen(context, verdict, next.certain))) return undefined;
  const { flags, before } = wayTo(repo, next, projects.cwd);
  return refusal(attempt, assess({ ...context, flags }, 'commit'), { before });
}

export async function judgePush(attempt: Attempt, action: GitAction): Promise<Objection | undefined> {
  const { projects, repo, earlier } = attempt;
  const policy = await projects.policyOf(repo);
  const live = once(() => hookRuns(attempt, 'pre-push'));
  if (earlier.some(makesRecords) && live()) return undefined;

  const { remote, refs, ...push } = nextPush(repo, policy, action, earlier);
  const movesRefs = (call: Call) => effectOf(call) === 'move';
  const certain = push.certain && !earlier.some(movesRefs);
  const commit = earlier.map(gitAction).findLast((each) => each?.kind === 'commit');
  const next = commit && nextCommit(repo, commit, earlier.slice(0, earlier.indexOf(commit.call)));
  if (!certain && refs.length > 0 && !live()) return unforeseeable(attempt, 'push');

  for (const ref of refs) {
    const options = pushedSubject(repo, policy, remote, ref);
    if (!options) continue;
    const carriesCommit = next && ref.localId === next.subject.heads[0];
    if (options.base?.settled && !carriesCommit) continue;
    const context = await openContext({
      ...(carriesCommit ? withCommit(options, next) : options),
      actor: 'agent',
    });
    const verdict = assess(context, 'push');
    if (verdict.open || (live() && hookCouldOpen(context, verdict, certain))) continue;
    const { flags, before } = carriesCommit ? wayTo(repo, next, projects.cwd) : { ...context, before: '' };
    return refusal(attempt, assess({ ...context, flags }, 'push'), { before, about: ref.remoteRef });
  }
  return undefined;
}

/** The push as it will be once the line has made its commit. */
function withCommit(options: ContextOptions, { subject: { tree, heads } }: NextCommit): ContextOptions {
  const subject = subjectAt(writeCommit(options.repo, tree, heads), options.subject.branch);
  return { ...options, subject, base: options.base && { ...options.base, settled: false } };
}

export async function judgeDeploy(attempt: Attempt): Promise<Objection | undefined> {
  const { projects, repo, earlier } = attempt;
  const context = await gateContext(repo, await projects.policyOf(repo), 'deploy');
  const verdict = assess({ ...context, actor: 'agent' }, 'deploy');
  if (!verdict.open) return refusal(attempt, verdict);
  const changes = earlier.some((call) => effectOf(call) === 'move') || writesFiles(attempt);
  return changes ? unforeseeable(attempt, 'deploy') : undefined;
}

function hookRuns({ host, repo }: Attempt, hook: 'pre-commit' | 'pre-push'): boolean {
  return !host.disablesGitHooks && isHookLive(repo, hook);
}

/** After this the gate may be open, and the git hook will know. */
function makesRecords({ name, args }: Call): boolean {
  return name === 'gstack' && (args[0] === 'submit' || args[0] === 'run');
}

/** Whether the line first writes to a file of the repository that git does not ignore. */
function writesFiles({ repo, earlier }: Attempt): boolean {
  const paths = earlier.filter((call) => call.name !== 'git').flatMap(writesOf);
  return paths.some(({ path }) => {
    return isInside(repo.root, realPath(path)) && repo.git.attempt(['check-ignore', '-q', path]).status !== 0;
  });
}

/** Whether the hook would run all that is lacking. A check that has failed on this very content would fail again. */
function hookCouldOpen(context: Context, verdict: Verdict, certain: boolean): boolean {
  const runs = new Set(checksToRun(context, verdict).map(({ id }) => id));
  return blockers(verdict).every(
    ({ id, state, reads = [] }) =>
      reads.some((read) => runs.has(read)) || (runs.has(id) && !(certain && state === 'failed')),
  );
}

export function refusal(
  { projects, repo }: Pick<Attempt, 'projects' | 'repo'>,
  verdict: Verdict,
  { before = '', about = '' } = {},
): Objection {
  const text = explainVerdict(verdict, undefined, about.replace('refs/heads/', ''));
  // A fix that starts with a capital is advice in words.
  return { reason: text.replace(/^Fix: (?![A-Z])/m, () => `Fix: ${projects.goTo(repo)}${before}`) };
}

function unforeseeable({ host }: Attempt, gate: string): Objection {
  const why = host.disablesGitHooks
    ? `${host.title} switches git hooks off`
    : 'no hook would check it afterwards';
  return {
    reason:
      `gstack: this line may change what it is about to ${gate}, and ${why}, so the ${gate} gate cannot judge it.\n` +
      `Fix: Run the other commands first, then the ${gate} as a command of its own, with its arguments spelled out.`,
  };
}
