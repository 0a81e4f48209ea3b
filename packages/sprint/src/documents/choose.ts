import { cpSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Context,
  currentSprint,
  GstackError,
  isTrunk,
  listFolder,
  openEnvelope,
  otherWorktrees,
  printable,
  type Repo,
  readRecordFile,
  recordPaths,
  SPRINTS_FOLDER,
} from '@gstack/core';

const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,79}$/u;

export function checkSprintName(name: string): string {
  if (NAME.test(name)) return name;
  throw new GstackError('usage', `"${printable(name)}" cannot name a sprint.`, {
    fix: 'Use up to 80 letters, digits, dots and hyphens, such as saved-carts.',
  });
}

/** The sprint that was asked for, else the change's own, else a name that no sprint has. */
export function sprintToWrite(context: Context, asked?: string): string {
  if (asked !== undefined) return checkSprintName(asked);
  return currentSprint(context)?.name ?? unusedName(context);
}

function unusedName({ repo, policy, subject: { branch } }: Context): string {
  const words = isTrunk(policy, branch) ? null : branch?.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  const stem = words ? [...words.join('-')].slice(0, 60).join('') : new Date().toISOString().slice(0, 10);
  let name = stem;
  for (let count = 2; hasSprint(repo.root, name); count++) name = `${stem}-${count}`;
  return name;
}

/** A brief leaves an empty folder, which is no sprint yet. */
function hasSprint(root: string, name: string): boolean {
  return listFolder(join(root, SPRINTS_FOLDER, name)).length > 0;
}

/** Sprints that another worktree has and this one lacks, each with that worktree's folder. */
export function sprintsElsewhere(repo: Repo): Map<string, string> {
  return new Map(
    otherWorktrees(repo).flatMap((root) =>
      listFolder(join(root, SPRINTS_FOLDER))
        .filter((name) => NAME.test(name) && !hasSprint(repo.root, name) && hasSprint(root, name))
        .map((name) => [name, root] as const),
    ),
  );
}

/** Copies such a sprint here with its records, which are signed and so hold anywhere. Gives where it came from. */
export function bringSprint(repo: Repo, name: string): string | undefined {
  const root = sprintsElsewhere(repo).get(name);
  if (!root) return undefined;
  const records = recordPaths({ path: (folder) => join(root, folder) }).filter((path) => {
    const { record } = openEnvelope(readRecordFile(join(root, path)) ?? Buffer.alloc(0)) ?? {};
    return record?.type === 'document' && record.sprint === name;
  });
  for (const path of [`${SPRINTS_FOLDER}/${name}`, ...records])
    cpSync(join(root, path), repo.path(path), { recursive: true, force: false });
  return root;
}
