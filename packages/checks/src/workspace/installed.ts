// Where projects keep what their package managers install.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type Git, GSTACK_FOLDER, listFolder } from '@gstack/core';

export const MANIFESTS = [
  'package.json',
  'pyproject.toml',
  'requirements.txt',
  'setup.py',
  'Pipfile',
  'composer.json',
  'Gemfile',
];
export const LINKED_WHOLE = ['.venv', 'venv', 'vendor', '.yarn/cache', '.yarn/unplugged'];
// Yarn finds workspaces from where these files really are.
export const COPIED = ['.pnp.cjs', '.pnp.loader.mjs', '.yarn/install-state.gz'];
// Frameworks write these at install, and a project's tsconfig.json reads them. They refer to the source by relative paths.
export const GENERATED = ['next-env.d.ts', '.svelte-kit', '.nuxt', '.astro', '.react-router', '.wxt'];
// Tools keep results here by file name, which must not cross from one content to another.
export const CACHES = /^\.(cache|vite.*|tmp)$/;

/** The folders in which an index has a manifest, and the top. gstack's own copy is no check's business. */
export function projectsIn(git: Git): string[] {
  const manifests = git.fields(['ls-files', '-z', '--', ...MANIFESTS.map((name) => `:(glob)**/${name}`)]);
  const folders = new Set(['.', ...manifests.map((path) => posix.dirname(path))]);
  return [...folders].filter((folder) => folder !== GSTACK_FOLDER);
}

/** A tool that is run where nothing is installed may still make a node_modules, for its cache. */
export function hasModules(project: string): boolean {
  return listFolder(join(project, 'node_modules')).some((name) => !CACHES.test(name));
}

export function hasInstalled(project: string): boolean {
  return hasModules(project) || [...LINKED_WHOLE, ...COPIED].some((name) => existsSync(join(project, name)));
}
