import { readFileSync, writeFileSync } from 'node:fs';
import { ACTIVE_PLAN_FILE } from '../paths.ts';
import { readText } from '../system/files.ts';
import type { Repo } from './repo.ts';

export const PLAN_TRAILER = 'Gstack-Plan';

/** Marks a commit message with the plan that is under way, if one is. */
export function markWithPlan(repo: Repo, messageFile: string): void {
  const id = readText(repo.path(ACTIVE_PLAN_FILE))?.trim();
  if (!id) return;
  const trailer = `--trailer=${PLAN_TRAILER}: ${id}`;
  repo.git.text([
    'interpret-trailers',
    '--in-place',
    '--no-divider',
    '--if-exists=addIfDifferent',
    trailer,
    messageFile,
  ]);
  // A message that is still to be typed needs a blank line between its subject and the trailer.
  const message = readFileSync(messageFile);
  if (message[0] === 10) writeFileSync(messageFile, Buffer.concat([Buffer.from('\n'), message]));
}
