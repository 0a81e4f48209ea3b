import { resolveCommit } from '../git/objects.ts';
import { PrivateIndex } from '../git/private-index.ts';
import { branchOf, mergeHeads, readHead } from '../git/refs.ts';
import type { Repo } from '../git/repo.ts';
import { stagedTree } from '../git/staged-tree.ts';

/** The content that is judged. */
export interface Subject {
  kind: 'index' | 'worktree' | 'commit';
  /** A tree or commit id. A snapshot's tree is seen only through `repo.store()`. */
  tree: string;
  /** The commit itself; or, for content not yet committed, the commits that would be its parents. */
  heads: string[];
  branch: string | undefined;
}

/** What a commit would hold if it were made from the index, or from a changed copy of it. */
export function indexSubject(repo: Repo, copy?: PrivateIndex): Subject {
  const { commit, branch } = readHead(repo);
  const tree = copy ? copy.tree() : stagedTree(repo);
  return { kind: 'index', tree, heads: commit ? [commit, ...mergeHeads(repo)] : [], branch };
}

export function worktreeSubject(repo: Repo): Subject {
  return { ...indexSubject(repo, PrivateIndex.of(repo).addAll()), kind: 'worktree' };
}

export function commitSubject(repo: Repo, revision: string): Subject {
  const commit = resolveCommit(repo, revision);
  const ref = () =>
    repo.git.text(['rev-parse', '--symbolic-full-name', '--verify', '--end-of-options', revision]);
  return subjectAt(commit, revision === 'HEAD' ? readHead(repo).branch : branchOf(ref()));
}

export function subjectAt(commit: string, branch?: string): Subject {
  return { kind: 'commit', tree: commit, heads: [commit], branch };
}
