import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '@gstack/core';
import { readManifest } from './manifest.ts';

export interface PackageManager {
  name: 'npm' | 'pnpm' | 'yarn' | 'bun';
  lockfiles: string[];
  /** What lets `install` bring the lockfile in step with package.json. */
  installFlags: string[];
  /** The command that runs a script in each workspace that has it. */
  inWorkspaces(script: string): string;
  /** Yarn 2 and later run no `prepare`, `pre` or `post` scripts. */
  skipsLifecycle?: boolean;
}

const npm: PackageManager = {
  name: 'npm',
  lockfiles: ['package-lock.json', 'npm-shrinkwrap.json'],
  installFlags: ['--include=dev', '--no-audit', '--no-fund'],
  inWorkspaces: (script) => `npm run ${script} --workspaces --if-present`,
};

const MANAGERS: PackageManager[] = [
  {
    name: 'pnpm',
    lockfiles: ['pnpm-lock.yaml'],
    installFlags: ['--no-frozen-lockfile'],
    inWorkspaces: (script) => `pnpm --recursive --if-present run ${script}`,
  },
  {
    name: 'yarn',
    lockfiles: ['yarn.lock'],
    installFlags: ['--non-interactive'],
    // Yarn 1's own form stops at the first workspace that lacks the script.
    inWorkspaces: npm.inWorkspaces,
  },
  {
    name: 'bun',
    lockfiles: ['bun.lock', 'bun.lockb'],
    installFlags: [],
    inWorkspaces: (script) => `bun run --filter '*' ${script}`,
  },
  npm,
];

const modernYarn: PackageManager = {
  name: 'yarn',
  lockfiles: ['yarn.lock'],
  installFlags: ['--no-immutable'],
  inWorkspaces: (script) => `yarn workspaces foreach --all run ${script}`,
  skipsLifecycle: true,
};

export function packageManagerIn(folder: string): PackageManager {
  const has = (name: string) => existsSync(join(folder, name));
  const declared = readManifest(folder)?.packageManager ?? '';
  const found =
    MANAGERS.find(({ name }) => declared.startsWith(`${name}@`)) ??
    MANAGERS.find(({ name, lockfiles }) => lockfiles.some(has) || has(`${name}-workspace.yaml`)) ??
    npm;
  return found.name === 'yarn' && (has('.yarnrc.yml') || /^yarn@(?!1\.)/.test(declared)) ? modernYarn : found;
}

/** Yarn's Plug'n'Play makes no node_modules for the launcher to look in. */
export function makesNodeModules(folder: string): boolean {
  const settings = readText(join(folder, '.yarnrc.yml')) ?? '';
  return packageManagerIn(folder) !== modernYarn || /^nodeLinker: *["']?(node-modules|pnpm)/m.test(settings);
}
