// The plan that a worktree is working on.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  ACTIVE_PLAN_FILE,
  clearBoundary,
  currentActor,
  otherWorktrees,
  type Repo,
  readHead,
  readText,
  writeAtomic,
  writeBoundary,
} from '@gstack/core';
import { planKey } from './ids.ts';
import { reachOf } from './scope.ts';
import type { Plan } from './types.ts';

export function activeKey(root: string): string | undefined {
  return planKey(readText(join(root, ACTIVE_PLAN_FILE)) ?? '');
}

/** The folder of each worktree that has a plan under way, by the plan's key. */
export function activeEverywhere(repo: Repo): Map<string, string> {
  const roots = [repo.root, ...otherWorktrees(repo)];
  return new Map(roots.flatMap((root) => [activeKey(root) ?? []].flat().map((key) => [key, root])));
}

export const branchOf = ({ id }: Plan) => `plan/${id}`;
export const mergeCommand = (plan: Plan) => `git merge --no-edit ${branchOf(plan)}`;

/** The branches of `plan start --worktree` that have work which HEAD lacks. */
export function unmergedBranches(repo: Repo): Set<string> {
  const args = ['for-each-ref', '--no-merged=HEAD', '--format=%(refname:lstrip=2)', 'refs/heads/plan/'];
  return new Set(readHead(repo).commit ? repo.git.lines(args) : []);
}

/** Limits edits to the files, and has the commit hook mark each commit. */
export function activate(repo: Repo, plan: Plan, files: string[]): void {
  writeBoundary(repo, { ...reachOf(plan, files), by: currentActor(), plan: { id: plan.id, files } });
  writeAtomic(repo.path(ACTIVE_PLAN_FILE), `${plan.id}\n`);
}

export function deactivate(repo: Repo): void {
  rmSync(repo.path(ACTIVE_PLAN_FILE), { force: true });
  clearBoundary(repo);
}
