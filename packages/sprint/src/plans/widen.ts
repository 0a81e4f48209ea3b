import { readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { GstackError, isInside, writeAtomic } from '@gstack/core';
import { activate, activeKey } from './active.ts';
import { Claims } from './claims.ts';
import { readPlan } from './load.ts';
import type { Progress } from './progress.ts';
import { recordEvent } from './records.ts';
import { agreedFiles, droppedPromises } from './scope.ts';
import { termsOf } from './terms.ts';
import type { Plan } from './types.ts';

// The key with its value: a list in brackets, or the lines that hang under it.
const FILE_LIST = /^files_modified:(?:\s*\[[\s\S]*?\][ \t]*(?:#.*)?$|.*(?:\r?\n[ \t#-](?!--).*)*)/m;

/** Adds paths, typed from the current folder, to a plan's list, and records why. Returns them as git names them. */
export async function widenPlan(
  progress: Progress,
  plan: Plan,
  typed: string[],
  reason: string,
): Promise<string[]> {
  const { repo, graph } = progress;
  const added = typed.map((path) => {
    if (!isInside(repo.root, resolve(path)))
      throw new GstackError('usage', `"${path}" is outside this worktree.`, {
        fix: `Name a path under ${repo.root}.`,
      });
    return relative(repo.root, resolve(path)).replaceAll('\\', '/') || '.';
  });
  const rival = graph.planning.plans.find(
    (other) =>
      other !== plan && progress.active().has(other.key) && new Claims().add(other.files).clash(added),
  );
  if (rival)
    throw new GstackError('state', `${rival.id} is under way, and edits that too.`, {
      fix: `Finish and merge ${rival.id} first.`,
    });

  const text = withFiles(plan, readFileSync(repo.path(plan.file), 'utf8'), [
    ...new Set([...plan.files, ...added]),
  ]);
  await recordEvent(repo, plan, { result: 'widened', summary: reason, files: added });
  writeAtomic(repo.path(plan.file), text);
  if (activeKey(repo.root) === plan.key)
    activate(repo, plan, [...new Set([...agreedFiles(plan, progress.events), ...added])]);
  return added;
}

/** Makes the plan's promises, as they now stand, the agreed ones, and records why. Returns those that are given up. */
export async function amendPlan({ repo, events }: Progress, plan: Plan, reason: string): Promise<string[]> {
  const dropped = droppedPromises(plan, events);
  await recordEvent(repo, plan, {
    result: 'widened',
    summary: reason,
    details: { terms: termsOf(plan), dropped },
  });
  return dropped;
}

/** Rewrites that one key, so that all else in the file stays as its author wrote it. */
function withFiles(plan: Plan, text: string, files: string[]): string {
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const list = [
    'files_modified:',
    ...files.map((file) => `  - ${/^\w[\w./-]*$/.test(file) ? file : JSON.stringify(file)}`),
  ].join(lineEnd);
  const edited = FILE_LIST.test(text)
    ? text.replace(FILE_LIST, () => list)
    : text.replace(/---[ \t]*\r?\n/, (start) => start + list + lineEnd);
  if (readPlan(plan.file, edited.replace(/^\ufeff/, '')).plan?.files.join('\n') === files.join('\n'))
    return edited;
  throw new GstackError('input', `gstack cannot edit files_modified in ${plan.file}.`, {
    fix: 'Write it as a plain list, one path on each line.',
  });
}
