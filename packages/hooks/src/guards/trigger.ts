/**
 * The words without which a rule cannot apply. Each rule table gives its own, and the launcher's filter is made
 * from them all.
 */
export interface Trigger {
  /** A program or variable, or `git <command>`. A shell pattern. */
  word: string;
  /** If given, one of these shell patterns must match some other word of the line too. */
  needs?: string[];
}

export function always(words: readonly string[]): Trigger[] {
  return words.map((word) => ({ word }));
}

/** Patterns for an option however it is typed: within a cluster, or abbreviated. */
export function spellings(option: string): string[] {
  if (option.startsWith('--')) return [`${option.slice(0, 3)}*`];
  return option.length === 2 ? [`${option}*`, `-[!-]*${option[1]}*`] : [`${option}*`];
}
