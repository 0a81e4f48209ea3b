import { expect, test } from 'vitest';
import { machine } from '../../../test/support/machine.js';
import { openRepo, parsePolicy } from '../../core/src/index.ts';
import { detectProject } from '../src/init/detect/project.ts';
import { policyText } from '../src/init/profile/policy.ts';

const PAGE = '<!doctype html><title>Page</title>';
const build = 'npm run build';
const using = (name, script = `${name} build`) => ({
  scripts: { build: script },
  devDependencies: { [name]: '1' },
});
const VITE = { 'package.json': using('vite'), 'index.html': PAGE };
const NEXT = { 'package.json': using('next'), 'app/page.js': '' };

function policyFor(files) {
  const { dir, env } = machine().repo(files);
  const project = detectProject(openRepo(dir, { env }), dir);
  const text = policyText({ profile: 'guided', team: 'required', project, trials: new Map() }, '.');
  return parsePolicy({ name: 'gstack.yml', text, roles: {} });
}

test.each([
  ['Vite', VITE, { build, static: 'dist' }],
  ['Vite under pnpm', { ...VITE, 'pnpm-lock.yaml': '' }, { build: 'pnpm run build', static: 'dist' }],
  [
    'Vite with a base path',
    { ...VITE, 'vite.config.ts': "export default { base: '/shop/' }" },
    { build, start: 'vite preview --port $PORT --strictPort' },
  ],
  [
    'Vite in a folder',
    { 'web/package.json': using('vite'), 'web/index.html': PAGE },
    { build: `cd web && ${build}`, static: 'web/dist' },
  ],
  ['Next.js', NEXT, { build, start: 'next start --port $PORT' }],
  [
    'an exported Next.js site',
    { ...NEXT, 'next.config.mjs': "export default { output: 'export' }" },
    { build, static: 'out' },
  ],
  ['a static site', { 'index.html': `\ufeff${PAGE}` }, { static: '.' }],
  ['a static site in public/', { 'public/index.html': PAGE }, { static: 'public' }],
])('init gates %s on QA and the benchmark', async (_name, files, app) => {
  const policy = await policyFor(files);
  expect(policy.app).toEqual(app);
  expect(policy.gates.push).toContainEqual(expect.objectContaining({ check: 'qa' }));
  expect(policy.gates.merge).toContainEqual(expect.objectContaining({ check: 'benchmark' }));
});

test.each([
  ['a library tested with Vite', { 'package.json': using('vite', 'tsc') }],
  [
    'a library with a demo page',
    { ...VITE, 'vite.config.js': 'export default { build: { lib: { entry } } }' },
  ],
  ['a plugin for Next.js', { 'package.json': using('next', 'tsc') }],
  [
    "a server's own page",
    { 'package.json': { scripts: { start: 'node server.js' } }, 'public/index.html': PAGE },
  ],
  ['a Jekyll template', { 'index.html': '---\nlayout: home\n---\n' }],
  ['a Python project', { 'pyproject.toml': '', 'site/index.html': PAGE }],
])('init finds no web app in %s', async (_name, files) => {
  const policy = await policyFor(files);
  expect(policy.app).toBeUndefined();
  expect(policy.checks.filter(({ kind }) => kind === 'qa' || kind === 'benchmark')).toEqual([]);
});
