import { availableParallelism } from 'node:os';
import { type FileChange, parseRawDiff, type Repo } from '@gstack/core';
import type { Commit } from './commits.ts';

export interface LineCount {
  path: string;
  /** Set when the file was renamed. */
  oldPath?: string;
  added: number;
  removed: number;
  binary: boolean;
}

/** What one commit changed from its first parent. Each list is filled when its option was given. */
export interface CommitDiff {
  /** From `--raw`, without renames. */
  changes: FileChange[];
  /** From `--numstat`. */
  counts: LineCount[];
}

const SMALLEST_SHARE = 100;
const MOST_PROCESSES = 4;

/** The diffs of many commits, in their order. One git takes one core, so the work is shared out. */
export async function diffCommits(repo: Repo, commits: Commit[], options: string[]): Promise<CommitDiff[]> {
  const processes = Math.min(MOST_PROCESSES, availableParallelism());
  const size = Math.max(SMALLEST_SHARE, Math.ceil(commits.length / processes));
  const shares = Array.from({ length: Math.ceil(commits.length / size) }, (_, at) =>
    diffShare(repo, commits.slice(at * size, (at + 1) * size), options),
  );
  return (await Promise.all(shares)).flat();
}

async function diffShare(repo: Repo, commits: Commit[], options: string[]): Promise<CommitDiff[]> {
  const args = ['diff-tree', '--stdin', '--always', '--root', '-r', '-z', ...options];
  // git's own limits let it hold on to most of a large pack.
  const memory = ['core.packedGitLimit=16m', 'core.packedGitWindowSize=4m', 'core.deltaBaseCacheLimit=16m'];
  const output = await repo.git.bytesAsync([...memory.flatMap((limit) => ['-c', limit]), ...args], {
    env: { GIT_FLUSH: '0' },
    input: commits.map(({ id, parents: [first] }) => (first ? `${id} ${first}\n` : `${id}\n`)).join(''),
  });
  return parseDiffs(output.toString());
}

function parseDiffs(output: string): CommitDiff[] {
  let at = 0;
  const next = () => {
    const start = at;
    at = output.indexOf('\0', start) + 1 || output.length + 1;
    return output.slice(start, at - 1);
  };
  const diffs: CommitDiff[] = [];
  while (at < output.length) {
    const field = next();
    const [, added, removed, path] = /^([\d-]+)\t([\d-]+)\t(.*)$/s.exec(field) ?? [];
    if (field.startsWith(':')) diffs.at(-1)?.changes.push(...parseRawDiff([field, next()]));
    else if (added === undefined) diffs.push({ changes: [], counts: [] });
    else {
      const oldPath = path ? undefined : next();
      diffs.at(-1)?.counts.push({
        path: path || next(),
        oldPath,
        added: Number(added) || 0,
        removed: Number(removed) || 0,
        binary: added === '-',
      });
    }
  }
  return diffs;
}
