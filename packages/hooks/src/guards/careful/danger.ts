/** The kinds of loss. A policy can exempt one by its name. */
export type CarefulRule = 'delete-files' | 'discard-work' | 'rewrite-remote' | 'drop-data' | 'tear-down';

export interface Danger {
  /** Undefined for a team's own rule. */
  rule?: CarefulRule;
  /** Completes "would lose ..". */
  loses: string;
  /** A way to the same end that loses nothing. */
  instead?: string;
  /** For a deletion: the path. */
  path?: string;
}
