/** The reviewers that need no more than their name. */
export const BUILT_IN_REVIEWERS = ['claude', 'codex', 'gemini', 'anthropic'] as const;
