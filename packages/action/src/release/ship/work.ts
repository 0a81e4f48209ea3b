// What ship takes from the working tree.
import {
  type Context,
  diffTrees,
  GstackError,
  isSprintDocument,
  listSome,
  type PrivateIndex,
  recordPaths,
} from '@gstack/core';
import { isReleaseFile, type ReleasePlan } from './edits.ts';
import type { Shipment } from './shipment.ts';

/**
 * Stages the edits to tracked files, waiting records, sprint documents, and new files that a review took in; on
 * a dry run, in a copy of the index. Any other new file may be private, so it stays out unless `all` is set.
 */
export async function takeWork(shipment: Shipment, copy?: PrivateIndex): Promise<Context> {
  const { repo, options, steps } = shipment;
  const stage = (args: string[], input?: string) =>
    copy ? copy.run(args, input) : repo.git.text(args, { input, finish: true });
  const fresh = repo.git.fields(['ls-files', '--others', '--exclude-standard', '-z']);
  const known = new Set(fresh.length > 0 ? knownFiles(await shipment.staged()) : []);
  const isWanted = (path: string) =>
    !path.endsWith('/') && (options.all || known.has(path) || isSprintDocument(path));
  const [wanted, left] = [fresh.filter(isWanted), fresh.filter((path) => !isWanted(path))];

  stage(['add', '--update']);
  if (wanted.length > 0) stage(['update-index', '--add', '-z', '--stdin'], `${wanted.join('\0')}\0`);
  if (left.length > 0)
    steps.watcher.onNote(`left out, because git does not track them (--all takes them): ${listSome(left)}`);
  return shipment.staged(copy);
}

/** Records, and the files that they have reviewed. */
function knownFiles({ repo, shared }: Context): string[] {
  const reviewed = shared.withWaiting.recent().flatMap((entry) => {
    const { record } = entry;
    return record?.type === 'review' && !entry.fault() ? record.steps.map(({ path }) => path) : [];
  });
  return [...reviewed, ...recordPaths(repo)];
}

export function hasStaged({ repo, subject }: Context): boolean {
  const [head = 'HEAD', merging] = subject.heads;
  return merging !== undefined || diffTrees(repo, head, subject.tree).length > 0;
}

export function requireChange({ repo, branch, trunkName }: Shipment, { base, subject }: Context): void {
  const same = diffTrees(repo, base.tree, subject.tree).length === 0;
  if (!same) return;
  throw new GstackError(
    'state',
    `There is nothing to ship: ${branch} has no change that ${trunkName} lacks.`,
    {
      fix: 'Make a change. A new file needs `git add` first, or --all.',
    },
  );
}

export function commitMessage(shipment: Shipment, context: Context, plan?: ReleasePlan): string {
  const changed = shipment.uncommitted(context);
  const work = changed.filter((path) => !plan || !isReleaseFile(path));
  const isFirst = shipment.ownMessages().length === 0;
  if (work.length > 0 || (isFirst && changed.length > 0)) return shipment.messageFor(work);
  if (changed.length + (plan?.edits.length ?? 0) === 0) return 'chore: add gstack records';
  return plan?.version ? `chore(release): release ${plan.version}` : 'chore: update the changelog';
}
