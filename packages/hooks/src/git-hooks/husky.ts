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
import { joinLines } from '../launcher/join.ts';
import { isHookName, setHooksPath } from './folder.ts';
import { withOurLines } from './script.ts';
import { GIT_HOOKS } from './table.ts';

export const HUSKY_FOLDER = '.husky';

interface Project {
  /** It depends on husky, which writes the stubs again at each install. */
  hasHusky: boolean;
}

// The tracked stubs also start the project's own scripts in a new worktree, where husky alone would not have.
const WAIT_FOR_PACKAGES = [
  '# Until the packages are installed in a new worktree, husky would not run the rest.',
  'if [ ! -e "${0%/*}/_/.gitignore" ] && [ ! -e "${0%/*}/../node_modules" ]; then',
  '  echo "gstack: $0 is left out until the packages are installed in this worktree." >&2',
  '  exit 0',
  'fi',
];
const RUNS_PACKAGES = ['npm', 'npx', 'pnpm', 'pnpx', 'yarn', 'bun', 'bunx', 'node_modules'];

/** Whether this is the folder of stubs that husky 9 points git at. They run the scripts one folder up. */
export function isHuskyStubs(folder: string): boolean {
  return folder.endsWith('/_');
}

export function huskyIsOff(): boolean {
  const startUp = readText(join(dirname(userConfigFolder()), 'husky/init.sh')) ?? '';
  return process.env.HUSKY === '0' || /^\s*(export +)?HUSKY=["']?0/m.test(startUp);
}

/** Returns the stubs. Husky would leave them ignored, and a new worktree would then run no hooks and say nothing. */
export async function joinHusky(
  repo: Repo,
  edits: Edits,
  folder: string,
  project: Project,
): Promise<string[]> {
  const stubs = join(folder, '_');
  const needed = ['h', ...GIT_HOOKS.map(({ name }) => name)];
  if (!needed.every((name) => existsSync(join(stubs, name)))) await writeStubs(repo, edits, stubs, project);
  const names = listFolder(stubs).filter((name) => !name.startsWith('.'));
  for (const name of names) {
    const text = edits.read(join(stubs, name))?.replaceAll('\r\n', '\n');
    edits.write(join(stubs, name), text, { executable: isHookName(name) });
  }
  for (const name of names.filter(isHookName)) {
    const script = edits.read(join(folder, name)) ?? '';
    const lines = [
      ...(GIT_HOOKS.some((hook) => hook.name === name) ? joinLines(name, 'sh -e') : []),
      ...(project.hasHusky && needsPackages(script, folder) ? WAIT_FOR_PACKAGES : []),
    ];
    if (lines.length > 0) edits.write(join(folder, name), withOurLines(script, lines));
  }
  // All of them: on an older branch, a stub that stayed behind would fail for want of `h`.
  return names.map((name) => join(stubs, name));
}

function needsPackages(script: string, folder: string): boolean {
  const programs = new Set([...RUNS_PACKAGES, ...listFolder(join(folder, '../node_modules/.bin'))]);
  const words = (withoutMarkedLines(script) ?? '').replace(/^\s*#.*/gm, '').split(/[^\w-]+/);
  // Where nothing is installed there is no list of programs, and what was decided before stands.
  return script.includes(WAIT_FOR_PACKAGES.join('\n')) || words.some((word) => programs.has(word));
}

export function pointGitAtHusky(repo: Repo, folder: string): void {
  setHooksPath(repo, `${relative(repo.root, folder).replaceAll(sep, '/')}/_`);
}

// Husky works in a scratch repository, since it overwrites what it finds and reports failure with exit 0.
async function writeStubs(repo: Repo, edits: Edits, stubs: string, { hasHusky }: Project): Promise<void> {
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
  for (const name of listFolder(made).filter((each) => !existsSync(join(stubs, each)))) {
    const text = readText(join(made, name)) ?? '';
    // The project's husky would write its own again, and leave a diff.
    edits.write(join(stubs, name), hasHusky ? text : withoutForks(text));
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
export function leaveHusky(repo: Repo, edits: Edits, folder: string, { hasHusky }: Project): string[] {
  const hasStub = (name: string) => isHookName(name) && existsSync(join(folder, '_', name));
  const scripts = new Set([...GIT_HOOKS.map(({ name }) => name), ...listFolder(folder).filter(hasStub)]);
  for (const name of scripts) edits.update(join(folder, name), withoutMarkedLines);
  const stubs = listFolder(join(folder, '_')).map((name) => join(folder, '_', name));
  if (hasHusky || listFolder(folder).some((name) => /^[a-z]/.test(name))) return stubs;
  for (const stub of stubs) edits.write(stub, undefined);
  if (isHuskyStubs(repo.config('core.hookspath') ?? '')) setHooksPath(repo, undefined);
  return [];
}
