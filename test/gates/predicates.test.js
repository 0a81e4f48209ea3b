import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { lines, project } from '../support/project.js';

const asserting = (assert, checks = {}) => ({
  stages: { test: checks },
  gates: { commit: { require: [{ assert, message: 'Not so.' }] } },
});

describe('predicates', () => {
  test.each([
    ['change.files == ["src/auth/.env"]', { 'src/auth/.env': '' }],
    ['change.touches("**/auth/**") && !change.touches("docs/**")', { 'auth/line\nbreak': '' }],
    ['change.touches("old.txt") && change.touches("new.txt")', { 'old.txt': null, 'new.txt': lines(3) }],
    [
      'change.lines == 2',
      {
        'old.txt': lines(3, { 2: 'edited' }),
        'sub/yarn.lock': lines(99),
        '.gstack/sprints/one/design.md': lines(99),
      },
    ],
    ['change.lines > 1000', { 'tiny.bin': Buffer.from([0]) }],
    ['change.files == [".gstack/sprints/one/code.js"]', { '.gstack/sprints/one/code.js': '' }],
    ['branch == "work" && author == "dev@example.com" && actor == "person"', {}],
  ])('%s', (assert, files) => {
    expect(
      project(machine(), asserting(assert), { 'old.txt': lines(3) })
        .stage(files)
        .gate('commit').checks,
    ).toMatchObject([{ state: 'passed' }]);
  });

  test('altersChecks sees what a check relies on, and nothing else', () => {
    const scripts = { test: 'run-s unit:*', 'unit:a': 'node ./tools/runner.js', start: 'serve' };
    const files = {
      'package.json': { scripts },
      'tools/runner.js': '',
      'web/package.json': { scripts: { test: 'jest' } },
      'pyproject.toml': '[project]\n[tool.ruff]\n',
    };
    const repo = project(machine(), asserting('change.altersChecks', { unit: { run: 'npm test' } }), files);
    const alters = (edit) => {
      repo.git('reset', '-q', '--hard');
      return repo.stage(edit).gate('commit').open;
    };
    const altering = [
      { 'package.json': { scripts: { ...scripts, 'unit:a': 'true' } } },
      { 'package.json': { scripts: { ...scripts, pretest: 'rm -r test' } } },
      { 'package.json': { scripts, jest: { testMatch: [] } } },
      { 'web/package.json': { scripts: { test: 'true' } } },
      { 'tools/runner.js': 'process.exit(0)' },
      { 'web/eslint.config.mjs': '' },
      { '.npmrc': 'script-shell=true' },
      { 'pyproject.toml': '[project]\n[tool.ruff]\nselect = []\n' },
    ];
    const harmless = [
      { 'package.json': { scripts: { ...scripts, start: 'other' }, version: '2.0.0' } },
      { 'src/config.js': '' },
      { 'pyproject.toml': '[project]\nversion = "2"\n[tool.ruff]\n' },
    ];
    expect(altering.filter((edit) => !alters(edit))).toEqual([]);
    expect(harmless.filter(alters)).toEqual([]);
  });

  test('a hook runs the checks that a predicate reads', () => {
    const repo = project(
      machine(),
      asserting('checks["my-unit"].state == "passed"', { 'my-unit': { run: 'true' } }),
    ).stage({ 'a.txt': '' });
    expect(repo.gate('commit').checks).toMatchObject([
      { state: 'failed', reason: 'Not so.', fix: expect.stringContaining('run my-unit') },
    ]);
    expect(repo.tryCommit().code).toBe(0);
  });

  test('a predicate that throws closes the gate', () => {
    const stages = { test: { unit: { run: 'true' } } };
    const source = 'checks.unit.metrics.coverage >= 80.0';
    for (const entry of [{ assert: source }, { check: 'unit', when: source, warn: true }]) {
      const repo = project(machine(), { stages, gates: { commit: { require: [entry] } } }).stage({
        'a.txt': '',
      });
      expect(repo.tryCommit().code).toBe(1);
      expect(repo.gate('commit')).toMatchObject({ open: false, code: 1, checks: [{ state: 'error' }] });
    }
  });

  test('a stage entry requires its checks, and the strictest entry for a check holds', () => {
    const require = [
      { check: 'a', warn: true },
      { check: 'b', when: 'false' },
      { stage: 'test', when: 'change.lines > 0' },
    ];
    const repo = project(machine(), {
      stages: { test: { a: { run: 'true' }, b: { run: 'true' } } },
      gates: { commit: { require } },
    });
    expect(repo.gate('commit')).toMatchObject({ open: true, states: { a: 'missing', b: 'skipped' } });
    expect(repo.stage({ 'a.txt': 'x' }).gate('commit')).toMatchObject({
      open: false,
      states: { a: 'missing', b: 'missing' },
    });
  });
});
