import {
  acceptedKinds,
  type CheckOf,
  type Context,
  type Coverage,
  coverageFor,
  type FileChange,
  type FileState,
  filesFor,
  idOf,
  type OpenFinding,
  objectSizes,
  type ReviewKind,
  replayState,
  reviewProgress,
  type Step,
} from '@gstack/core';

/** A file that needs a look. */
export interface Pending extends FileChange {
  /** The state up to which it has been read. The brief shows the way from here to `to`. */
  start: FileState;
  /** The kind of review that brought it to `start`, if any did. */
  builtOn?: ReviewKind;
}

export interface PendingOptions {
  /** Take in what is covered too, and build on nothing. */
  all?: boolean;
  /** Only these kinds of earlier review count. Default: those that the check accepts. */
  accept?: ReviewKind[];
}

export function pendingFiles(
  context: Context,
  declared: CheckOf<'role'>,
  open: OpenFinding[],
  options: PendingOptions,
): Pending[] {
  const check = { ...declared, accept: options.accept ?? declared.accept };
  const files = filesFor(context, check).map(({ path, from, to }) => ({ path, from, to }));
  if (options.all) return files.map((file) => ({ ...file, start: file.from }));

  const coverage = coverageFor(context, check, context.shared.withWaiting);
  coverage.preload(files);
  const blocked = new Set(open.flatMap(({ about }) => about.map(({ path }) => path)));
  const readButBlocked = reviewProgress(context, check)
    .flatMap(({ steps, time }) => steps.map((step) => ({ step, time })))
    .filter(({ step }) => acceptedKinds(check).includes(step.how));

  return files.flatMap((file) => {
    const cover = coverage.of(file);
    if (cover) return blocked.has(file.path) ? [{ ...file, start: file.to, builtOn: cover.how }] : [];
    const earlier = [
      ...readButBlocked.filter(({ step }) => step.path === file.path),
      ...passedSteps(coverage, file.path),
    ];
    const newestFirst = earlier.sort((a, b) => b.time.localeCompare(a.time)).map(({ step }) => step);
    return [{ ...file, ...startFrom(context, file, newestFirst) }];
  });
}

function passedSteps(coverage: Coverage, path: string): { step: Step; time: string }[] {
  return coverage.recentSteps(path).flatMap(({ step, entry }) => {
    const cover = coverage.chain(step);
    return cover ? [{ step: { ...step, how: cover.how }, time: entry.record?.time ?? '' }] : [];
  });
}

/** The latest state that someone has read, moved over the trunk's change if there was a rebase since. */
function startFrom({ repo }: Context, file: FileChange, steps: Step[]): Pick<Pending, 'start' | 'builtOn'> {
  for (const step of steps) {
    const start = replayState(repo, { from: step.from, to: file.from }, step.to);
    // Blobs that were never committed are gone on another machine, and are pruned here in time.
    if (start === '' || (start && objectSizes(repo, [idOf(start)])[0] !== undefined))
      return { start, builtOn: step.how };
  }
  return { start: file.from };
}
