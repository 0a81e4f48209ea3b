import {
  branchOf,
  findCommit,
  isTrunk,
  type Policy,
  type PushedRef,
  type Repo,
  readHead,
} from '@gstack/core';
import type { GitAction } from '../guards/git-actions.ts';
import { type Call, isUnknown } from '../shell/call.ts';
import { gitCall } from '../shell/git-call.ts';

export interface NextPush {
  remote: string;
  /** As git would give them to the pre-push hook, going by what was last fetched. */
  refs: PushedRef[];
  /** False when a ref could not be told, and HEAD stands in for it. */
  certain: boolean;
}

export function nextPush(
  repo: Repo,
  policy: Policy,
  { options }: GitAction,
  earlier: readonly Call[],
): NextPush {
  const head = readHead(repo);
  const setting = (name: string) => repo.config(`branch.${head.branch}.${name}`);
  const [named, ...words] = options.operands;
  const remote =
    named ?? setting('pushremote') ?? repo.config('remote.pushdefault') ?? setting('remote') ?? 'origin';
  if (options.has('-d', '--delete')) return { remote, refs: [], certain: true };

  const specs = words.flatMap((word, at) => (word === 'tag' && words[at + 1] ? [] : word.replace(/^\+/, '')));
  if (options.has('--all', '--branches', '--mirror')) specs.push('refs/heads/*');
  if (options.has('--tags', '--mirror')) specs.push('refs/tags/*');
  if (specs.length === 0) {
    const mode = repo.config('push.default');
    const upstream = mode === 'upstream' ? setting('merge') : undefined;
    const usual = mode === 'matching' ? ':' : `HEAD:${upstream ?? head.branch ?? 'HEAD'}`;
    specs.push(repo.config(`remote.${remote}.push`)?.replace(/^\+/, '') ?? usual);
  }

  // A tag that the line makes first is not there to look at yet.
  const tagsFirst = specs.includes('refs/tags/*') && earlier.some((call) => gitCall(call)?.command === 'tag');
  if (tagsFirst) specs.push('HEAD:refs/tags/new');

  let certain = !tagsFirst;
  const refs = specs
    .flatMap((spec) => expand(repo, spec))
    .flatMap((spec): PushedRef[] => {
      const [source = '', target] = spec.split(':');
      if (source === '') return [];
      const isHead = source === 'HEAD' || source === head.branch;
      const found = isHead ? head.commit : isUnknown(source) ? undefined : findCommit(repo, source);
      const localId = found ?? head.commit;
      if (!localId) return [];
      certain &&= found !== undefined || spec === 'refs/tags/*';
      const localRef = found && !isHead ? fullName(repo, source) : 'HEAD';
      const name = target && !isUnknown(target) ? target : localRef === 'HEAD' ? head.branch : localRef;
      const remoteRef = name?.startsWith('refs/') ? name : `refs/heads/${name ?? 'HEAD'}`;
      // What the remote has matters only for a trunk.
      const branch = branchOf(remoteRef);
      const known = isTrunk(policy, branch)
        ? findCommit(repo, `refs/remotes/${remote}/${branch}`)
        : undefined;
      const remoteId = known ?? '0'.repeat(localId.length);
      return [{ localRef, localId, remoteRef, remoteId }];
    });
  return { remote, refs, certain };
}

function fullName(repo: Repo, source: string): string {
  return (
    repo.git.text(['rev-parse', '--symbolic-full-name', '--verify', '--end-of-options', source]) || source
  );
}

/** The refs that a pattern stands for. Tags that a remote's branch already holds have nothing new in them. */
function expand(repo: Repo, spec: string): string[] {
  const pattern = spec === ':' ? 'refs/heads/*' : (spec.split(':')[0] ?? '');
  if (!pattern.includes('*')) return [spec];
  const format = '--format=%(refname) %(objectname) %(*objectname)';
  const refs = repo.git
    .lines(['for-each-ref', format, pattern.replace(/\/\*$/, '')])
    .map((line) => line.split(' '));
  if (refs.length === 0) return [spec];
  const unpushed = new Set(repo.git.lines(['rev-list', '--tags', '--not', '--remotes']));
  return refs.flatMap(([name = '', id = '', peeled]) =>
    name.startsWith('refs/tags/') && !unpushed.has(peeled || id) ? [] : name,
  );
}
