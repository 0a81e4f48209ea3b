// Git LFS uploads from pre-push, and writes that hook only where there is none. Ours must not take its place.
import { type Edits, type Repo, readText } from '@gstack/core';

export function usesLfs(repo: Repo): boolean {
  const files = repo.git.fields(['ls-files', '-z', '--', ':(glob)**/.gitattributes']);
  return ['.gitattributes', ...files].some((file) =>
    /^[^#\n]*filter=lfs/m.test(readText(repo.path(file)) ?? ''),
  );
}

/** Lets LFS write its hooks first. It leaves alone those that exist. */
export function installLfsHooks(repo: Repo, edits: Edits, prePush: string): void {
  if (edits.read(prePush) === undefined && usesLfs(repo)) repo.git.attempt(['lfs', 'update']);
}
