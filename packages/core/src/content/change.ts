import { type CountedChange, diffTrees, diffTreesCounted, type FileChange } from '../git/diff.ts';
import { recall } from '../git/recall.ts';
import type { Repo } from '../git/repo.ts';
import { LEDGER_FOLDER } from '../paths.ts';
import { type Content, isSprintDocument } from './content.ts';
import { isLockfile } from './lockfiles.ts';
import type { Subject } from './subject.ts';

/** What a binary file counts for in `change.lines`, so that it is never small. */
const BINARY_LINES = 1_000_000;

/** The files that differ between a base and a tree's content. */
export function changedFiles(repo: Repo, base: string, tree: string, content: Content): CountedChange[] {
  const strays = content.strays();
  const hidden = strays.length > 0 ? diffTreesCounted(repo, base, tree, [LEDGER_FOLDER]) : [];
  const strayPaths = new Set(strays.map(({ path }) => path));
  // Asked of the tree less its ledger, so that the answer outlasts a new record.
  const question = { objects: [base], asked: ['changed files', content.besideLedger()] };
  const outside = recall(repo, question, () =>
    diffTreesCounted(repo, base, tree, [`:(exclude)${LEDGER_FOLDER}/`]).filter(isContent),
  );
  return [...outside, ...hidden.filter(({ path }) => strayPaths.has(path))];
}

export function isContent({ path, from, to }: FileChange): boolean {
  return [from, to].some((state) => state && !isSprintDocument(path, state));
}

/** A merge commit answers only for what differs from the branches that it takes in. */
export function withoutMergedWork(repo: Repo, subject: Subject, files: CountedChange[]): CountedChange[] {
  return subject.heads.slice(1).reduce((left, parent) => {
    const differing = new Set(diffTrees(repo, parent, subject.tree).map(({ path }) => path));
    return left.filter(({ path }) => differing.has(path));
  }, files);
}

export function countLines(files: CountedChange[]): number {
  return files.reduce((sum, { path, lines }) => sum + (isLockfile(path) ? 0 : (lines ?? BINARY_LINES)), 0);
}
