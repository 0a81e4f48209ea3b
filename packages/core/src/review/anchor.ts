// Knows a finding's lines again in a later version of their file, without keeping them: they may hold a secret.
import { sha256 } from '../digest.ts';
import type { Anchor, KeptAnchor } from '../ledger/record.ts';

/** Text without its white space, so that reformatting a line does not count as mending it. */
export function squeeze(text: string): string {
  return text.replace(/\s+/g, '');
}

function describe(lines: string): Omit<KeptAnchor, 'count'> {
  const squeezed = lines.split('\n').map(squeeze);
  return { digest: sha256(squeezed.join('\n')), lengths: squeezed.map(({ length }) => length) };
}

/** Earlier releases kept the text itself, so a record may hold either form. */
export function keptAnchor(anchor: Anchor | KeptAnchor): KeptAnchor {
  return 'text' in anchor ? { ...describe(anchor.text), count: anchor.count } : anchor;
}

/** Where the anchor's run of lines starts, counted from 0. */
export function startsOf(lines: string[], { digest, lengths }: Omit<KeptAnchor, 'count'>): number[] {
  const all = lines.map(squeeze);
  const startsHere = (start: number) =>
    lengths.every((length, at) => all[start + at]?.length === length) &&
    sha256(all.slice(start, start + lengths.length).join('\n')) === digest;
  return [...all.keys()].filter(startsHere);
}

/** How often a run of whole lines stands in a text. */
export function countLinesIn(text: string, lines: string): number {
  return startsOf(text.split('\n'), describe(lines)).length;
}
