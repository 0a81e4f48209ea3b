import type { FileChange } from '../git/diff.ts';
import { replayState } from '../git/merge.ts';
import { type FileState, idOf } from '../git/objects.ts';
import type { Repo } from '../git/repo.ts';
import { once, remembered } from '../lazy.ts';
import type { Entry } from '../ledger/entry.ts';
import { REVIEW_KINDS, type ReviewKind, type Step, weakest } from '../ledger/record.ts';
import type { Records } from '../ledger/shared.ts';
import type { Check } from '../policy/types.ts';

/** How a file came to be covered. */
export interface Cover {
  /** The weakest kind of review on the way. */
  how: ReviewKind;
  entries: Entry[];
  /** It was reviewed before a clean rebase. */
  carried?: boolean;
}

export interface SignedStep {
  step: Step;
  entry: Entry;
}

/** Answers whether passing steps lead from one state of a file to another. */
export class Coverage {
  private readonly repo: Repo;
  private readonly check: Check;
  private readonly records: Records;
  private readonly counts: (signed: SignedStep) => boolean;
  private readonly byEntry = new Map<Entry, Map<string, SignedStep[]>>();
  /** Records that would have helped, had they been trusted. */
  readonly rejected = new Set<Entry>();

  constructor(repo: Repo, check: Check, records: Records, counts: (signed: SignedStep) => boolean) {
    this.repo = repo;
    this.check = check;
    this.records = records;
    this.counts = counts;
  }

  /** Reads the records of many files in one go. */
  preload(files: FileChange[]): void {
    this.records.about(files.map(({ from, to }) => idOf(to || from)));
  }

  of(file: FileChange): Cover | undefined {
    return this.chain(file) ?? this.carried(file);
  }

  /** This branch's own steps for a file, newest first, whether or not they count. */
  recentSteps(path: string): SignedStep[] {
    return this.recent().flatMap((entry) => this.stepsIn(entry, path));
  }

  private readonly recent = once(() =>
    this.records.recent().toSorted((a, b) => (b.record?.time ?? '').localeCompare(a.record?.time ?? '')),
  );

  /** Walks back from the file's last state. Stronger reviews are tried first. */
  chain({ path, from, to }: FileChange, seen = new Set<FileState>([to])): Cover | undefined {
    // A removal is filed under the blob that it removed, which need not be the base's.
    const entries = to
      ? this.records.about([idOf(to)])
      : [...this.records.about([idOf(from)]), ...this.recent()];
    const rank = ({ step }: SignedStep) => REVIEW_KINDS.indexOf(step.how) + (step.from === from ? 10 : 0);
    const arriving = entries
      .flatMap((entry) => this.stepsIn(entry, path))
      .filter(({ step }) => step.to === to);
    for (const signed of arriving.sort((a, b) => rank(b) - rank(a))) {
      const { step, entry } = signed;
      if (!entry.verify().trusted) this.rejected.add(entry);
      if (this.rejected.has(entry) || !this.counts(signed) || seen.has(step.from)) continue;
      if (step.from === from) return { how: step.how, entries: [entry] };
      const before = this.chain({ path, from, to: step.from }, seen.add(step.from));
      if (before) return { how: weakest(before.how, step.how), entries: [...before.entries, entry] };
    }
    return undefined;
  }

  /**
   * The trunk changed the file after the review. Undoing the trunk's change must give reviewed content, and
   * making it again must give the subject: the first test alone would accept a rebase that dropped the trunk's fix.
   */
  private carried({ path, from, to }: FileChange): Cover | undefined {
    const oldBases = new Set(this.recentSteps(path).map(({ step }) => step.from));
    oldBases.delete(from);
    for (const oldBase of oldBases) {
      const reviewed = replayState(this.repo, { from, to: oldBase }, to);
      const cover = reviewed && this.chain({ path, from: oldBase, to: reviewed });
      if (cover && replayState(this.repo, { from: oldBase, to: from }, reviewed) === to)
        return { ...cover, carried: true };
    }
    return undefined;
  }

  private stepsIn(entry: Entry, path: string): SignedStep[] {
    const byPath = remembered(this.byEntry, entry, () => {
      const { record } = entry;
      const ours = record?.type === 'review' && record.definition === this.check.definition;
      return new Map((ours ? record.steps : []).map((step) => [step.path, [{ step, entry }]]));
    });
    return byPath.get(path) ?? [];
  }
}
