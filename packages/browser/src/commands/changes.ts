import { diffArrays } from 'diff';

// Past this the search takes seconds, and nearly everything has changed anyway.
const MOST_EDITS = 1500;

/** The lines that went, after `- `, and those that came, after `+ `. */
export function changedLines(before: string[], after: string[]): string[] {
  const parts = diffArrays(before, after, { maxEditLength: MOST_EDITS }) ?? [
    { removed: true, added: false, value: before },
    { removed: false, added: true, value: after },
  ];
  return parts.flatMap(({ added, removed, value }) =>
    added || removed ? value.map((line) => `${added ? '+' : '-'} ${line}`) : [],
  );
}
