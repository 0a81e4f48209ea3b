import { Git, listSome, plural, remembered } from '@gstack/core';
import { hasGlob } from '../../shell/call.ts';
import { isFolder } from '../paths.ts';

// A line may name hundreds of paths, and nothing runs between the questions about them.
const answers = new Map<string, string[]>();

// These only add detail or soften a rule, so a folder that git cannot answer for gives an empty answer.
function ask(cwd: string, args: string[]): string[] {
  return remembered(answers, [cwd, ...args].join('\0'), () => {
    if (!isFolder(cwd)) return [];
    const { status, stdout } = new Git(cwd).attempt(['--no-optional-locks', ...args]);
    const separator = args.includes('-z') ? '\0' : '\n';
    return status === 0 ? stdout.toString().split(separator).filter(Boolean) : [];
  });
}

export function trackedFiles(cwd: string, path: string): string[] {
  return ask(cwd, ['ls-files', '-z', '--', path, `${path}/*`]);
}

export function isIgnored(cwd: string, path: string): boolean {
  // The second form is for a folder that does not exist yet.
  return ask(cwd, ['check-ignore', '--', path, `${path}/`]).length > 0;
}

export function changedFiles(cwd: string, paths: string[] = []): string[] {
  return ask(cwd, ['diff', '--name-only', '-z', 'HEAD', '--', ...paths]);
}

export function untrackedFiles(cwd: string, paths: string[] = [], { ignored = false } = {}): string[] {
  const which = [
    '--others',
    '--directory',
    '--no-empty-directory',
    '--exclude-standard',
    ...(ignored ? ['--ignored'] : []),
  ];
  return ask(cwd, ['ls-files', '-z', ...which, '--', ...paths]);
}

/** Also a branch that only a remote has, which `git checkout` would follow. */
export function isRevision(cwd: string, word: string): boolean {
  return (
    ask(cwd, ['rev-parse', '--quiet', '--verify', '--end-of-options', word]).length > 0 ||
    (!hasGlob(word) && ask(cwd, ['for-each-ref', '--format=%(refname)', `refs/remotes/*/${word}`]).length > 0)
  );
}

export function countCommits(cwd: string, range: string[]): number {
  return Number(ask(cwd, ['rev-list', '--count', ...range, '--'])[0] ?? 0);
}

/** `2 files (a.js, b.js)`, or the fallback when there are none to name. */
export function nameFiles(files: string[], fallback: string): string {
  return files.length > 0 ? `${plural(files.length, 'file')} (${listSome(files)})` : fallback;
}
