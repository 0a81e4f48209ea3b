import { placeOf } from '../finding.ts';
import type { FileChange } from '../git/diff.ts';
import type { Entry } from '../ledger/entry.ts';
import { type Dismissal, REVIEW_KINDS, type ReviewKind, weakest } from '../ledger/record.ts';
import type { Records } from '../ledger/shared.ts';
import { LEDGER_FOLDER } from '../paths.ts';
import type { CheckOf } from '../policy/types.ts';
import { type Cover, Coverage, type SignedStep } from '../review/coverage.ts';
import { openFindings, reviewProgress } from '../review/open-findings.ts';
import { listSome, plural } from '../text.ts';
import { type Context, commandFor, filesFor } from './context.ts';
import type { Evidence } from './verdict.ts';

export type ReviewCheck = CheckOf<'role' | 'approval'>;

export function acceptedKinds(check: ReviewCheck): readonly ReviewKind[] {
  return check.kind === 'approval' ? ['person'] : (check.accept ?? REVIEW_KINDS);
}

export function coverageFor(context: Context, check: ReviewCheck, records: Records): Coverage {
  return new Coverage(context.repo, check, records, ({ step }) => acceptedKinds(check).includes(step.how));
}

export function reviewEvidence(context: Context, check: ReviewCheck, records: Records): Evidence {
  const others = check.kind === 'approval' ? (check.others ?? 0) : 0;
  if (acceptedKinds(check).includes('person') && context.approvers.length >= Math.max(others, 1)) {
    return { state: 'passed', how: 'person', reason: `approved by ${listSome(context.approvers)}` };
  }
  const files = filesFor(context, check);
  if (files.length === 0) return { state: 'passed', reason: 'no changed file to look at' };

  const fix = reviewCommand(context, check);
  const findings = openFindings(context, check);
  const [first] = findings;
  if (first) {
    const reason = `${plural(findings.length, 'open finding')}; ${[placeOf(first), first.message].join(' ').trim()}`;
    return {
      state: 'failed',
      reason,
      fix,
      findings: findings.map(({ anchor: _anchor, about: _about, ...finding }) => finding),
    };
  }

  const coverage = coverageFor(context, check, records);
  coverage.preload(files);
  const covers = files.map((file) => coverage.of(file));
  const uncovered = files.filter((_, at) => !covers[at]);
  if (uncovered.length > 0) return { ...whyUncovered(context, check, coverage, uncovered), fix };

  const short = others > 0 ? filesShortOfOthers(context, check, records, files, others) : [];
  if (short.length === 0) {
    // A later record may have taken over from the one that dismissed a finding, which CI must still show.
    const earlier =
      context.subject.kind === 'commit' ? files.flatMap(({ path }) => coverage.recentSteps(path)) : [];
    const entries = [
      ...earlier.map(({ entry }) => entry),
      ...covers.flatMap((cover) => cover?.entries ?? []),
    ];
    return passedOn(covers as Cover[], dismissalsIn(new Set(entries)));
  }
  const reason = `${plural(others, 'listed signer')} besides the author must approve ${listSome(short)}`;
  return { state: 'missing', reason, fix };
}

export function reviewCommand(context: Context, check: ReviewCheck): string {
  const accepted = acceptedKinds(check);
  if (check.kind === 'role' && accepted.includes('self')) {
    const alone = context.policy.checks.every(
      (other) => other === check || other.kind !== 'role' || other.role !== check.role,
    );
    const clashes = check.role !== check.id && context.policy.checks.some(({ id }) => id === check.role);
    return commandFor(context, `brief ${alone && !clashes ? check.role : check.id}`);
  }
  return commandFor(context, `${accepted.includes('independent') ? 'run' : 'approve'} ${check.id}`);
}

function whyUncovered(
  context: Context,
  check: ReviewCheck,
  coverage: Coverage,
  files: FileChange[],
): Evidence {
  const [rejected] = coverage.rejected;
  if (rejected) return { state: 'missing', reason: rejected.fault() };
  const names = listSome(files.map(({ path }) => path));
  const earlier = files.flatMap((file) =>
    coverage.recentSteps(file.path).map(({ step }) => ({ file, step })),
  );
  const unaccepted = earlier.find(
    ({ file, step }) => step.to === file.to && !acceptedKinds(check).includes(step.how),
  );
  if (unaccepted) {
    const reason = `${names}: the review is "${unaccepted.step.how}", and this check accepts ${acceptedKinds(check).join(' or ')}`;
    return { state: 'missing', reason };
  }
  const seen = new Set(reviewProgress(context, check).flatMap(({ steps }) => steps.map(({ path }) => path)));
  const word = check.kind === 'approval' ? 'approved' : 'reviewed';
  if (earlier.length > 0 || files.some(({ path }) => seen.has(path))) {
    return { state: 'stale', reason: `changed since it was ${word}: ${names}` };
  }
  return { state: 'missing', reason: `not ${word}: ${names}` };
}

function dismissalsIn(entries: Set<Entry>): Dismissal[] {
  const all = [...entries].flatMap((entry) => {
    const dismissed = entry.record?.type === 'review' ? entry.record.dismissed : [];
    return dismissed.length > 0 && entry.verify().trusted ? dismissed : [];
  });
  return [...new Map(all.map((dismissal) => [dismissal.id, dismissal])).values()];
}

function passedOn(covers: Cover[], dismissed: Dismissal[]): Evidence {
  const entries = [...new Set(covers.flatMap((cover) => cover.entries))];
  const records = entries.flatMap(({ record }) => (record?.type === 'review' ? [record] : []));
  const how = covers.map((cover) => cover.how).reduce(weakest);
  const carried = covers.filter((cover) => cover.carried).length;
  const notes = [
    `${plural(covers.length, 'file')}, ${how} review`,
    ...(carried > 0 ? [`${carried} carried over a clean rebase`] : []),
    ...(dismissed.length > 0 ? [`${plural(dismissed.length, 'finding')} dismissed`] : []),
  ];
  return {
    state: 'passed',
    reason: notes.join('; '),
    how,
    findings: records.flatMap((record) => record.findings),
    dismissed,
    records: entries.map(({ path }) => path),
  };
}

/** People are counted, not keys, and each must have approved the whole of a file's change. */
function filesShortOfOthers(
  context: Context,
  check: ReviewCheck,
  records: Records,
  files: FileChange[],
  others: number,
) {
  const authors = authorsOf(context);
  const people = new Set(context.trust.signers.map(({ principal }) => principal.toLowerCase()));
  const coverages = [...people]
    .filter((person) => !authors.has(person))
    .map((person) => {
      const counts = ({ step, entry }: SignedStep) => step.how === 'person' && signerOf(entry) === person;
      return new Coverage(context.repo, check, records, counts);
    });
  // The forge names people by login and the signers by address, so the two cannot be added up safely.
  return files
    .filter((file) => coverages.filter((each) => each.of(file)).length < others)
    .map(({ path }) => path);
}

function signerOf(entry: Entry): string | undefined {
  const verification = entry.verify();
  return verification.trusted ? verification.principal?.toLowerCase() : undefined;
}

function authorsOf({ repo, subject, base, author }: Context): Set<string> {
  const range = [...subject.heads, ...(base.commit ? [`^${base.commit}`] : [])];
  // Committing an approval does not make its signer an author.
  const args = [
    'log',
    '--no-merges',
    '--no-show-signature',
    '--format=%ae%n%aE',
    ...range,
    '--',
    `:(exclude)${LEDGER_FOLDER}/`,
  ];
  const committed = subject.heads.length > 0 ? repo.git.lines(args) : [];
  const uncommitted = subject.kind === 'commit' ? undefined : repo.config('user.email');
  return new Set([...committed, uncommitted, author].flatMap((name) => name?.toLowerCase() ?? []));
}
