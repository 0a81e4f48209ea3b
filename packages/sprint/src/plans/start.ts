import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { GstackError, listSome, localTrust, openRepo, type Repo, readBoundary, stateAt } from '@gstack/core';
import { activate, activeKey, branchOf, mergeCommand, unmergedBranches } from './active.ts';
import { refuseBroken } from './check.ts';
import { Claims } from './claims.ts';
import { isPlan } from './graph.ts';
import { nameOf, type Progress } from './progress.ts';
import { planEvents, recordEvent, recordsOf } from './records.ts';
import { agreedFiles } from './scope.ts';
import { termsOf } from './terms.ts';
import type { Plan } from './types.ts';

/** A plan that may not go ahead is a result, like a closed gate. */
export interface Refusal {
  reason: string;
  fix: string;
}

export function whyNotStart(progress: Progress, plan: Plan, worktree: boolean): Refusal | undefined {
  const { repo, graph } = progress;
  refuseBroken(repo, graph, plan);
  const next = repo.command('next');
  if (progress.isFinished(plan)) return { reason: `${plan.id} is finished.`, fix: next };
  const waiting = progress.waitingFor(plan).flatMap((node) => {
    const plans = isPlan(node) ? [] : graph.plansIn(node.key).filter((each) => !progress.isFinished(each));
    return plans.length > 0 ? plans.map(nameOf) : [nameOf(node)];
  });
  if (waiting.length > 0)
    return {
      reason: `${plan.id} depends on unfinished work: ${listSome([...new Set(waiting)], 8)}.`,
      fix: next,
    };

  const here = activeKey(repo.root);
  if (!worktree && here && here !== plan.key) {
    return {
      reason: 'This worktree has another plan under way.',
      fix: repo.command(`plan start ${plan.id} --worktree`),
    };
  }
  if (!worktree && !here && readBoundary(repo.root))
    return { reason: 'This worktree is frozen.', fix: repo.command('unfreeze') };
  return rivalOf(progress, plan, worktree);
}

/** Work elsewhere on this plan, or on one of its files. */
function rivalOf(progress: Progress, plan: Plan, worktree: boolean): Refusal | undefined {
  const { repo, graph } = progress;
  const sharedWith = (other: Plan) => new Claims().add(other.files).clash(plan.files);
  for (const other of graph.planning.plans) {
    if (progress.onItsBranch(other) === 'finished' && (other === plan || sharedWith(other)))
      return {
        reason: `${other.id} is finished on its branch, which is not merged yet.`,
        fix: mergeCommand(other),
      };
    const root = progress.active().get(other.key);
    if (!root || progress.isFinished(other) || (other === plan && root === repo.root && !worktree)) continue;
    if (other === plan)
      return { reason: `${plan.id} is under way already, in ${root}.`, fix: 'Go on with it there.' };
    const shared = sharedWith(other);
    if (shared)
      return {
        reason: `${other.id} is under way in ${root}, and edits ${shared} too.`,
        fix: `Finish and merge ${other.id} first.`,
      };
  }
  return undefined;
}

/** Starting again resumes. Returns the worktree that the plan now holds, and its files. */
export async function startPlan(
  progress: Progress,
  plan: Plan,
  worktree: boolean,
): Promise<{ root: string; files: string[] }> {
  const repo = worktree ? addWorktree(progress.repo, plan) : progress.repo;
  const events = worktree ? planEvents(repo, await localTrust(repo)) : progress.events;
  const files = agreedFiles(plan, events);
  if (recordsOf(events, plan, 'started', 'stopped').at(-1)?.result !== 'started') {
    const details = { terms: termsOf(plan) };
    await recordEvent(repo, plan, { result: 'started', summary: plan.title ?? plan.id, files, details });
  }
  activate(repo, plan, files);
  return { root: repo.root, files };
}

function addWorktree(repo: Repo, plan: Plan): Repo {
  if (!stateAt(repo, 'HEAD', plan.file) || repo.git.text(['status', '--porcelain', '--', plan.file])) {
    const path = repo.shellPath(plan.file);
    throw new GstackError('state', `A new worktree would not have ${plan.file} as it is here.`, {
      fix: `git add ${path} && git commit -m 'docs: plan ${plan.id}' -- ${path}`,
    });
  }
  // Beside the project, where its test runner and linter will not come across it.
  const folder = join(repo.root, '..', `${basename(repo.root)}-plan-${plan.id}`);
  const branch = branchOf(plan);
  // A branch that was merged holds nothing of its own, and may be from before the plan was undone.
  const place = unmergedBranches(repo).has(branch) ? [folder, branch] : ['-B', branch, folder];
  if (!existsSync(join(folder, '.git'))) repo.git.text(['worktree', 'add', '--quiet', ...place]);
  return openRepo(folder);
}
