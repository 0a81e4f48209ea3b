import {
  diffTrees,
  emptyTree,
  type FileState,
  keepBlobs,
  LEDGER_FOLDER,
  listSome,
  listTree,
  PrivateIndex,
  type Repo,
  replayState,
  resolveCommit,
  shortId,
  stateOf,
} from '@gstack/core';
import { activeKey, deactivate } from './active.ts';
import { commitsOf, type PlanCommit } from './commits.ts';
import type { Progress } from './progress.ts';
import { eventsOf } from './records.ts';
import type { Refusal } from './start.ts';
import { PLANNING_FOLDER, type Plan } from './types.ts';

export interface Undone {
  /** Newest first. */
  reverted: string[];
  /** The one commit that undoes them. Undefined in a dry run. */
  commit?: string;
}

/** Works the result out apart from the working tree, so that a conflict leaves all as it was. */
export function undoPlans(progress: Progress, plans: Plan[], { dryRun = false } = {}): Undone | Refusal {
  const { repo, events } = progress;
  const keys = plans.map(({ key }) => key);
  const ids = plans.map(({ id }) => id).join(', ');
  const head = resolveCommit(repo, 'HEAD');
  const commits = commitsOf(repo, plans)
    .filter(({ parents }) => parents.length < 2)
    .reverse();
  if (commits.length === 0)
    return {
      reason: `No commit on this branch belongs to ${ids}.`,
      fix: 'Switch to the branch that has the work.',
    };
  const shared = commits.find((commit) => commit.plans.some((key) => !keys.includes(key)));
  if (shared)
    return {
      reason: `The commit ${shortId(shared.id)} holds other plans' work too.`,
      fix: 'Undo their whole phase, or revert it by hand.',
    };

  const states = new Map(listTree(repo, head).map(({ path, mode, id }) => [path, stateOf(mode, id)]));
  const edited = new Map<string, FileState>();
  for (const commit of commits) {
    const conflicts = revert(repo, commit, states, edited);
    if (conflicts.length > 0) {
      return {
        reason: `Later work conflicts with undoing ${shortId(commit.id)} in ${listSome(conflicts)}. Nothing was changed.`,
        fix: 'Undo the later plans first, or revert by hand.',
      };
    }
  }
  // The plan and its verification's rows stay, so that it can be done again. History keeps the summary and the records.
  const notes = [
    ...plans.map(({ summaryFile }) => summaryFile),
    ...plans.flatMap((plan) => eventsOf(events, plan)).map(({ path }) => path),
  ];
  for (const path of notes) edited.set(path, '');

  const reverted = commits.map(({ id }) => id);
  if (dryRun) return { reverted };
  const message = `revert: undo plan ${ids}\n\n${reverted.map((id) => `This reverts commit ${id}.\n`).join('')}`;
  const commit = commitEdits(repo, head, edited, message);
  const { status, stderr } = repo.git.attempt(['merge', '--ff-only', '--no-autostash', '--quiet', commit]);
  if (status !== 0)
    return {
      reason: `Nothing was changed: ${stderr.replace(/\s+/g, ' ')}`,
      fix: 'Commit or remove those edits first.',
    };
  if (keys.includes(activeKey(repo.root) ?? '')) deactivate(repo);
  return { reverted, commit };
}

/** Returns the files that conflict. */
function revert(
  repo: Repo,
  { id, parents }: PlanCommit,
  states: Map<string, FileState>,
  edited: Map<string, FileState>,
): string[] {
  const inverse = diffTrees(repo, id, parents[0] ?? emptyTree(repo), [
    `:(exclude)${LEDGER_FOLDER}/`,
    `:(exclude)${PLANNING_FOLDER}/`,
  ]);
  return inverse.flatMap((edit) => {
    const current = edited.get(edit.path) ?? states.get(edit.path) ?? '';
    const result = current === edit.to ? current : replayState(repo, edit, current);
    if (result !== undefined) edited.set(edit.path, result);
    return result === undefined ? [edit.path] : [];
  });
}

// As with `git revert`, no pre-commit hook runs: the push gate judges the result.
function commitEdits(repo: Repo, head: string, edited: Map<string, FileState>, message: string): string {
  const edits = [...edited].map(([path, to]) => ({ path, to }));
  keepBlobs(
    repo,
    edits.map(({ to }) => to),
  );
  const index = new PrivateIndex(repo.git);
  index.run(['read-tree', head]);
  index.set(edits, emptyTree(repo));
  const signed = /^(true|yes|on|1)$/i.test(repo.config('commit.gpgsign') ?? '') ? ['--gpg-sign'] : [];
  return repo.git.text(['commit-tree', ...signed, '-p', head, index.tree()], { input: message });
}
