import {
  closeSync,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readFileSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { GstackError } from '../errors.ts';
import { unlessMissing } from '../system/files.ts';
import { scratchPath } from '../system/scratch.ts';
import { type FileState, idOf, modeOf } from './objects.ts';
import type { Repo } from './repo.ts';
import { type Git, gitFailure } from './run.ts';

// Keeps git from writing beside the real index, running hooks, or trusting anything but the files themselves.
const PRIVATE = [
  'core.splitIndex=false',
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.ignoreStat=false',
  'core.safecrlf=false',
].flatMap((setting) => ['-c', setting]);

/** A copy of an index that gstack may change freely. The user's own is never locked or written. */
export class PrivateIndex {
  readonly file = scratchPath('index');
  readonly git: Git;

  /** Starts as a copy of `source`, or empty. */
  constructor(git: Git, source?: string) {
    this.git = git.with({ GIT_INDEX_FILE: this.file });
    const fd = source && unlessMissing(() => openSync(source, 'r'));
    if (typeof fd !== 'number') return;
    const { atime, mtimeMs } = fstatSync(fd);
    writeFileSync(this.file, readFileSync(fd));
    closeSync(fd);
    // git rereads files as new as the index. A later time would hide an edit made in that same instant.
    utimesSync(this.file, atime, Math.floor(mtimeMs / 1000));
  }

  static of(repo: Repo): PrivateIndex {
    return new PrivateIndex(repo.store(), repo.indexFile);
  }

  run(args: string[], input?: string): string {
    return this.git.text([...PRIVATE, ...args], { input });
  }

  tree(): string {
    const args = [...PRIVATE, 'write-tree'];
    const { status, stdout, stderr } = this.git.attempt(args);
    if (status === 0) return stdout.toString().trim();
    if (!stderr.includes('unmerged')) throw gitFailure(args, stderr);
    throw new GstackError('state', 'The index has unresolved conflicts.', {
      fix: 'Resolve the files that `git status` lists, and `git add` them.',
    });
  }

  /** Takes in the whole working tree, untracked files included. */
  addAll(): this {
    this.forgetPromises();
    const args = [...PRIVATE, 'add', '--all', '--sparse', '--ignore-errors'];
    const { status, stderr } = this.git.attempt(args);
    // A repository inside the working tree that has no commit yet cannot be added, by us or by the user.
    const faults = stderr.split('\n').filter((line) => /^(error|fatal):/.test(line));
    const harmless = faults.every((line) =>
      /does not have a commit checked out|unable to index file '.*\/'/.test(line),
    );
    if (status !== 0 && !(status === 1 && harmless)) throw gitFailure(args, stderr);
    return this;
  }

  set(files: { path: string; to: FileState }[], noId: string): void {
    this.run(['update-index', '-z', '--index-info'], indexInfo(files, noId));
  }

  /** Files in the index that now differ on disk, a submodule with edits of its own included. */
  changedOnDisk(): string[] {
    const args = [
      '-c',
      'diff.autoRefreshIndex=true',
      'diff',
      '--name-only',
      '-z',
      '--ignore-submodules=untracked',
    ];
    return this.git.fields([...PRIVATE, ...args]);
  }

  // `assume-unchanged` and `skip-worktree` make git overlook an edit, which a check would still see.
  private forgetPromises(): void {
    if (!existsSync(this.file)) return;
    const listed = `\0${this.git.text(['ls-files', '-v', '-z'])}`;
    const flagged = [...listed.matchAll(/\0([a-zS]) ([^\0]+)/g)].flatMap(([, flag = '', path = '']) => {
      const sparse = flag.toUpperCase() === 'S' && !unlessMissing(() => lstatSync(join(this.git.cwd, path)));
      return sparse ? [] : [`${path}\0`];
    });
    if (flagged.length === 0) return;
    for (const flag of ['--no-assume-unchanged', '--no-skip-worktree']) {
      this.run(['update-index', flag, '-z', '--stdin'], flagged.join(''));
    }
  }
}

/** Input for `git update-index -z --index-info`. A removal needs an id of the right length, and ignores it. */
export function indexInfo(files: { path: string; to: FileState }[], noId = ''): string {
  return files.map(({ path, to }) => `${to ? `${modeOf(to)} ${idOf(to)}` : `0 ${noId}`}\t${path}\0`).join('');
}
