import { diffTrees, type FileChange } from '../git/diff.ts';
import { replayState } from '../git/merge.ts';
import { recall } from '../git/recall.ts';
import { shallowEdge } from '../git/refs.ts';
import type { Repo } from '../git/repo.ts';
import { LEDGER_FOLDER } from '../paths.ts';
import { isContent } from './change.ts';

const COMMITS_SEARCHED = 500;

/** Whether the files exactly undo one of the latest commits up to the base. */
export function isRevert(repo: Repo, base: string | undefined, files: FileChange[]): boolean {
  if (!base || files.length === 0) return false;
  const question = { objects: [base], asked: ['is a revert', files, shallowEdge(repo)] };
  return recall(repo, question, () => undoesRecent(repo, base, files));
}

function undoesRecent(repo: Repo, base: string, files: FileChange[]): boolean {
  const history = repo.git.lines(['rev-list', '--parents', `--max-count=${COMMITS_SEARCHED}`, base]);
  const parents = new Map(history.map((line) => line.split(' ', 2) as [string, string | undefined]));
  const input = [...parents].map(([commit, parent]) => (parent ? `${commit} ${parent}\n` : '')).join('');
  // A candidate touches every file, so a few of them narrow the search at little cost.
  const sample = files.slice(0, 20).map(({ path }) => path);
  const args = ['--literal-pathspecs', 'diff-tree', '--stdin', '-r', '-z', '--name-only', '--no-renames'];
  const listed = repo.git.fields([...args, '--', ...sample], { input });
  return listed.some((commit, at) => {
    const parent = parents.get(commit);
    const touched = listed.slice(at + 1, at + 1 + sample.length);
    if (!parent || !sample.every((path) => touched.includes(path))) return false;
    return undoes(
      repo,
      files,
      diffTrees(repo, commit, parent, [`:(exclude)${LEDGER_FOLDER}/`]).filter(isContent),
    );
  });
}

function undoes(repo: Repo, files: FileChange[], inverse: FileChange[]): boolean {
  const edits = new Map(inverse.map((edit) => [edit.path, edit]));
  if (edits.size !== files.length) return false;
  return files.every(({ path, from, to }) => {
    const edit = edits.get(path);
    return edit !== undefined && replayState(repo, edit, from) === to;
  });
}
