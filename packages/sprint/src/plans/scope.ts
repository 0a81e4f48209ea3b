import { LOCKFILE_GLOBS } from '@gstack/core';
import { isGlob } from './claims.ts';
import { type PlanEvent, recordsOf } from './records.ts';
import { droppedFrom, termsIn } from './terms.ts';
import { PLANNING_FOLDER, type Plan, REQUIREMENTS_FILE, ROADMAP_FILE, STATE_FILE } from './types.ts';

export const ATTRIBUTES_FILE = `${PLANNING_FOLDER}/.gitattributes`;

export function verificationFile(plan: Plan): string {
  return `${plan.folder}/VERIFICATION.md`;
}

/** The list as it was when the plan started, and what was added with a reason. Editing the plan adds nothing. */
export function agreedFiles(plan: Plan, events: PlanEvent[], listed = plan.files): string[] {
  const [started] = recordsOf(events, plan, 'started');
  return [
    ...new Set([
      ...(started?.files ?? listed),
      ...recordsOf(events, plan, 'widened').flatMap(({ files }) => files),
    ]),
  ];
}

/** The promises that the plan made at its start, or when it was last amended, and no longer makes. */
export function droppedPromises(plan: Plan, events: PlanEvent[]): string[] {
  const agreements = [
    ...recordsOf(events, plan, 'started').slice(0, 1),
    ...recordsOf(events, plan, 'widened'),
  ];
  return droppedFrom(plan, agreements.map(termsIn).findLast(Boolean) ?? {});
}

/** All that a plan may edit, in the terms of a freeze. */
export function reachOf(plan: Plan, files: string[]): { paths: string[]; globs: string[] } {
  const own = [
    plan.file,
    plan.summaryFile,
    verificationFile(plan),
    STATE_FILE,
    ROADMAP_FILE,
    REQUIREMENTS_FILE,
    ATTRIBUTES_FILE,
  ];
  return {
    paths: [...files.filter((file) => !isGlob(file)), ...own],
    globs: [...files.filter(isGlob), ...LOCKFILE_GLOBS],
  };
}
