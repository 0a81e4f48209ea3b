import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { counted, project } from '../support/project.js';
import { links, padding, page, script } from './pages.js';
import { shop } from './shop.js';

const QA = { stages: { test: { qa: { uses: 'qa', skip: 'axe' } } }, gates: { push: { require: ['qa'] } } };
const BENCHMARK = {
  stages: { test: { benchmark: { uses: 'benchmark', thresholds: { timing: '100000%' }, time: '1ms' } } },
  gates: { merge: { require: ['benchmark'] } },
};

test('in the shop, a planted bug closes the push gate, and mending it opens it', () => {
  const repo = shop(machine());
  const views = repo.read('src/views.js');
  repo.commit({ 'src/views.js': views.replace('totalOf(cart))', 'totalOf(cart) / cart.size)') });
  const refused = repo.tryPush();
  expect(refused.output).toMatch(/high \/c\w+ The page shows NaN: "Total: \$NaN" \[leaked-value\]/);
  expect(refused.code).toBe(1);

  repo.commit({ 'src/views.js': views.replace('Your cart', 'Your basket') });
  expect(repo.tryPush().code).toBe(0);
  expect(JSON.parse(repo.read('.gstack/reports/qa/report.json'))).toMatchObject({
    findings: [],
    pages: ['/', '/cart', '/checkout'],
    flows: [{ name: 'order', passed: true }],
  });
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('in the shop, a bloated bundle closes the merge gate', () => {
  const repo = shop(machine());
  repo.commit({ 'src/main.js': `${repo.read('src/main.js')}window.catalogue = '${'tea '.repeat(5000)}';\n` });
  expect(repo.gstack('run', 'benchmark').output).toMatch(/See what grew: \/assets\/index\S*\.js \+20\.0 kB/);
  const gate = repo.gate('merge');
  expect(gate).toMatchObject({ open: false, states: { benchmark: 'failed' } });
  expect(gate.check('benchmark').findings.map(({ rule }) => rule)).toContain('regression/scriptBytes');
});

test('an old fault does not block, a pass is not run twice, and it is the commit that is served', () => {
  const app = { build: counted('build'), static: 'site' };
  const repo = project(machine(), { ...QA, app }, { 'site/index.html': page(`Old${script('legacy()')}`) });
  repo.commit({ 'site/index.html': page(`Newer${script('legacy()')}`) });
  repo.write({ 'site/index.html': page(links('/unfinished')) });
  expect(repo.tryPush().code).toBe(0);
  expect(repo.runsOf('build')).toBe(2);
  expect(repo.gstack('run', 'qa', '--rev', 'HEAD').code).toBe(0);
  expect(repo.runsOf('build')).toBe(2);
});

test('no pass comes of a run by the command, or of one against a base that has the fault', () => {
  const repo = project(machine(), { ...QA, app: { static: 'site' } }, { 'site/index.html': page('Sound') });
  repo.commit({ 'site/index.html': page(`Text${script('broken()')}`) });
  expect(repo.gstack('qa', '--json').json()).toMatchObject({ passed: false, findings: [{ new: true }] });
  expect(repo.gstack('run', 'qa', '--base', 'HEAD').code).toBe(0);
  expect(repo.gate('push').open).toBe(false);
});

test('the base is built by its own policy, on its own dependencies; the metrics reach predicates', () => {
  const lock = (version) => ({ lockfileVersion: 3, packages: { 'node_modules/lib': { version } } });
  const build = (folder) => `mkdir -p ${folder} && cp index.html node_modules/lib.js ${folder}`;
  const files = {
    'index.html': page('Shop<script src="lib.js"></script>'),
    '.gitignore': 'node_modules\nold\nnew\n',
  };
  const policy = (folder) => ({
    ...BENCHMARK,
    app: { build: build(folder), static: folder },
    gates: { merge: { require: [{ assert: 'checks.benchmark.metrics.scriptBytes > 50000.0' }] } },
  });
  const sandbox = machine().write({
    'bin/npm': '#!/bin/sh\nmkdir node_modules && echo "// small" > node_modules/lib.js\n',
  });
  sandbox.sh('chmod +x bin/npm');
  const repo = project(sandbox, policy('old'), {
    ...files,
    'package.json': {},
    'package-lock.json': lock('1.0.0'),
  });
  repo.write({ 'node_modules/lib.js': padding(60_000) });
  repo.commit({
    'package-lock.json': lock('2.0.0'),
    'gstack.yml': repo.read('gstack.yml').replaceAll(/\bold\b/g, 'new'),
  });

  const result = repo.at('.', { PATH: `${sandbox.path('bin')}:${repo.env.PATH}` }).gstack('run', 'benchmark');
  expect(result.output).toContain('Scripts of /: 9 B to 60.0 kB');
  expect(repo.read('node_modules/lib.js')).toBe(padding(60_000));
  expect(repo.gate('merge').open).toBe(true);
});

test('a private checkout of a Next.js app gets copies of its packages, not links', () => {
  const app = { build: 'test ! -L node_modules/next && test -f node_modules/next/index.js', static: 'site' };
  const files = { 'package.json': {}, '.gitignore': 'node_modules', 'node_modules/next/index.js': '' };
  const repo = project(machine(), { ...QA, app }, { ...files, 'site/index.html': page('Text') });
  repo.write({ 'site/index.html': page('Edited') });
  expect(repo.gstack('run', 'qa', '--rev', 'HEAD').code).toBe(0);
});

test('the change that adds the app has nothing to be compared with, and passes on its budgets', () => {
  const repo = project(machine(), { stages: null, gates: null });
  repo.commit({
    'gstack.yml': JSON.stringify({ version: 1, ...BENCHMARK, app: { static: 'site' } }),
    'site/index.html': page('New'),
  });
  expect(repo.gstack('run', 'benchmark').code).toBe(0);
  expect(repo.gate('merge').check('benchmark').reason).toContain('The base has no app to compare with');
});

test.each([
  ['no app', undefined, /needs an app that it can serve itself/],
  ['only a URL', { url: 'http://localhost:1' }, /needs an app that it can serve itself/],
  ['two sources', { static: 'dist', start: 'serve' }, /exactly one of start, static and url/],
  [
    'a stale build folder',
    { static: 'dist' },
    /git ignores the app's folder, dist, and no command builds it/,
  ],
])('a check cannot decide with %s', (_name, app, message) => {
  const repo = project(
    machine(),
    { ...QA, app },
    { '.gitignore': 'dist/\n', 'dist/index.html': page('Built long ago') },
  );
  const result = repo.gstack('run', 'qa');
  expect(result.output).toMatch(message);
  expect(result.code).toBe(2);
});

test.each([
  ['build', { build: 'sleep 600', static: 'site' }],
  ['start', { start: 'sleep 600' }],
  ['browser', { static: 'site' }],
])("a check's timeout stops its %s", (_, app) => {
  const stages = { test: { qa: { uses: 'qa', timeout: '2s' } } };
  const repo = project(machine(), { ...QA, stages, app }, { 'site/index.html': page(script('for (;;);')) });
  expect(repo.gstack('run', 'qa')).toMatchObject({
    code: 1,
    output: expect.stringContaining('timed out after 2'),
  });
});
