import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { childEnvironment, GstackError, listFolder, runProcess } from '@gstack/core';
import { note } from '../output/terminal.ts';
import { readManifest } from './manifest.ts';
import { packageManagerIn } from './package-manager.ts';
import type { Setup } from './setup.ts';

/** Tells the `gstack install` in a prepare script to leave the files to the gstack that started the package manager. */
export const SETTING_UP = 'GSTACK_SETTING_UP';

/** Has the project's package manager bring node_modules and the lockfile in step with package.json. */
export async function installPackages({ repo, edits, pin: { folder } }: Setup): Promise<void> {
  const cwd = repo.path(folder);
  const { name, lockfiles, installFlags } = packageManagerIn(cwd);
  // pnpm keeps its decisions about packages in the workspace file.
  for (const file of [...lockfiles, 'package.json', 'pnpm-workspace.yaml']) edits.watch(join(cwd, file));
  const flags = [...installFlags, ...(name === 'npm' ? npmFlags(cwd, lockfiles) : [])];

  const modules = join(cwd, 'node_modules');
  const whole = edits.unfinished?.packages;
  if (whole && name === 'npm') removeAllBut(modules, whole);

  note(`Running ${name} install${folder === '.' ? '' : ` in ${folder}`}`);
  edits.note({ packages: packagesIn(modules).filter((each) => each !== 'gstack') });
  const env = childEnvironment({ [SETTING_UP]: '1' });
  const { exitCode, output } = await runProcess([name, 'install', ...flags], { cwd, env });
  if (exitCode !== 0) {
    const end = output.trim().split('\n').slice(-20).join('\n');
    throw new GstackError('tool', `${name} install failed, so nothing was changed.\n${end}`, {
      fix: `Get ${name} install working and run this again, or add --no-install and run it yourself afterwards.`,
    });
  }
  edits.note({ packages: undefined });
}

/** A project that keeps no lockfile is not given one, and a workspace above the project is not ours to install. */
function npmFlags(folder: string, lockfiles: string[]): string[] {
  return [
    ...(lockfiles.some((file) => existsSync(join(folder, file))) ? [] : ['--no-package-lock']),
    ...(readManifest(folder)?.workspaces ? [] : ['--workspaces=false']),
  ];
}

/** npm takes a package that it was killed while unpacking for a whole one. */
function removeAllBut(modules: string, whole: string[]): void {
  for (const name of packagesIn(modules).filter((each) => !whole.includes(each))) {
    rmSync(join(modules, name), { recursive: true, force: true });
  }
}

function packagesIn(modules: string): string[] {
  return listFolder(modules).flatMap((name) =>
    name.startsWith('@') ? listFolder(join(modules, name)).map((each) => `${name}/${each}`) : name,
  );
}
