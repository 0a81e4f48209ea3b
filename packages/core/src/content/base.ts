import { join } from 'node:path';
import { GstackError } from '../errors.ts';
import { emptyTree, findCommit, resolveCommit, shortId, writeCommit } from '../git/objects.ts';
import { isShallow, lastDeployed, mergeBase } from '../git/refs.ts';
import type { Repo } from '../git/repo.ts';
import { POLICY_FILE } from '../paths.ts';
import type { Policy } from '../policy/types.ts';
import { readText } from '../system/files.ts';
import { shellQuote } from '../text.ts';
import type { Subject } from './subject.ts';
import { isTrunk, type TrunkRef, trunkRefs } from './trunks.ts';

/** What the subject is compared with. */
export interface Base {
  /** Undefined before the first commit. */
  commit: string | undefined;
  /** A tree or commit id. */
  tree: string;
  reason: string;
  /** The subject is on a remote trunk already, so a push or merge has nothing to judge. */
  settled?: boolean;
  /** It moves with every commit, so it does not mark where a piece of work began. */
  rolling?: boolean;
}

type Trunks = Pick<Policy, 'trunks'>;

export function baseAt(commit: string, reason: string): Base {
  return { commit, tree: commit, reason };
}

export function describeBase({ commit, reason }: Pick<Base, 'commit' | 'reason'>): string {
  return commit ? `${shortId(commit)} (${reason})` : `none (${reason})`;
}

export function findBase(repo: Repo, policy: Trunks, subject: Subject): Base {
  const tip = tipOf(repo, subject);
  if (!tip) return { commit: undefined, tree: emptyTree(repo), reason: 'there is no commit yet' };
  const stacked = stackBase(repo, policy, subject, tip);
  if (stacked) return stacked;

  const trunks = trunkRefs(repo, policy);
  const remote = trunks.filter((trunk) => trunk.remote);
  const shared = baseAmong(repo, subject, remote);
  if (shared) return shared;
  if (remote.length === 0) {
    const [head = tip] = subject.heads;
    if (isTrunk(policy, subject.branch) && subject.kind !== 'commit')
      return { ...baseAt(head, 'HEAD: the trunk has no remote'), rolling: true };
    const local = baseAmong(repo, subject, trunks);
    if (local && !local.settled) return local;
  }
  if (!isTrunk(policy, subject.branch)) refusePartialClone(repo, policy, trunks);
  return policyBase(repo, tip);
}

/** The nearest merge base with any of the refs. */
export function baseAmong(
  repo: Repo,
  subject: Subject,
  refs: Pick<TrunkRef, 'name' | 'commit'>[],
): Base | undefined {
  const tip = tipOf(repo, subject);
  const commit =
    tip &&
    mergeBase(
      repo,
      tip,
      refs.map((ref) => ref.commit),
    );
  if (!commit) return undefined;
  const exact = refs.find((ref) => ref.commit === commit);
  const names =
    exact?.name ??
    refs
      .map((ref) => ref.name)
      .slice(0, 3)
      .join(' or ');
  if (subject.kind === 'commit' && commit === tip)
    return { ...baseAt(commit, `already on ${names}`), settled: true };
  return baseAt(commit, exact ? names : `merge base with ${names}`);
}

/** The base that a person asked for, with `--base`. */
export function namedBase(repo: Repo, subject: Subject, revision: string): Base {
  const base = baseAmong(repo, subject, [{ name: revision, commit: resolveCommit(repo, revision) }]);
  if (base) return { ...base, settled: false };
  throw new GstackError('state', `"${revision}" shares no history with what is judged.`, {
    fix: isShallow(repo) ? 'git fetch --unshallow' : 'Name a commit or branch that this work started from.',
  });
}

export function deployBase(repo: Repo, head: string): Base {
  const deployed = lastDeployed(repo);
  if (deployed) return baseAt(deployed, 'the last deploy');
  const own = repo.git.lines(['tag', '--points-at', head]).map((tag) => `--exclude=${tag}`);
  const { status, stdout } = repo.git.attempt(['describe', '--tags', '--abbrev=0', ...own, head]);
  const tag = stdout.toString().trim();
  return status === 0
    ? baseAt(resolveCommit(repo, `refs/tags/${tag}`), `tag ${tag}`)
    : policyBase(repo, head);
}

/** The first commit that added the policy; with none, everything is new. */
export function policyBase(repo: Repo, tip: string, since?: string): Base {
  const range = since ? [tip, `^${since}`] : [tip];
  const args = [
    'log',
    '--format=%H',
    '--no-patch',
    '--no-show-signature',
    '--no-follow',
    '--diff-filter=A',
    '--topo-order',
  ];
  const added = repo
    .store()
    .lines([...args, ...range, '--', POLICY_FILE])
    .at(-1);
  if (!added) return { commit: undefined, tree: emptyTree(repo), reason: `no commit has ${POLICY_FILE}` };
  // A shallow clone's oldest commit seems to add every file.
  if (isShallow(repo) && !findCommit(repo, `${added}^`)) throw shallowClone();
  return baseAt(added, `the commit that added ${POLICY_FILE}`);
}

// A merge in progress has two heads, and the base may lie behind either.
function tipOf(repo: Repo, { heads, tree }: Subject): string | undefined {
  return heads.length > 1 ? writeCommit(repo, tree, heads) : heads[0];
}

function stackBase(repo: Repo, policy: Trunks, subject: Subject, tip: string): Base | undefined {
  if (repo.ci || !subject.branch || isTrunk(policy, subject.branch)) return undefined;
  // Few repositories have the setting, and a look at the file is much quicker than asking git.
  if (!/gstackbase|\[include/i.test(readText(join(repo.commonDir, 'config')) ?? '')) return undefined;
  const name = repo.config(`branch.${subject.branch}.gstackbase`);
  const commit = name && name !== subject.branch && findCommit(repo, name);
  if (!commit) return undefined;
  // Once the parent has merged and this branch has moved on, a trunk is nearer.
  const remote = trunkRefs(repo, policy).filter((trunk) => trunk.remote);
  const base = baseAmong(repo, subject, [{ name, commit }, ...remote]);
  return subject.kind === 'commit' && base?.commit === tip ? undefined : base;
}

function refusePartialClone(repo: Repo, policy: Trunks, trunks: TrunkRef[]): void {
  const remote = repo.git
    .lines(['remote'])
    .find((name) => repo.config(`remote.${name}.fetch`)?.includes('*') === false);
  if (remote && trunks.length === 0) {
    const deepen = isShallow(repo) ? ' --unshallow' : '';
    throw new GstackError(
      'state',
      `This clone has one branch, and no trunk (${policy.trunks.join(', ')}) to compare with.`,
      {
        fix: `git remote set-branches ${shellQuote(remote)} '*' && git fetch${deepen} ${shellQuote(remote)}`,
      },
    );
  }
  if (isShallow(repo)) throw shallowClone();
}

function shallowClone(): GstackError {
  return new GstackError('state', 'This clone is shallow, and the base is not in it.', {
    fix: 'git fetch --unshallow',
  });
}
