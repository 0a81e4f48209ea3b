import { isAbsolute, posix, relative } from 'node:path';
import {
  type Context,
  countLinesIn,
  type Finding,
  maskSecrets,
  type OpenFinding,
  printable,
  remembered,
  squeeze,
  stateAt,
  textOfState,
} from '@gstack/core';
import { refuse } from '../refuse.ts';

export type LocatedFinding = Finding & Pick<OpenFinding, 'anchor'>;

const FIX = 'Correct the finding and submit again. The ticket still holds.';

/** Holds each finding to the code: its file must exist and have its quote. The quote decides the line. */
export function locateFindings(context: Context, findings: Finding[]): LocatedFinding[] {
  const { repo, subject, files } = context;
  const texts = new Map<string, string | undefined>();
  return findings.map(masked).map((finding) => {
    if (!finding.file) {
      if (finding.quote && !finding.url)
        throw refuse(`The finding "${printable(finding.rule)}" has a quote but no file.`, FIX);
      return finding;
    }
    const file = repositoryPath(context, finding.file);
    const change = files.find(({ path }) => path === file);
    const inside = !file.startsWith('../') && !isAbsolute(file);
    const text = remembered(texts, file, () =>
      textOfState(repo, change?.to ?? (inside ? stateAt(repo, subject.tree, file) : '')),
    );
    if (text === undefined && !change)
      throw refuse(`There is no file ${printable(file)} in what was reviewed.`, FIX);

    const lines = (text ?? '').split('\n');
    const span = spanOf(finding, lines);
    if (span) {
      const quoted = lines.slice(span.start, span.end).join('\n');
      return {
        ...finding,
        file,
        line: span.start + 1,
        anchor: { text: quoted, count: countLinesIn(text ?? '', quoted) },
      };
    }
    // A finding may be about a line that the change removed. It then holds until the file changes.
    const quote = squeeze(finding.quote ?? '');
    if (quote && !squeeze(textOfState(repo, change?.from ?? '') ?? '').includes(quote)) {
      throw refuse(
        `This quote is not in ${printable(file)}: ${printable(finding.quote ?? '').slice(0, 200)}`,
        FIX,
      );
    }
    return { ...finding, file };
  });
}

/** A reviewer who finds a secret may well repeat it. */
function masked(finding: Finding): Finding {
  return {
    ...finding,
    message: maskSecrets(finding.message),
    ...(finding.fix && { fix: maskSecrets(finding.fix) }),
  };
}

function repositoryPath({ repo, files }: Context, written: string): string {
  if (files.some(({ path }) => path === written)) return written;
  return posix.normalize(
    (isAbsolute(written) ? relative(repo.root, written) : written).replaceAll('\\', '/'),
  );
}

/** The lines that hold the quote, nearest to the line that was named; or, with no quote, that line. */
function spanOf({ quote = '', line }: Finding, lines: string[]): { start: number; end: number } | undefined {
  const wanted = squeeze(quote);
  if (!wanted) return line && squeeze(lines[line - 1] ?? '') ? { start: line - 1, end: line } : undefined;

  const squeezed = lines.map(squeeze);
  const text = squeezed.join('');
  let total = 0;
  const ends = squeezed.map((each) => {
    total += each.length;
    return total;
  });
  const distance = (start: number) => Math.abs(start + 1 - (line ?? 1));
  let best: { start: number; at: number } | undefined;
  for (let at = text.indexOf(wanted), start = 0; at >= 0; at = text.indexOf(wanted, at + 1)) {
    while ((ends[start] ?? at + 1) <= at) start++;
    if (!best || distance(start) < distance(best.start)) best = { start, at };
  }
  return best && { start: best.start, end: ends.findIndex((end) => end >= best.at + wanted.length) + 1 };
}
