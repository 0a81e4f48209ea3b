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

/**
 * The launcher's part, after the gate and the rest of the hook. Where LFS came after our hook, or after husky's, it
 * wrote none of its own, and the push would leave the files behind without a word.
 */
export const LFS_FRAGMENT = `command -v git-lfs >/dev/null || exit 0
      ! grep -Eqs '^[^#]*(git[ -]lfs|LEFTHOOK)' "$script" "\${script%.legacy}.before-gstack" || exit 0
      store=$(git config lfs.storage) || store=lfs
      (cd "$(git rev-parse --git-common-dir)" && set -- "$store"/objects/?? && [ -d "$1" ]) || exit 0
      printf %s "\${input%.}" | git lfs pre-push "$@"`;
