import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import {
  childEnvironment,
  findRepo,
  Git,
  GstackError,
  listTree,
  MODE,
  PrivateIndex,
  type Repo,
  scratchFolder,
  sweepScratch,
  writeAtomic,
  writeCommit,
} from '@gstack/core';
import { projectsIn } from './installed.ts';

export interface Checkout {
  folder: string;
  /** Knows the files as they were checked out. */
  index: PrivateIndex;
  /** The folders that may have packages installed, those in submodules too. */
  projects: string[];
}

/**
 * Writes a tree or commit out in a temporary folder, which is far from the real one, so that no tool finds a
 * file there by looking upwards. It has no dependencies yet.
 */
export function checkOut(repo: Repo, tree: string, parents: string[] = []): Checkout {
  sweepScratch();
  const folder = join(scratchFolder('checkout'), basename(repo.root));
  return writeOut(repo, tree, parents, folder);
}

function writeOut(repo: Repo, tree: string, parents: string[], folder: string): Checkout {
  const index = writeFiles(repo, tree, folder);
  makeRepository(repo, folder, parents[0] === tree ? tree : writeCommit(repo, index.tree(), parents), index);
  const below = existsSync(join(folder, '.gitmodules')) ? writeSubmodules(repo, tree, folder) : [];
  return { folder, index, projects: [...projectsIn(index.git), ...below] };
}

// The real repository does the writing, so that its filters (LFS, line endings) apply.
function writeFiles(repo: Repo, tree: string, folder: string): PrivateIndex {
  mkdirSync(folder, { recursive: true });
  const index = new PrivateIndex(
    new Git(folder, { ...repo.store().env, GIT_DIR: repo.gitDir, GIT_WORK_TREE: folder }),
  );
  const whole = ['core.sparseCheckout=false', 'index.sparse=false', 'checkout.workers=0'].flatMap((each) => [
    '-c',
    each,
  ]);
  index.run([...whole, 'read-tree', '--reset', '-u', '--no-recurse-submodules', tree]);
  return index;
}

/** Returns their projects. */
function writeSubmodules(repo: Repo, tree: string, folder: string): string[] {
  const submodules = listTree(repo, tree).filter(({ mode }) => mode === MODE.submodule);
  return submodules.flatMap(({ path, id }) => {
    // One that is not checked out here stays empty there too.
    const inner =
      existsSync(repo.path(path, '.git')) && findRepo(repo.path(path), { env: childEnvironment(), ci: true });
    if (!inner) return [];
    if (inner.git.attempt(['cat-file', '-e', id]).status !== 0) {
      throw new GstackError('state', `the submodule ${path} lacks the commit ${id}`, {
        fix: `git -C ${repo.shellPath(path)} fetch`,
      });
    }
    return writeOut(inner, id, [id], join(folder, path)).projects.map((each) => posix.join(path, each));
  });
}

// Tests and tools often ask git about the project. This repository borrows the objects and can harm nothing.
function makeRepository(repo: Repo, folder: string, commit: string, index: PrivateIndex): void {
  const git = new Git(folder);
  const inGitDir = (path: string) => join(folder, '.git', path);
  git.text(['init', '--quiet', '--template=', `--object-format=${repo.objectFormat}`]);
  writeAtomic(
    inGitDir('objects/info/alternates'),
    `${repo.objectsDir}\n${repo.store().env.GIT_OBJECT_DIRECTORY}\n`,
  );
  copyFileSync(index.file, inGitDir('index'));
  if (existsSync(join(repo.commonDir, 'shallow')))
    copyFileSync(join(repo.commonDir, 'shallow'), inGitDir('shallow'));
  const refs = repo.git.lines([
    'for-each-ref',
    '--sort=-creatordate',
    '--count=200',
    '--format=create %(refname) %(objectname)',
    'refs/tags',
    'refs/remotes',
  ]);
  const input = [...refs, 'option no-deref', `update HEAD ${commit}`, ''].join('\n');
  git.text(['-c', 'core.hooksPath=/dev/null', 'update-ref', '--stdin'], { input });
}
