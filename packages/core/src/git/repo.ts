import { mkdirSync } from 'node:fs';
import { delimiter, join, relative, sep } from 'node:path';
import { sha256 } from '../digest.ts';
import { GstackError } from '../errors.ts';
import { once } from '../lazy.ts';
import { CACHE_FOLDER } from '../paths.ts';
import { gstackProgram } from '../system/command-line.ts';
import { ignoredFolder } from '../system/files.ts';
import { scratchFolder } from '../system/scratch.ts';
import { shellQuote } from '../text.ts';
import { Git, gitFailure } from './run.ts';

export interface RepoOptions {
  /** Defaults to our own, so that a hook sees the index that git is about to commit. */
  env?: NodeJS.ProcessEnv;
  /** The checkout may be hostile: keep all state outside it, and trust no cache, local key or local record. */
  ci?: boolean;
  /** Where the reader of a printed command stands. Defaults to where the repository was opened. */
  shellFolder?: string;
  /** The caller will not move HEAD, so one answer from git can be used throughout. */
  still?: boolean;
}

const WHERE = [
  'rev-parse',
  '--path-format=absolute',
  ...['--show-toplevel', '--git-dir', '--git-common-dir', '--show-object-format'],
  ...['--git-path', 'objects', '--git-path', 'index'],
];

// These give no lines before the first commit.
const HEAD = ['--revs-only', 'HEAD', '--symbolic-full-name', 'HEAD'];

/** One worktree of one repository. */
export class Repo {
  readonly root: string;
  readonly gitDir: string;
  readonly commonDir: string;
  readonly objectFormat: string;
  readonly objectsDir: string;
  /** During `git commit -a` or `git commit <path>` this is git's temporary index. */
  readonly indexFile: string;
  readonly ci: boolean;
  /** HEAD's commit and ref, in a repository that was opened as `still` and has a commit. */
  readonly head: [commit: string, ref: string] | undefined;
  /** git as the user has it. Use it for refs and for anything that the user keeps. */
  readonly git: Git;
  private readonly shellFolder: string;

  constructor(answer: string[], cwd: string, options: RepoOptions) {
    const [root = '', gitDir = '', commonDir = '', objectFormat = '', objectsDir = '', indexFile = ''] =
      answer;
    this.root = root;
    this.gitDir = gitDir;
    this.commonDir = commonDir;
    this.objectFormat = objectFormat;
    this.objectsDir = objectsDir;
    this.indexFile = indexFile;
    this.ci = options.ci ?? false;
    const [commit, ref] = answer.slice(6);
    this.head = commit && ref ? [commit, ref] : undefined;

    const { GIT_INDEX_FILE: _index, GIT_PREFIX: prefix, ...env } = options.env ?? process.env;
    // These may be relative to a folder that we are about to leave.
    const located = env.GIT_DIR || env.GIT_WORK_TREE ? { GIT_DIR: gitDir, GIT_WORK_TREE: root } : {};
    this.git = new Git(root, { ...env, ...located });
    this.shellFolder = options.shellFolder ?? (prefix ? join(root, prefix) : cwd);
  }

  path(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  /** The name of one of this worktree's entries in the user's cache. */
  cacheName(kind: string): string {
    return `${kind}-${sha256(this.root).slice(0, 16)}`;
  }

  /** Ignored state of this worktree. */
  readonly cacheFolder = once(() =>
    this.ci ? scratchFolder('cache') : ignoredFolder(this.path(CACHE_FOLDER)),
  );

  /** git that also sees snapshots, and writes new objects only to gstack's own folder: `.git` may be read-only. */
  readonly store = once(() => {
    const own = join(this.cacheFolder(), 'objects');
    mkdirSync(own, { recursive: true });
    const real = this.objectsDir.includes(delimiter) ? JSON.stringify(this.objectsDir) : this.objectsDir;
    return this.git.with({ GIT_OBJECT_DIRECTORY: own, GIT_ALTERNATE_OBJECT_DIRECTORIES: real });
  });

  private readonly settings = once(() => {
    const entries = this.git.fields(['config', '--list', '-z']).map((entry) => {
      const [name = '', ...value] = entry.split('\n');
      return [name, value.join('\n')] as const;
    });
    return new Map(entries);
  });

  /** A git setting. Section and key are in lower case, as git lists them. */
  config(name: string): string | undefined {
    return this.settings().get(name);
  }

  /** A path in the repository, as one shell word that works where the reader stands. */
  shellPath(path: string): string {
    return shellQuote(relative(this.shellFolder, this.path(path)).replaceAll(sep, '/') || '.');
  }

  /** A gstack command line that works as printed. */
  command(args: string): string {
    return `${gstackProgram(this.root, this.shellFolder)} ${args}`;
  }
}

/** Undefined outside a working tree. */
export function findRepo(cwd = process.cwd(), options: RepoOptions = {}): Repo | undefined {
  const { status, stdout, stderr } = new Git(cwd, options.env ?? process.env).attempt([
    ...WHERE,
    ...(options.still ? HEAD : []),
  ]);
  const answer = stdout.toString().split('\n');
  // An old git repeats an option that it does not know, and every later line would be misread.
  if (answer[0]?.startsWith('--'))
    throw new GstackError('tool', 'This git is too old for gstack.', { fix: 'Install git 2.39 or later.' });
  if (status === 0) return new Repo(answer, cwd, options);
  if (/not a git repository|must be run in a work tree/.test(stderr)) return undefined;
  throw gitFailure(WHERE, stderr);
}

export function openRepo(cwd = process.cwd(), options: RepoOptions = {}): Repo {
  const repo = findRepo(cwd, options);
  if (repo) return repo;
  throw new GstackError('usage', `${cwd} is not in a git repository.`, {
    fix: 'Go to your project, or run: git init',
  });
}
