import { findCommit, listSome, plural, printable, type Repo, readHead, shortId } from '@gstack/core';

export interface GitState {
  worktree: string;
  branch?: string;
  commit?: string;
  /** As `git status --short` lists them. */
  uncommitted: string[];
}

export function gitState(repo: Repo): GitState {
  const args = [
    '--no-optional-locks',
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=normal',
  ];
  return { worktree: repo.root, ...readHead(repo), uncommitted: repo.git.fields(args) };
}

/** What has happened to the repository since, in sentences. */
export function changesSince(repo: Repo, then: GitState): string[] {
  const now = gitState(repo);
  const pathsOf = ({ uncommitted }: GitState) => uncommitted.map((line) => line.slice(3));
  const onlyIn = (a: GitState, b: GitState) => {
    const other = new Set(pathsOf(b));
    return listSome(
      pathsOf(a).filter((path) => !other.has(path)),
      8,
    );
  };
  const [fresh, settled] = [onlyIn(now, then), onlyIn(then, now)];
  const elsewhere = now.worktree !== then.worktree;
  return [
    now.branch !== then.branch &&
      `It was saved on ${then.branch ?? 'no branch'}; this is ${now.branch ?? 'no branch'}.`,
    elsewhere &&
      `It was saved in the worktree ${then.worktree}${settled && ', and its uncommitted work is there'}.`,
    now.commit !== then.commit && commitsSince(repo, then.commit),
    !elsewhere && settled && `Committed, stashed or undone since: ${settled}.`,
    fresh && `Uncommitted now, and not then: ${fresh}.`,
  ].flatMap((line) => (line ? [printable(line)] : []));
}

function commitsSince(repo: Repo, commit: string | undefined): string {
  if (!commit) return 'There was no commit then.';
  const behind =
    findCommit(repo, commit) &&
    repo.git.attempt(['merge-base', '--is-ancestor', commit, 'HEAD']).status === 0;
  if (!behind)
    return `Its commit ${shortId(commit)} is not in this history: it was rewritten, or is on another branch.`;
  const subjects = repo.git.lines(['log', '--no-show-signature', '--format=%h %s', `${commit}..HEAD`]);
  return `${plural(subjects.length, 'new commit')}: ${listSome(subjects, 5)}.`;
}
