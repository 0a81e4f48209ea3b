// A project's own lint must not fail on what gstack writes. Files that a person edits get the project's format, and
// what gstack regenerates is put on the formatters' ignore lists.
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { GSTACK_FOLDER, runProcess, withMarkedLines, withoutMarkedLines } from '@gstack/core';
import { readersOf } from '../hosts.ts';
import { dependencyOf, readManifest } from '../manifest.ts';
import type { Setup, Step } from '../setup.ts';
import { skillFolders } from './skills.ts';

interface Formatter {
  /** The packages that bring it. */
  packages: string[];
  /** Its program, and what makes it rewrite the files that follow. */
  rewrite?: [string, ...string[]];
  ignoreFile?: string;
}

const FORMATTERS: Formatter[] = [
  {
    packages: ['prettier'],
    rewrite: ['prettier', '--write', '--ignore-unknown'],
    ignoreFile: '.prettierignore',
  },
  { packages: ['oxfmt'], rewrite: ['oxfmt'], ignoreFile: '.prettierignore' },
  { packages: ['@biomejs/biome'], rewrite: ['biome', 'format', '--write', '--no-errors-on-unmatched'] },
  { packages: ['dprint'], rewrite: ['dprint', 'fmt', '--allow-no-files'] },
  {
    packages: ['@antfu/eslint-config', 'eslint-plugin-yml', 'eslint-plugin-jsonc'],
    rewrite: ['eslint', '--fix'],
  },
  { packages: ['markdownlint-cli'], ignoreFile: '.markdownlintignore' },
];

function formattersOf({ repo }: Setup): Formatter[] {
  const manifest = readManifest(repo.root);
  return FORMATTERS.filter(({ packages }) => packages.some((name) => dependencyOf(manifest, name)));
}

/** A formatter that fails here leaves the file as gstack wrote it, which is still valid. */
export async function formatFiles(setup: Setup, files: string[]): Promise<void> {
  if (files.length === 0) return;
  for (const { rewrite: [name, ...args] = [''] } of formattersOf(setup)) {
    const program = setup.repo.path('node_modules/.bin', name);
    if (!name || !existsSync(program)) continue;
    await runProcess([program, ...args, ...files], { cwd: setup.repo.root, timeoutMs: 60_000 });
  }
}

export function generatedPaths(setup: Setup): string[] {
  return [
    GSTACK_FOLDER,
    ...skillFolders(readersOf(setup)),
    ...setup.hosts.flatMap(({ localFile }) => localFile ?? []),
  ];
}

export const formatters: Step = {
  project(setup) {
    const { edits } = setup;
    const lines = generatedPaths(setup).map((path) => `/${path}`);
    for (const { ignoreFile } of formattersOf(setup)) {
      if (ignoreFile) edits.write(ignoreFile, withMarkedLines(edits.read(ignoreFile), lines));
    }
  },

  clone(setup) {
    const created = setup.edits.changes().filter(({ action }) => action === 'created');
    const texts = created.filter(({ path }) => ['.yml', '.json', '.md'].includes(posix.extname(path)));
    return formatFiles(
      setup,
      texts.map(({ path }) => path),
    );
  },

  remove({ edits }) {
    for (const { ignoreFile } of FORMATTERS) if (ignoreFile) edits.update(ignoreFile, withoutMarkedLines);
  },
};
