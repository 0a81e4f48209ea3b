import { GstackError, isShallow, type Repo } from '@gstack/core';
import { type Commit, readCommits } from '../history/commits.ts';
import { type CommitDiff, diffCommits } from '../history/diffs.ts';

const DIFF = ['--raw', '--numstat', '--no-renames', '--ignore-submodules=none'];

/** The first-parent line of a range, oldest first, with what each commit answers for. */
export async function readRange(
  repo: Repo,
  range: string,
): Promise<{ commits: Commit[]; diffs: CommitDiff[] }> {
  const ends = endsOf(repo, range);
  const commits = readCommits(repo, ['--first-parent', '--reverse', ...ends]);
  if (commits[0]?.parents.length === 0 && isShallow(repo)) {
    throw new GstackError('state', `This clone is shallow, and does not hold all of ${range}.`, {
      fix: 'git fetch --unshallow',
    });
  }
  const diffs = await diffCommits(repo, commits, DIFF);

  // In `main..branch`, a merge of main answers only for what differs from both sides, and its base is main.
  const merges = ends.length > 1 ? commits.filter(({ parents }) => parents.length > 1) : [];
  const inRange = new Set(merges.length > 0 ? repo.git.lines(['rev-list', ...ends, '--']) : []);
  for (const merge of merges.filter(({ parents }) => !inRange.has(parents[1] ?? ''))) {
    const at = commits.indexOf(merge);
    const [fromTrunk] = await diffCommits(repo, [{ ...merge, parents: merge.parents.slice(1) }], DIFF);
    const fromBranch = new Set(diffs[at]?.changes.map(({ path }) => path));
    const inBoth = ({ path }: { path: string }) => fromBranch.has(path);
    if (fromTrunk)
      diffs[at] = { changes: fromTrunk.changes.filter(inBoth), counts: fromTrunk.counts.filter(inBoth) };
  }
  return { commits, diffs };
}

function endsOf(repo: Repo, range: string): string[] {
  const { status, stdout } = repo.git.attempt(['rev-parse', '--revs-only', '--end-of-options', range, '--']);
  const ids: string[] = stdout.toString().match(/^\^?[0-9a-f]{40,64}$/gm) ?? [];
  if (status === 0 && ids.filter((id) => !id.startsWith('^')).length === 1) return ids;
  throw new GstackError('usage', `"${range}" is not a commit or a range of commits here.`, {
    fix: 'Give a branch, such as main, or two ends with two dots, such as v1.2.0..main.',
  });
}
