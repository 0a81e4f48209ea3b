import { existsSync } from 'node:fs';
import {
  type Check,
  Content,
  type Context,
  changedFiles,
  folderInScope,
  GstackError,
  inScope,
  listSome,
  once,
  PrivateIndex,
  switchCommand,
} from '@gstack/core';
import { workApart } from './apart.ts';
import type { Checkout } from './checkout.ts';
import { foreignLockfiles } from './dependencies.ts';
import { environmentIn } from './environment.ts';
import { lenderOf } from './lender.ts';

export interface Workspace extends Omit<Checkout, 'projects'> {
  isPrivate: boolean;
  /** For the check's programs. */
  env: NodeJS.ProcessEnv;
  /** Variables under which a program's `git add` goes nowhere. */
  decoyIndex(): NodeJS.ProcessEnv;
}

/** Finds each check a folder that holds the subject: the working tree where that is so, else one private checkout. */
export class Workspaces {
  private readonly context: Context;

  constructor(context: Context) {
    this.context = context;
  }

  /** The worktree whose installed packages the checks use. */
  readonly packagesRoot = once(() => lenderOf(this.context.repo) ?? this.context.repo.root);

  private readonly disk = once(() => {
    const { repo } = this.context;
    const index = PrivateIndex.of(repo).addAll();
    const tree = index.tree();
    // A snapshot holds only a submodule's commit, not the edits or new files inside it.
    const dirtySubmodules = existsSync(repo.path('.gitmodules'))
      ? index.run(['diff', '--name-only', '-z', '--ignore-submodules=none']).split('\0').slice(0, -1)
      : [];
    return { index, tree, content: new Content(repo, tree), dirtySubmodules };
  });

  /** Whether the working tree differs from the subject in what the check depends on, or lacks the packages. */
  needsCheckout(check: Check): boolean {
    if (this.packagesRoot() !== this.context.repo.root) return true;
    const { content, dirtySubmodules } = this.disk();
    const dirty = dirtySubmodules.some((path) => folderInScope(check, path) !== 'none');
    return dirty || content.id(check) !== this.context.content.id(check);
  }

  /** The files for which that is so. */
  differences(check: Check): string[] {
    const { repo, subject } = this.context;
    const { tree, content, dirtySubmodules } = this.disk();
    const paths = changedFiles(repo, subject.tree, tree, content).map(({ path }) => path);
    return [...new Set([...paths.filter(inScope(check)), ...dirtySubmodules])];
  }

  readonly inPlace = once((): Workspace => {
    const { repo } = this.context;
    const { index } = this.disk();
    const decoyIndex = () => {
      const { GIT_INDEX_FILE, GIT_OBJECT_DIRECTORY, GIT_ALTERNATE_OBJECT_DIRECTORIES } = new PrivateIndex(
        repo.store(),
        index.file,
      ).git.env;
      return { GIT_INDEX_FILE, GIT_OBJECT_DIRECTORY, GIT_ALTERNATE_OBJECT_DIRECTORIES };
    };
    return { folder: repo.root, index, isPrivate: false, env: environmentIn(repo.root), decoyIndex };
  });

  readonly subjectCheckout = once(() => {
    const { repo, subject } = this.context;
    const foreign = this.foreignLockfiles(subject.tree);
    if (foreign.length === 0) return this.checkOut(subject.tree, subject.heads);
    const paths = foreign.map((path) => repo.shellPath(path)).join(' ');
    const move = switchCommand(this.context);
    const forCommit = move
      ? `Switch to ${subject.branch} and install its dependencies.`
      : `git commit -m 'chore: update the lockfile' -- ${paths}`;
    throw new GstackError(
      'state',
      `the installed dependencies are from another ${listSome(foreign)} than the one being checked`,
      {
        fix: subject.kind === 'commit' ? forCommit : `git add ${paths}`,
      },
    );
  });

  /** The lockfiles for which what is installed here does not fit that tree. */
  foreignLockfiles(tree: string): string[] {
    return foreignLockfiles(this.context.repo, this.packagesRoot(), this.disk().tree, tree);
  }

  /** A new private checkout of any tree, with the dependencies linked in. */
  checkOut(tree: string, parents: string[] = []): Workspace {
    const { repo, policy } = this.context;
    const apart = workApart(repo, tree, { parents, packagesRoot: this.packagesRoot(), link: policy.link });
    return { ...apart, isPrivate: true, decoyIndex: () => ({}) };
  }
}
