import {
  type CheckOf,
  type Context,
  type Dismissal,
  digestOf,
  dismissalOf,
  type Finding,
  forSharing,
  isBlocking,
  machineKey,
  maskSecrets,
  type NamedFinding,
  type OpenFinding,
  openFindings,
  printable,
  type ReviewKind,
  recordHeader,
  reviewProgress,
  type Step,
  shareRecord,
  uniqueName,
  type Written,
  weakest,
} from '@gstack/core';
import { refuse } from '../refuse.ts';
import type { Answer } from './answer.ts';
import { partName } from './brief.ts';
import { type LocatedFinding, locateFindings } from './locate.ts';
import type { Piece } from './pieces.ts';

/** A piece of a brief, without its text. */
export type Read = Omit<Piece, 'text'>;

export interface Reviewed {
  read: Read[];
  answer: Pick<Answer, 'summary' | 'findings' | 'dismissed'>;
  how: ReviewKind;
  details?: Record<string, unknown>;
}

export interface ReviewResult {
  passed: boolean;
  /** The files that this answer has covered. */
  covered: string[];
  /** All that now blocks, from this answer and from earlier ones. */
  open: OpenFinding[];
  /** This answer's findings. */
  findings: Finding[];
  record?: Written;
}

/** Checks an answer against the code, and gives the step that records it. Code gives the verdict, not the reviewer. */
export function judgeAnswer(
  context: Context,
  check: CheckOf<'role'>,
  reviewed: Reviewed,
): () => Promise<ReviewResult> {
  const { read, answer, how } = reviewed;
  const located = locateFindings(context, answer.findings);
  const earlier = openFindings(context, check);
  const dismissed = dismissalsIn(answer, earlier);
  const standing = earlier.filter(({ id }) => !dismissed.some((each) => each.id === id));
  const raised = located
    .filter((finding) => isBlocking(finding, check.fail))
    .map((finding) => toOpen(context, finding, read))
    .filter((finding) => !standing.some((other) => isSame(finding, other)));
  const open = [...standing, ...raised];

  const progress = reviewProgress(context, check);
  const { whole, parts } = stepsFor(
    read,
    how,
    progress.flatMap((record) => record.parts),
  );
  const blocked = new Set(open.flatMap(({ about }) => about.map(({ path }) => path)));
  const passing = whole.filter(({ path }) => !blocked.has(path));
  const held = whole.filter(({ path }) => blocked.has(path));
  const header = { ...recordHeader(context, check), summary: maskSecrets(answer.summary) };

  return async () => {
    // What blocks is written first: a kill between the two writes must not leave only the pass.
    if (held.length + parts.length + raised.length + dismissed.length > 0) {
      const result = open.length > 0 ? 'failed' : 'partial';
      context.local.add(
        { ...header, type: 'progress', result, steps: held, parts, findings: raised, dismissed },
        await machineKey(),
      );
    }
    const covered = passing.map(({ path }) => path);
    // A dismissal reaches the tracked ledger with the pass that it made possible, however much later that is.
    const earlierDismissals = progress.flatMap((record) => record.dismissed);
    const waitedOn = progress
      .flatMap((record) => record.findings)
      .filter(({ about }) => about.some(({ path }) => covered.includes(path)));
    const shown = [
      ...dismissed,
      ...earlierDismissals.filter(({ id }) => waitedOn.some((each) => each.id === id)),
    ];
    const remarks = located.filter((finding) => !isBlocking(finding, check.fail)).map(forSharing);
    const pass = {
      ...header,
      how,
      steps: passing,
      findings: remarks,
      dismissed: shown,
      details: reviewed.details,
    };
    const record =
      passing.length > 0
        ? await shareRecord(context.repo, { ...pass, type: 'review', result: 'passed' })
        : undefined;
    return {
      passed: open.length === 0,
      covered,
      open,
      findings: located.map(({ anchor: _anchor, ...rest }) => rest),
      record,
    };
  };
}

export function dismissalsIn({ dismissed = [] }: Reviewed['answer'], open: NamedFinding[]): Dismissal[] {
  return dismissed.map(({ id, reason }) => {
    const finding = open.find((each) => each.id === id);
    if (finding) return dismissalOf(finding, reason);
    throw refuse(
      `No open finding has the id "${printable(id)}".`,
      'Use an id from the brief. The ticket still holds.',
    );
  });
}

/** A finding outside the change, or with no file, holds back the whole page that led to it. */
function toOpen({ files }: Context, finding: LocatedFinding, read: Read[]): OpenFinding {
  const own = files.filter(({ path }) => path === finding.file);
  const about = own.length > 0 ? own : read.length > 0 ? read.map(({ file }) => file) : files;
  return {
    ...finding,
    id: digestOf(uniqueName()).slice(0, 8),
    about: about.map(({ path, to }) => ({ path, to })),
  };
}

function isSame(a: OpenFinding, b: OpenFinding): boolean {
  return (
    a.file === b.file && a.rule === b.rule && (a.anchor?.text ?? a.message) === (b.anchor?.text ?? b.message)
  );
}

/** Each step runs all the way from the base, so that CI needs no blob that was never pushed. */
function stepsFor(read: Read[], how: ReviewKind, earlierParts: (Step & { part: string })[]) {
  const stepOf = ({ file: { path, from, to, builtOn }, summarised }: Read): Step => ({
    ...{ path, from, to, how: weakest(how, builtOn ?? how) },
    ...(summarised && { summarised }),
  });
  const parts = read.filter(({ part }) => part).map((piece) => ({ ...stepOf(piece), part: partName(piece) }));
  const whole = new Map<string, Step>();
  for (const piece of read) {
    const step = stepOf(piece);
    const known = [...parts, ...earlierParts].filter(
      ({ path, from, to }) => path === step.path && from === step.from && to === step.to,
    );
    const kinds = Array.from(
      { length: piece.part?.count ?? 0 },
      (_, at) => known.find(({ part }) => part === partName(piece, at + 1))?.how,
    );
    if (kinds.every((kind) => kind !== undefined))
      whole.set(step.path, { ...step, how: kinds.reduce(weakest, step.how) });
  }
  return { whole: [...whole.values()], parts: parts.filter(({ path }) => !whole.has(path)) };
}
