import type { Finding } from '../finding.ts';
import type { Context } from '../gate/context.ts';
import { stateAt, textOfState } from '../git/objects.ts';
import { PROGRESS } from '../ledger/local.ts';
import type {
  Dismissal,
  KeptAnchor,
  KeptFinding,
  NamedFinding,
  OpenFinding,
  ProgressRecord,
} from '../ledger/record.ts';
import type { Check } from '../policy/types.ts';
import { keptAnchor, startsOf } from './anchor.ts';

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

  const asItStands = ({ anchor, ...finding }: KeptFinding): OpenFinding | undefined => {
    const { about, file = '' } = finding;
    if (!anchor) return about.every(({ path, to }) => changed.get(path) === to) ? finding : undefined;
    if (!about.some(({ path }) => changed.has(path))) return undefined;
    const state = changed.get(file) ?? stateAt(context.repo, context.subject.tree, file);
    return foundIn(textOfState(context.repo, state) ?? '', finding, keptAnchor(anchor));
  };
  return progress
    .flatMap(({ findings }) => findings)
    .filter(({ id }) => !dismissed.has(id))
    .flatMap((finding) => asItStands(finding) ?? []);
}

/** The finding at the line where its text now is, or undefined once that text has gone. */
function foundIn(text: string, finding: OpenFinding, anchor: KeptAnchor): OpenFinding | undefined {
  const lines = text.split('\n');
  const starts = startsOf(lines, anchor);
  const distance = (start: number) => Math.abs(start + 1 - (finding.line ?? 1));
  const [start] = starts.sort((a, b) => distance(a) - distance(b));
  if (start === undefined || starts.length < anchor.count) return undefined;
  const quoted = lines.slice(start, start + anchor.lengths.length).join('\n');
  return { ...finding, line: start + 1, anchor: { text: quoted, count: anchor.count } };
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
