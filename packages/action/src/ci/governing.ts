import {
  GstackError,
  loadPolicyAt,
  POLICY_FILE,
  type Policy,
  type Repo,
  resolveCommit,
  shortId,
} from '@gstack/core';
import { exactName, isCommitId } from './history.ts';

export interface Governing {
  policy: Policy;
  /** The revision that the policy came from. */
  from: string;
  /** The commit whose signers, roles, scan rules and baselines apply. */
  commit: string;
  /** Why the change is judged by its own policy. */
  own?: 'adds' | 'repairs';
  /** Which policy was used, as a sentence. */
  account: string;
}

/** The base tip's policy. Only a change that first adds one, or repairs a broken one, is judged by its own. */
export async function governingPolicy(repo: Repo, tip: string | undefined): Promise<Governing> {
  const head = resolveCommit(repo, 'HEAD');
  const commit = tip ? resolveCommit(repo, exactName(tip)) : head;
  const from = isCommitId(tip) ? shortId(tip) : (tip ?? 'HEAD');
  const [based, own] = await Promise.all([tryPolicy(repo, commit, from), tryPolicy(repo, head, 'HEAD')]);
  // Once merged, a policy that cannot be read would stop everyone.
  if (own instanceof GstackError) throw own;

  if (based instanceof GstackError) {
    if (!own) throw based;
    const account = `The policy of ${from} cannot be used, so this change is judged by the one that it repairs, and needs an approval. The signers are those of ${from}.`;
    return { policy: { ...own, protect: undefined }, from: 'HEAD', commit, own: 'repairs', account };
  }
  if (based)
    return { policy: based, from, commit, account: `The policy and the signers are those of ${from}.` };
  if (!own) {
    throw new GstackError('policy', `Neither HEAD nor its base has a ${POLICY_FILE}.`, {
      fix: `Commit the ${POLICY_FILE} that init wrote.`,
    });
  }
  const account = `There is no policy on ${from}, so this change is judged by the policy and the signers that it adds.`;
  return { policy: own, from: 'HEAD', commit: head, own: 'adds', account };
}

/** What is wrong with the policy is given, and not thrown. */
export function tryPolicy(
  repo: Repo,
  commit: string,
  name: string,
): Promise<Policy | GstackError | undefined> {
  return loadPolicyAt(repo, commit, name).catch((error: unknown) => {
    if (error instanceof GstackError && (error.code === 'policy' || error.code === 'limit')) return error;
    throw error;
  });
}
