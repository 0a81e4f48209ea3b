import type { Finding } from '../finding.ts';
import type { Context } from '../gate/context.ts';
import { stateAt, textOfState } from '../git/objects.ts';
import { PROGRESS } from '../ledger/local.ts';
import type { Dismissal, NamedFinding, OpenFinding, ProgressRecord } from '../ledger/record.ts';
import type { Check } from '../policy/types.ts';

/** Text without its white space, so that reformatting a line does not count as mending it. */
export function squeeze(text: string): string {
  return text.replace(/\s+/g, '');
}

/** How often a run of whole lines stands in a text. */
export function countLinesIn(text: string, lines: string): number {
  const wanted = lines.split('\n').map(squeeze);
  const all = text.split('\n').map(squeeze);
  return all.filter((_, start) => wanted.every((line, at) => all[start + at] === line)).length;
}

/** This machine's unfinished reviews for a check, newest first. */
export function reviewProgress({ local }: Context, check: Check): ProgressRecord[] {
  return local.find(check, PROGRESS).flatMap((entry) => {
    const { record } = entry;
    const ours = record?.type === 'progress' && record.definition === check.definition;
    return ours && entry.verify().trusted ? [record] : [];
  });
}

/** The blocking findings that nobody has dismissed, and whose lines are still there. */
export function openFindings(context: Context, check: Check): OpenFinding[] {
  const progress = reviewProgress(context, check);
  if (progress.length === 0) return [];
  const dismissed = new Set(progress.flatMap((record) => record.dismissed.map(({ id }) => id)));
  const changed = new Map(context.files.map(({ path, to }) => [path, to]));

  const stillHolds = ({ about, anchor, file = '' }: OpenFinding) => {
    if (!anchor) return about.every(({ path, to }) => changed.get(path) === to);
    if (!about.some(({ path }) => changed.has(path))) return false;
    const state = changed.get(file) ?? stateAt(context.repo, context.subject.tree, file);
    return countLinesIn(textOfState(context.repo, state) ?? '', anchor.text) >= anchor.count;
  };
  return progress
    .flatMap(({ findings }) => findings)
    .filter((finding) => !dismissed.has(finding.id) && stillHolds(finding));
}

/** A finding as a tracked record holds it. The quote is left out: it may be a secret that never gets committed. */
export function forSharing({
  rule,
  severity,
  message,
  file,
  line,
  url,
  selector,
  confidence,
  fix,
}: Finding): Finding {
  return { rule, severity, message, file, line, url, selector, confidence, fix };
}

export function dismissalOf(finding: NamedFinding, reason: string): Dismissal {
  return { id: finding.id, reason, finding: forSharing(finding) };
}
