import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative, sep } from 'node:path';
import {
  childEnvironment,
  type Edits,
  GstackError,
  listFolder,
  packageFile,
  type Repo,
  readText,
  runProcess,
  scratchFolder,
  userConfigFolder,
  withoutMarkedLines,
} from '@gstack/core';
import { setHooksPath } from './folder.ts';
import { withJoinLines } from './script.ts';
import { GIT_HOOKS } from './table.ts';

export const HUSKY_FOLDER = '.husky';

/** Whether this is the folder of stubs that husky 9 points git at. They run the scripts one folder up. */
export function isHuskyStubs(folder: string): boolean {
  return folder.endsWith('/_');
}

export function huskyIsOff(): boolean {
  const startUp = readText(join(dirname(userConfigFolder()), 'husky/init.sh')) ?? '';
  return process.env.HUSKY === '0' || /^\s*(export +)?HUSKY=["']?0/m.test(startUp);
}

/** Returns the stubs. Husky would leave them ignored, and a new worktree would then run no hooks and say nothing. */
export async function joinHusky(repo: Repo, edits: Edits, folder: string): Promise<string[]> {
  const stubs = join(folder, '_');
  const needed = ['h', ...GIT_HOOKS.map(({ name }) => name)];
  if (!needed.every((name) => existsSync(join(stubs, name)))) await writeStubs(repo, edits, stubs);
  const names = listFolder(stubs).filter((name) => !name.startsWith('.'));
  for (const name of names) {
    const text = edits.read(join(stubs, name))?.replaceAll('\r\n', '\n');
    edits.write(join(stubs, name), text, { executable: name.includes('-') });
  }
  for (const { name } of GIT_HOOKS) {
    const script = join(folder, name);
    edits.write(script, withJoinLines(edits.read(script) ?? '', name, 'sh -e'));
  }
  // All of them: on an older branch, a stub that stayed behind would fail for want of `h`.
  return names.map((name) => join(stubs, name));
}

export function pointGitAtHusky(repo: Repo, folder: string): void {
  setHooksPath(repo, `${relative(repo.root, folder).replaceAll(sep, '/')}/_`);
}

// Husky works in a scratch repository, since it overwrites what it finds and reports failure with exit 0.
async function writeStubs(repo: Repo, edits: Edits, stubs: string): Promise<void> {
  const cwd = scratchFolder('husky');
  repo.git.text(['init', '--quiet', '--template=', cwd], {
    env: { GIT_DIR: undefined, GIT_WORK_TREE: undefined },
  });
  const program = join(dirname(createRequire(packageFile('package.json')).resolve('husky')), 'bin.js');
  const { output } = await runProcess([process.execPath, program], {
    cwd,
    env: childEnvironment({ HUSKY: '1' }),
  });
  const made = join(cwd, HUSKY_FOLDER, '_');
  if (!existsSync(made)) throw new GstackError('tool', `husky could not write its hooks: ${output}`);
  // Where the project runs husky itself, that would write them again and leave a diff.
  const isOurs = !readText(join(stubs, '../../package.json'))?.includes('husky');
  for (const name of listFolder(made).filter((each) => !existsSync(join(stubs, each)))) {
    const text = readText(join(made, name)) ?? '';
    edits.write(join(stubs, name), isOurs ? withoutForks(text) : text);
  }
}

/** Husky's stubs start five programs to find their own path, for each of the four hooks of a commit. */
function withoutForks(stub: string): string {
  return stub
    .replace('#!/usr/bin/env sh', '#!/bin/sh')
    .replace('$(dirname "$(dirname "$0")")', '${0%/_/*}')
    .replace('$(dirname "$0")', '${0%/*}')
    .replace('$(basename "$0")', '${0##*/}');
}

/** Returns the stubs that stay for the project's own hooks, which git should ignore again. */
export function leaveHusky(repo: Repo, edits: Edits, folder: string, projectUsesHusky: boolean): string[] {
  for (const { name } of GIT_HOOKS) edits.update(join(folder, name), withoutMarkedLines);
  const stubs = listFolder(join(folder, '_')).map((name) => join(folder, '_', name));
  if (projectUsesHusky || listFolder(folder).some((name) => /^[a-z]/.test(name))) return stubs;
  for (const stub of stubs) edits.write(stub, undefined);
  if (isHuskyStubs(repo.config('core.hookspath') ?? '')) setHooksPath(repo, undefined);
  return [];
}
