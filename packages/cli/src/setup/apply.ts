import { existsSync, statSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { type Edit, exitOnInterrupt, isInside, printable, shellQuote, stageFiles } from '@gstack/core';
import { cyan, dim, yellow } from '../output/style.ts';
import type { Setup } from './setup.ts';

export interface Outcome {
  changes: Edit[];
  /** Changed, but not staged, because they hold other work that was not staged either. */
  unstaged: string[];
  done: string[];
  notes: string[];
}

/** Does the work, and puts every file back if it fails or is interrupted. With `stage`, stages what it changed. */
export async function apply(
  setup: Setup,
  work: () => Promise<void>,
  { stage = true } = {},
): Promise<Outcome> {
  const { edits } = setup;
  exitOnInterrupt();
  const dirty = stage ? edits.begin() : undefined;
  const undo = () => edits.undo();
  process.on('exit', undo);
  await work();
  process.off('exit', undo);

  const changes = dirty ? edits.changes() : edits.list();
  const unstaged = dirty ? stageChanges(setup, changes, dirty) : [];
  edits.end();
  return { changes, unstaged, done: setup.done, notes: [...new Set(setup.notes)] };
}

function stageChanges(
  { repo, track, untrack, notes, hosts }: Setup,
  changes: Edit[],
  dirty: Set<string>,
): string[] {
  const named = (path: string) => (isAbsolute(path) ? relative(repo.root, path).replaceAll(sep, '/') : path);
  const inTree = (path: string) => isInside(repo.root, path) && !isInside(repo.commonDir, path);
  const own = changes.filter(({ path }) => inTree(resolve(repo.root, path)));
  const input = own.map(({ path }) => `${path}\0`).join('');
  const ignored = new Set(repo.git.maybe(['check-ignore', '-z', '--stdin'], { input })?.split('\0'));
  for (const { file, title } of hosts.filter((host) => ignored.has(host.file))) {
    notes.push(`git ignores ${file}, so ${title} is wired in this clone only.`);
  }

  const tracked = own.filter(({ path }) => !ignored.has(path));
  const mixed = tracked
    .filter(({ path, action }) => action === 'updated' && dirty.has(path))
    .map(({ path }) => path);
  const forced = [...new Set(track.map(named))].filter((path) => existsSync(repo.path(path)));
  const paths = [...tracked.map(({ path }) => path).filter((path) => !mixed.includes(path)), ...forced];
  if (!stageFiles(repo, paths)) return [...mixed, ...paths];

  // Where the file system has no executable bit, git must be told.
  const programs = forced.filter(
    (path) => statSync(repo.path(path)).mode & 0o100 || process.platform === 'win32',
  );
  const update = (how: string, files: string[]) =>
    repo.git.text(['update-index', how, '--', ...files], { finish: true });
  if (programs.length > 0) update('--chmod=+x', programs);
  if (untrack.length > 0) update('--force-remove', untrack.map(named));
  return mixed.filter((path) => !forced.includes(path));
}

export function changedNothing({ changes, done }: Outcome): boolean {
  return changes.length === 0 && done.length === 0;
}

export function outcomeLines({ changes, done, notes }: Outcome): string[] {
  // Husky's sixteen stubs are one fact.
  const files = changes.map(
    ({ path, action }) => `  ${dim(action)} ${printable(path.replace(/\/_\/.*/, '/_/'))}`,
  );
  const others = done.map((text) => `  ${text.replace(/^\S+/, (verb) => dim(verb.padEnd(7)))}`);
  return [...new Set(files), ...others, ...notes.map((text) => `${yellow('Note:')} ${text}`)];
}

/** The command that commits an outcome. */
export function commitLine({ repo }: Setup, { unstaged }: Outcome, message: string): string {
  const add =
    unstaged.length > 0 ? `git add ${unstaged.map((path) => repo.shellPath(path)).join(' ')} && ` : '';
  return `Next: ${cyan(`${add}git commit -m ${shellQuote(message)}`)}`;
}
