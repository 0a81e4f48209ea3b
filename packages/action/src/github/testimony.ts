// What GitHub knows of a commit on the trunk that the ledger has no evidence for.
import { type Repo, remembered } from '@gstack/core';
import { type Testimony, trunkRemote, type Witness } from '@gstack/sprint';
import { bringsOnly, hasCommit, ORIGIN, trunkBefore } from '../ci/history.ts';
import { pullOf } from '../ci/target.ts';
import { findGitHub } from './access.ts';
import { approversOf } from './approvals.ts';
import { type ListedPull, type Lookup, mergedWith, wasChecked } from './arrivals.ts';
import { connect } from './client.ts';

/** Undefined when the repository is not known to be on GitHub. */
export function githubWitness(repo: Repo): { ask: Witness; hasToken: boolean } | undefined {
  const name = trunkRemote(repo) ?? ORIGIN.name;
  const access = findGitHub(repo, name);
  if (!access) return undefined;
  const heard = new Map<number, Promise<Heard | undefined>>();
  const ask: Witness = async (commit) => {
    const lookup = { repo, remote: { ...ORIGIN, name }, github: await connect(access) };
    for (const pull of await mergedWith(lookup.github, commit)) {
      const found = await remembered(heard, pull.number, () => hear(lookup, pull));
      if (found?.commits.includes(commit)) return found.testimony;
    }
    return undefined;
  };
  return { ask, hasToken: Boolean(access.token) };
}

interface Heard {
  /** What the pull request put on the trunk's own line. */
  commits: string[];
  testimony: Testimony;
}

/** GitHub names the pull request, and git confirms that the trunk got its work and nothing else. */
async function hear(lookup: Lookup, listed: ListedPull): Promise<Heard | undefined> {
  const { repo, remote, github } = lookup;
  const { merge_commit_sha: merged, merged_at, html_url: url } = listed;
  const pull = pullOf(listed);
  if (!merged || !merged_at || ![merged, pull.head].every((id) => hasCommit(repo, remote, id)))
    return undefined;
  const base = trunkBefore(repo, merged, pull.head);
  if (!bringsOnly(repo, merged, pull.head, base)) return undefined;
  const [approvers, checked] = await Promise.all([
    approversOf(lookup, pull, { base, until: merged_at }),
    wasChecked(github, pull, merged_at),
  ]);
  const { number, author, branch } = pull;
  return {
    commits: repo.git.lines(['rev-list', '--first-parent', merged, `^${base}`, '--']),
    testimony: { number, url, author, branch, approvers, checked },
  };
}
