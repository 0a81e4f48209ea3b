// What ship takes from the working tree.
import {
  type Context,
  diffTrees,
  type Git,
  GstackError,
  isSprintDocument,
  listSome,
  mergeHeads,
  type PrivateIndex,
  type Repo,
  recordPaths,
} from '@gstack/core';
import { isReleaseFile, type ReleasePlan } from './edits.ts';
import type { Shipment } from './shipment.ts';
import { messagesOver } from './wording.ts';

/**
 * Stages the edits to tracked files, waiting records, sprint documents, and new files that a review took in.
 * Any other new file may be private, so it stays out unless `all` is set. Gives those that stayed out.
 */
function stageWork(repo: Repo, git: Git, before: Context, all = false): string[] {
  const fresh = git.fields(['ls-files', '--others', '--exclude-standard', '-z']);
  const reviewed = before.shared.withWaiting.recent().flatMap((entry) => {
    const { record } = entry;
    return record?.type === 'review' && !entry.fault() ? record.steps.map(({ path }) => path) : [];
  });
  const wanted = new Set([...reviewed, ...recordPaths(repo)]);
  const isWanted = (path: string) =>
    !path.endsWith('/') && (all || wanted.has(path) || isSprintDocument(path));
  git.text(['add', '--update'], { finish: true });
  const input = fresh
    .filter(isWanted)
    .map((path) => `${path}\0`)
    .join('');
  git.text(['update-index', '--add', '-z', '--stdin'], { input, finish: true });
  return fresh.filter((path) => !isWanted(path));
}

export function hasStaged({ repo, subject }: Context): boolean {
  return mergeHeads(repo).length > 0 || diffTrees(repo, 'HEAD', subject.tree).length > 0;
}

/** Stages the work; on a dry run, in a copy of the index. */
export async function takeWork(shipment: Shipment, copy?: PrivateIndex): Promise<Context> {
  const { repo, options, steps } = shipment;
  const left = stageWork(repo, copy?.git ?? repo.git, await shipment.staged(), options.all);
  if (left.length > 0)
    steps.watcher.onNote(`left out, because git does not track them (--all takes them): ${listSome(left)}`);
  return shipment.staged(copy);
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
  const isFirst = messagesOver(shipment.repo, shipment.base).length === 0;
  if (work.length > 0 || (isFirst && changed.length > 0)) return shipment.messageFor(work);
  if (changed.length + (plan?.edits.length ?? 0) === 0) return 'chore: add gstack records';
  return plan?.version ? `chore(release): release ${plan.version}` : 'chore: update the changelog';
}
