export interface GitHook {
  /** Git's name for it, and the name under which `gstack hook` answers. */
  name: string;
  /** It does nothing for a person, who must not wait for it or be stopped by it. */
  agentsOnly?: boolean;
}

/** The git hooks that gstack installs. */
export const GIT_HOOKS: readonly GitHook[] = [
  { name: 'pre-commit' },
  { name: 'prepare-commit-msg', agentsOnly: true },
  { name: 'pre-push' },
];
