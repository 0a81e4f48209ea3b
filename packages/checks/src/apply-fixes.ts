import { lstatSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  type Context,
  emptyTree,
  type FileChange,
  GstackError,
  idOf,
  indexInfo,
  keepBlobs,
  messageOf,
  openContext,
  PrivateIndex,
  type Repo,
  replayBytes,
  writeAtomic,
} from '@gstack/core';
import type { Workspace } from './workspace/workspaces.ts';

/**
 * Carries a fixer's edits to the index and the working tree, and returns the context of the new subject. Each write
 * is one rename and nothing is put aside, so a kill at any moment loses nothing.
 */
export function applyFixes(context: Context, workspace: Workspace, fixes: FileChange[]): Promise<Context> {
  const { repo, subject } = context;
  const failure = updateIndex(repo, fixes);
  if (failure && subject.kind === 'index') {
    throw new GstackError('git', `its fixes could not be staged: ${failure}`, {
      fix: 'Try again once git can write its index.',
    });
  }
  if (workspace.isPrivate) for (const fix of fixes) updateWorkingFile(repo, fix);

  const index = new PrivateIndex(repo.store());
  index.run(['read-tree', subject.tree]);
  index.set(fixes, emptyTree(repo));
  return openContext({ ...context, subject: { ...subject, tree: index.tree() } });
}

/** Stages the fix of each file that is staged exactly as the fixer found it. Returns git's complaint, if any. */
function updateIndex(repo: Repo, fixes: FileChange[]): string | undefined {
  const git = repo.git.with({ GIT_INDEX_FILE: repo.indexFile });
  const staged = new Set(git.fields(['ls-files', '--stage', '-z']));
  const applying = fixes.filter(({ path, from }) => staged.has(`${from.replace(':', ' ')} 0\t${path}`));
  if (applying.length === 0) return undefined;
  try {
    keepBlobs(
      repo,
      applying.map(({ to }) => to),
    );
  } catch (error) {
    return messageOf(error);
  }

  // `git commit <path>` commits a temporary index, and keeps the one that will last in index.lock.
  const partial = basename(repo.indexFile).startsWith('next-index-');
  for (const file of [repo.indexFile, ...(partial ? [join(repo.gitDir, 'index.lock')] : [])]) {
    const input = indexInfo(applying, emptyTree(repo));
    const { status, stderr } = git.attempt(['update-index', '-z', '--index-info'], {
      input,
      finish: true,
      env: { GIT_INDEX_FILE: file },
    });
    if (status !== 0) return stderr;
  }
  return undefined;
}

/** Merges the fix into a file that has unstaged edits. On a conflict the file stays as its author left it. */
function updateWorkingFile(repo: Repo, { path, from, to }: FileChange): void {
  const stat = lstatSync(repo.path(path), { throwIfNoEntry: false });
  if (!stat?.isFile() || !to) return;
  const onDisk = (state: string) =>
    repo.store().bytes(['cat-file', '--filters', `--path=${path}`, idOf(state)]);
  const current = readFileSync(repo.path(path));
  const merged = replayBytes(repo, { from: onDisk(from), to: onDisk(to) }, current);
  if (!merged || merged.equals(current) || !readFileSync(repo.path(path)).equals(current)) return;
  writeAtomic(repo.path(path), merged, { mode: stat.mode, draftFolder: repo.cacheFolder() });
}
