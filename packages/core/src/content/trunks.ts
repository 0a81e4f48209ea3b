import { branchOf } from '../git/refs.ts';
import type { Repo } from '../git/repo.ts';
import type { Policy } from '../policy/types.ts';

export interface TrunkRef {
  /** As a person names it: `origin/main` or `main`. */
  name: string;
  branch: string;
  commit: string;
  remote: string | undefined;
}

type Trunks = Pick<Policy, 'trunks'>;

export function isTrunk({ trunks }: Trunks, branch: string | undefined): boolean {
  if (branch === undefined) return false;
  return trunks.some((trunk) => {
    const pattern = trunk
      .replace(/[.+?^${}()|[\]\\]/g, '\\$&')
      .replace(/\*+/g, (stars) => (stars === '*' ? '[^/]*' : '.*'));
    return new RegExp(`^${pattern}$`).test(branch);
  });
}

/** Every trunk, here and on any remote, in the policy's order. */
export function trunkRefs(repo: Repo, policy: Trunks): TrunkRef[] {
  const patterns = policy.trunks.flatMap((trunk) => [`refs/remotes/*/${trunk}`, `refs/heads/${trunk}`]);
  const refs = repo.git
    .lines(['for-each-ref', '--format=%(objectname) %(refname)', ...patterns])
    .map((line) => {
      const [commit = '', ref = ''] = line.split(' ');
      const [, remote, branch = branchOf(ref) ?? ''] = /^refs\/remotes\/([^/]+)\/(.+)/.exec(ref) ?? [];
      return { name: remote ? `${remote}/${branch}` : branch, branch, commit, remote };
    });
  return [
    ...new Set(
      policy.trunks.flatMap((trunk) => refs.filter((ref) => isTrunk({ trunks: [trunk] }, ref.branch))),
    ),
  ];
}
