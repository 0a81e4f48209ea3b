import { cpSync, existsSync, realpathSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isInside, shellQuote } from '@gstack/core';
import type { Workspace } from '../workspace/workspaces.ts';

const INSTALLERS: Record<string, string> = {
  'package-lock.json': 'npm ci --prefer-offline --no-audit --no-fund',
  'npm-shrinkwrap.json': 'npm ci --prefer-offline --no-audit --no-fund',
  'pnpm-lock.yaml': 'pnpm install --frozen-lockfile',
  'yarn.lock': 'yarn install --frozen-lockfile',
  'bun.lock': 'bun install --frozen-lockfile',
  'bun.lockb': 'bun install --frozen-lockfile',
};

/** Built on the change's dependencies, the base would hide what an upgrade costs, or not build at all. */
export function installSteps({ folder }: Workspace, lockfiles: string[]): string[] {
  return lockfiles.flatMap((path) => {
    const [project, installer] = [join(folder, posix.dirname(path)), INSTALLERS[posix.basename(path)]];
    if (!installer || !existsSync(project)) return [];
    // These are links to the real ones, which an installer must not write through.
    rmSync(join(project, 'node_modules'), { recursive: true, force: true });
    return [`(cd ${shellQuote(project)} && ${installer})`];
  });
}

/** Next.js will not build on packages that are links to somewhere outside the project, so it gets copies. */
export function copyLinkedPackages({ folder, index, isPrivate }: Workspace, root: string): void {
  if (!isPrivate) return;
  const manifests = index.git.fields(['ls-files', '-z', '--', ':(glob)**/package.json']);
  const linked = manifests
    .map((path) => join(posix.dirname(path), 'node_modules'))
    .filter((path) => existsSync(join(folder, path)) && existsSync(join(root, path)));
  const isOutside = (path: string) => existsSync(path) && !isInside(folder, realpathSync(path));
  if (!linked.some((path) => isOutside(join(folder, path, 'next')))) return;
  for (const path of linked) {
    rmSync(join(folder, path), { recursive: true });
    const filter = (source: string) => !source.endsWith(join('node_modules', '.cache'));
    cpSync(realpathSync(join(root, path)), join(folder, path), {
      recursive: true,
      verbatimSymlinks: true,
      filter,
    });
  }
}
