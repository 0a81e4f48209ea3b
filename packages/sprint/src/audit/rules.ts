import {
  buildStamp,
  digestOf,
  GstackError,
  loadPolicyAt,
  POLICY_FILE,
  type Policy,
  type Repo,
  ROLES_FOLDER,
  readKeyed,
  SIGNERS_FILE,
  type SignerEntry,
  shortId,
  trustAt,
  writeKeyed,
} from '@gstack/core';
import type { Arrival } from './trail.ts';

/** The policy and the signers that a commit had to meet: those of the trunk just before it. */
export interface Rules {
  policy?: Policy;
  /** Why the policy of the time cannot be read. */
  unreadable?: string;
  signers: SignerEntry[];
}

/** Gives each commit its rules, and reads them again only after a commit that changed them. */
export async function* underTheirRules(repo: Repo, arrivals: Arrival[]): AsyncGenerator<[Arrival, Rules]> {
  const start = arrivals[0]?.commit.parents[0];
  let rules: Rules = start ? await rulesAt(repo, start) : { signers: [] };
  for (const arrival of arrivals) {
    const next = arrival.changes.some(({ path }) => isRule(path))
      ? await rulesAt(repo, arrival.commit.id)
      : rules;
    // Before there is a policy, a commit may bring its own signers, as the one that adopts gstack does.
    yield [arrival, rules.policy || rules.unreadable ? rules : { signers: next.signers }];
    rules = next;
  }
}

function isRule(path: string): boolean {
  return path === POLICY_FILE || path === SIGNERS_FILE || path.startsWith(`${ROLES_FOLDER}/`);
}

async function rulesAt(repo: Repo, commit: string): Promise<Rules> {
  const { signers } = trustAt(repo, commit);
  try {
    return { policy: await policyAt(repo, commit), signers };
  } catch (error) {
    if (!(error instanceof GstackError) || error.code === 'git') throw error;
    return { unreadable: error.message.replace(/\s+/g, ' '), signers };
  }
}

/** Loading the parser would take longer than the rest of a short audit, and a commit's policy never changes. */
async function policyAt(repo: Repo, commit: string): Promise<Policy | undefined> {
  const key = digestOf([buildStamp(), commit]);
  const slot = `past-policies/${key.slice(0, 2)}`;
  const known = readKeyed<Policy>(slot, key);
  if (known) return known;
  const policy = await loadPolicyAt(repo, commit, shortId(commit));
  if (policy) writeKeyed(slot, key, policy);
  return policy;
}
