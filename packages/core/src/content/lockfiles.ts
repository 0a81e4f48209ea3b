import { posix } from 'node:path';

const LOCKFILES = new Set([
  'package-lock.json',
  'npm-shrinkwrap.json',
  'pnpm-lock.yaml',
  'yarn.lock',
  'bun.lock',
  'bun.lockb',
  'deno.lock',
  'Cargo.lock',
  'go.sum',
  'go.work.sum',
  'poetry.lock',
  'uv.lock',
  'pdm.lock',
  'Pipfile.lock',
  'Gemfile.lock',
  'composer.lock',
  'flake.lock',
]);

export const LOCKFILE_GLOBS = [...LOCKFILES].map((name) => `**/${name}`);

export function isLockfile(path: string): boolean {
  return LOCKFILES.has(posix.basename(path));
}
