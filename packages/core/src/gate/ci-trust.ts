import { trunkRefs } from '../content/trunks.ts';
import { stateAt } from '../git/objects.ts';
import { trustAt, verifyEnvelope } from '../ledger/trust.ts';
import { POLICY_FILE } from '../paths.ts';
import type { Context } from './context.ts';
import type { Verdict } from './verdict.ts';

/** The checks that pass here on a signature that CI, which goes by the trunk's signers, will not trust. */
export function untrustedInCi({ repo, policy, subject, shared }: Context, verdict: Verdict): string[] {
  const attested = verdict.checks.filter(({ records }) => records?.length);
  if (attested.length === 0) return [];
  const trunk = trunkRefs(repo, policy).find(
    ({ remote, commit }) => remote && stateAt(repo, commit, POLICY_FILE),
  );
  const trust = trustAt(repo, trunk?.commit ?? subject.tree);
  const strangers = shared.committed
    .recent()
    .filter(({ envelope }) => envelope && !verifyEnvelope(envelope, trust).trusted);
  return attested
    .filter(({ records }) => strangers.some(({ path }) => records?.includes(path)))
    .map(({ id }) => id);
}
