import { bySeverity, type Finding, isBlocking, type Threshold } from '@gstack/core';

/** A finding, with the reviewers that reported it. */
export type Agreed = Finding & { foundBy: string[] };

const NEAR_LINES = 2;

/** Reviewers name one problem in their own words, and differ by a line or two. One reviewer's findings are each its own. */
function isSame(kept: Agreed, other: Agreed): boolean {
  if (kept.file !== other.file) return false;
  const isNamedAlike = kept.rule.toLowerCase() === other.rule.toLowerCase();
  if (kept.line === undefined || other.line === undefined)
    return isNamedAlike && kept.message === other.message;
  const distance = Math.abs(kept.line - other.line);
  if (other.foundBy.some((name) => kept.foundBy.includes(name))) return isNamedAlike && distance === 0;
  return distance === 0 || (isNamedAlike && distance <= NEAR_LINES);
}

/** Each problem once, in the words of the gravest report of it. */
export function mergeFindings(findings: Agreed[], threshold: Threshold | undefined): Agreed[] {
  const blocks = (finding: Finding) => Number(isBlocking(finding, threshold));
  const merged: Agreed[] = [];
  for (const finding of findings.toSorted((a, b) => blocks(b) - blocks(a) || bySeverity(a, b))) {
    const same = merged.find((kept) => isSame(kept, finding));
    if (same) same.foundBy = [...new Set([...same.foundBy, ...finding.foundBy])];
    else merged.push({ ...finding });
  }
  return merged;
}
