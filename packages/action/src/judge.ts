import { type RunOptions, runGate } from '@gstack/checks';
import {
  type Context,
  commitSubject,
  findBase,
  findCommit,
  GstackError,
  loadPolicyAt,
  namedBase,
  openContext,
  POLICY_FILE,
  type Policy,
  policyBase,
  type Repo,
  resolveCommit,
  shellQuote,
  trunkRefs,
  trustAt,
  type Verdict,
} from '@gstack/core';

export interface CiVerdict extends Verdict {
  /** The revision whose policy and signers were used. */
  policyFrom: string;
}

// The change under judgment must not get to say which branch is the trunk.
const USUAL_TRUNKS = { trunks: ['main', 'master', 'trunk', 'develop'] };

/** Reruns the checks on HEAD and decides the merge gate, under the base branch's policy. */
export async function judgeHead(
  repo: Repo,
  baseName: string | undefined,
  options: RunOptions,
): Promise<CiVerdict> {
  const { context, policyFrom } = await ciContext(repo, baseName);
  const { verdict } = await runGate(context, 'merge', options);
  return { ...verdict, policyFrom };
}

async function ciContext(
  repo: Repo,
  baseName: string | undefined,
): Promise<{ context: Context; policyFrom: string }> {
  const subject = commitSubject(repo, 'HEAD');
  const { policy, name, commit } = await governingPolicy(repo, baseName ?? defaultTrunk(repo));
  const found = baseName ? namedBase(repo, subject, baseName) : findBase(repo, policy, subject);
  // On the trunk itself, with no word of what it was before, all since the policy is judged.
  const base = found.settled ? policyBase(repo, subject.tree) : found;
  const flags = `--rev HEAD${baseName ? ` --base ${shellQuote(baseName)}` : ''}`;
  return {
    context: await openContext({
      repo,
      policy,
      subject,
      base,
      flags,
      trust: trustAt(repo, commit),
      policyCommit: commit,
    }),
    policyFrom: name,
  };
}

function defaultTrunk(repo: Repo): string | undefined {
  const trunks = trunkRefs(repo, USUAL_TRUNKS);
  const remoteDefault = findCommit(repo, 'refs/remotes/origin/HEAD') && 'origin/HEAD';
  return trunks.find(({ remote }) => remote)?.name ?? trunks[0]?.name ?? remoteDefault;
}

/** The base tip's policy. Only a change that first adds one is judged by its own. */
async function governingPolicy(
  repo: Repo,
  tip: string | undefined,
): Promise<{ policy: Policy; name: string; commit: string }> {
  for (const name of tip ? [tip, 'HEAD'] : ['HEAD']) {
    const commit = resolveCommit(repo, name);
    const policy = await loadPolicyAt(repo, commit, name);
    if (policy) return { policy, name, commit };
  }
  throw new GstackError('policy', `Neither HEAD nor its base has a ${POLICY_FILE}.`, {
    fix: `Commit the ${POLICY_FILE} that init wrote.`,
  });
}
