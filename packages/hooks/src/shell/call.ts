import { homedir } from 'node:os';
import { basename, resolve, sep } from 'node:path';

/** One program that a line would start. A value that only running could tell is left as `${NAME}`. */
export interface Call {
  /** Without folder, version or `.exe`. Empty for a bare redirect. */
  name: string;
  args: string[];
  cwd: string;
  /** The variables that the line itself has set so far. */
  env: ReadonlyMap<string, string>;
  /** Standard input, where the line spells it out. */
  input?: string;
  /** The files that its output is redirected to. */
  outputs: string[];
  /** It runs in a container or on another machine, so its paths are not ours. */
  remote: boolean;
  /** The wrapper, shell or package script that starts it. */
  parent?: Call;
  /** All that it does is to start the calls that name it as their parent. */
  delegates?: boolean;
}

/** What a wrapper starts: a program with its arguments, or text for a shell. */
export interface Launch {
  argv?: string[];
  script?: string;
  /** `$1` and so on, for a script. */
  parameters?: string[];
  cwd?: string;
  env?: Record<string, string>;
  remote?: boolean;
}

export const UNKNOWN = '${_}';

export function isUnknown(word: string): boolean {
  return word.includes('${');
}

export function hasGlob(word: string): boolean {
  return /[*?]|\[.+\]/.test(word);
}

export function programName(word: string): string {
  // `$GIT commit`: the variable's name is the best evidence there is.
  if (/^\$\{git(_?(bin|cmd|exe|path))?\}$/i.test(word)) return 'git';
  return basename(word).replace(/(?<=.)(\.(exe|cmd|[\d.]+)|@.*|(?<=^gstack)\.cjs)$/, '');
}

/** A path that starts with an unknown value could be anywhere, so it stays as it is. */
export function pathFrom(cwd: string, word: string): string {
  if (word.startsWith('${') || word.startsWith('/dev/fd/')) return word;
  if (word === '~' || word.startsWith('~/')) return resolve(homedir(), word.slice(2));
  return cwd.startsWith('${') && !word.startsWith('/') ? `${cwd}/${word}` : resolve(cwd, nativePath(word));
}

/** Git Bash spells `C:\p` as `/c/p`. */
export function nativePath(path: string): string {
  return process.platform === 'win32' ? path.replace(/^\/([a-z])(\/|$)/i, '$1:/') : path;
}

/** For matching a path against a pattern that is written with `/`. */
export function withSlashes(path: string): string {
  return path.replaceAll(sep, '/');
}

/** A container often has the project mounted, so a commit there may be one of ours. Another machine's is not. */
export function isOnAnotherMachine(call: Call): boolean {
  return call.remote && !lineage(call).some(({ name }) => /^(docker|podman)/.test(name));
}

/** The call and everything that it was started through, innermost first. */
export function lineage(call: Call): Call[] {
  return call.parent ? [call, ...lineage(call.parent)] : [call];
}
