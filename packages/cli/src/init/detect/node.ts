import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { type Repo, readText } from '@gstack/core';
import picomatch from 'picomatch';
import { parse } from 'yaml';
import { dependencyOf, foldersWith, readManifest } from '../../setup/manifest.ts';
import { packageManagerIn } from '../../setup/package-manager.ts';
import type { Ecosystem } from './suggestion.ts';

/** The usual names of each script, best first. */
const SCRIPTS = {
  style: [
    'format:check',
    'format-check',
    'fmt:check',
    'check:format',
    'check-format',
    'prettier:check',
    'test:format',
  ],
  lint: ['lint', 'lint:check', 'lint:ci', 'check:lint', 'test:lint', 'eslint'],
  types: [
    'typecheck',
    'type-check',
    'check-types',
    'check:types',
    'test:types',
    'types:check',
    'lint:types',
    'lint:tsc',
    'types',
    'tsc',
  ],
  unit: ['test', 'test:unit', 'test:ci', 'test:run'],
};
// A check must end by itself, and must not edit what it judges.
const UNFIT = /no test specified|--watch(All)?(?![\w=-])|--(fix|write|apply)(?![\w-])/;
// These wait for changes even with no terminal (Vitest did until release 2).
const WATCHES_OUTSIDE_CI = /-scripts test|craco test|\bvitest\b(?!.*\brun\b)/;
const FIXING_LINTER =
  /^((?:eslint|oxlint|stylelint|standard|xo|biome)\b[^&|;]*?) --(?:fix|write)(?![\w-])([^&|;]*)$/;

type Scripts = Record<string, string>;

export const node: Ecosystem = {
  name: 'js',
  markers: ['package.json'],
  suggest(repo, folder) {
    const manifest = readManifest(repo.path(folder));
    const scripts = manifest?.scripts ?? {};
    const manager = packageManagerIn(repo.path(folder));
    const members = workspacesOf(repo, folder).map((each) => readManifest(repo.path(each))?.scripts ?? {});
    // Only at the top is node_modules/.bin on a check's PATH.
    const tool = (line: string) => (folder === '.' ? line : `node_modules/.bin/${line}`);

    const withoutScript: Record<string, string | undefined> = {
      lint: FIXING_LINTER.test(scripts.lint ?? '')
        ? tool(`${scripts.lint}`.replace(FIXING_LINTER, '$1$2'))
        : undefined,
      types:
        dependencyOf(manifest, 'typescript') && hasPlainTsconfig(repo, folder)
          ? tool('tsc --noEmit')
          : undefined,
    };
    return Object.entries(SCRIPTS).flatMap(([id, names]) => {
      const own = names.find((name) => isFit(scripts, name));
      const shared = names.find((name) => {
        const having = members.filter((each) => each[name] && !each[name].includes('no test specified'));
        return having.length > 0 && members.every((each) => !each[name] || isFit(each, name));
      });
      const run = own
        ? `${manager.name} run ${own}`
        : shared
          ? manager.inWorkspaces(shared)
          : withoutScript[id];
      const bodies = [scripts, ...members].map((each) => each[own ?? shared ?? ''] ?? '');
      const once = id === 'unit' && bodies.some((body) => WATCHES_OUTSIDE_CI.test(body)) ? 'CI=true ' : '';
      return run ? [{ id, run: once + run }] : [];
    });
  },
};

export function buildScript(repo: Repo, folder: string): string | undefined {
  const scripts = readManifest(repo.path(folder))?.scripts ?? {};
  return isFit(scripts, 'build') ? `${packageManagerIn(repo.path(folder)).name} run build` : undefined;
}

/** Also looks into the scripts that this one runs. */
function isFit(scripts: Scripts, name: string, seen = new Set([name])): boolean {
  const script = scripts[name];
  if (typeof script !== 'string' || !script || UNFIT.test(script)) return false;
  const called = [...script.matchAll(/(?:run|pnpm|yarn) ([\w:-]+)/g)].map(([, each = '']) => each);
  return called.every((each) => !scripts[each] || seen.has(each) || isFit(scripts, each, seen.add(each)));
}

// With project references, `tsc --noEmit` passes without checking anything.
function hasPlainTsconfig(repo: Repo, folder: string): boolean {
  const text = readText(repo.path(folder, 'tsconfig.json'));
  return text !== undefined && !text.includes('"references"') && workspacesOf(repo, folder).length === 0;
}

function workspacesOf(repo: Repo, folder: string): string[] {
  const declared =
    readManifest(repo.path(folder))?.workspaces ??
    parse(readText(repo.path(folder, 'pnpm-workspace.yaml')) ?? '');
  const listed: unknown = Array.isArray(declared) ? declared : declared?.packages;
  if (!Array.isArray(listed)) return [];
  const globs = listed.map((glob) => String(glob).replace(/^(!?)\.\/|\/$/g, '$1'));
  const ignore = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const matches = picomatch(
    globs.filter((glob) => /^[^!]/.test(glob)),
    { ignore },
  );
  return foldersWith(repo, 'package.json').filter(
    (each) =>
      each !== folder && matches(posix.relative(`/${folder}`, `/${each}`)) && existsSync(repo.path(each)),
  );
}
