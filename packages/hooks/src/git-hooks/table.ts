export interface GitHook {
  /** Git's name for it, and the name under which `gstack hook` answers. */
  name: string;
  /** Git writes to its standard input. */
  readsInput?: boolean;
}

/** The git hooks that gstack installs. */
export const GIT_HOOKS: readonly GitHook[] = [{ name: 'pre-commit' }, { name: 'pre-push', readsInput: true }];
