// The plan that a worktree is working on.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  ACTIVE_PLAN_FILE,
  clearBoundary,
  currentActor,
  type Repo,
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
  const roots = repo.git
    .fields(['worktree', 'list', '--porcelain', '-z'])
    .flatMap((field) => /^worktree (.*)/s.exec(field)?.[1] ?? []);
  return new Map(roots.flatMap((root) => [activeKey(root) ?? []].flat().map((key) => [key, root])));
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
