import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { LINTED, REVIEWED } from '../support/project.js';
import { edit, guarded, PASS, shell } from './support.js';

const closed = (gate) => ({ code: 2, stdout: '', stderr: expect.stringContaining(`${gate} gate is closed`) });
const withoutHooks = (repo) => repo.write({ '.git/hooks': null });

describe('commits', () => {
  test('a missing review is denied, and a review lets the same line through', () => {
    const repo = guarded(machine(), REVIEWED).stage({ 'a.txt': 'one\n' });
    expect(shell(repo, 'git commit -m x')).toMatchObject(closed('commit'));
    expect(shell(repo.review(), 'git commit -m x')).toMatchObject(PASS);
  });

  test('judges what the line would stage, and stages nothing itself', () => {
    const repo = guarded(machine(), REVIEWED, { 'old.txt': 'one\n' }).stage({ 'a.txt': 'one\n' }).review();
    repo.write({ 'new.txt': 'new\n', 'old.txt': 'two\n' });
    const before = [repo.git('status', '--porcelain'), repo.git('count-objects')];
    const refused = (line) => /review.*$/m.exec(shell(repo, line).stderr)?.[0].match(/(new|old)\.txt/g) ?? [];

    expect(refused('git commit -m x')).toEqual([]);
    expect(refused('git add -A && git commit -m x')).toEqual(['new.txt', 'old.txt']);
    expect(refused('git add new.txt; git commit -m x')).toEqual(['new.txt']);
    expect(refused('git commit -am x')).toEqual(['old.txt']);
    expect(refused('git add . && git commit old.txt -m x')).toEqual(['old.txt']);
    expect(refused('git add . && git restore --staged old.txt && git commit -m x')).toEqual(['new.txt']);
    expect([repo.git('status', '--porcelain'), repo.git('count-objects')]).toEqual(before);
  });

  test('leaves a missing command check to a live git hook, and runs nothing', () => {
    const repo = guarded(machine(), LINTED).stage({ 'a.txt': 'fine\n' });
    expect(shell(repo, 'git commit -m x')).toMatchObject(PASS);
    expect(repo.runsOf('lint')).toBe(0);
  });

  test.each([
    ['is gone', withoutHooks],
    ['is not executable', (repo) => chmodSync(repo.path('.git/hooks/pre-commit'), 0o644)],
    ['is not where git looks', (repo) => repo.git('config', 'core.hooksPath', 'elsewhere')],
  ])('denies it when the hook %s, and the printed command clears that', (_, breakHook) => {
    const repo = guarded(machine(), LINTED).stage({ 'a.txt': 'fine\n' });
    breakHook(repo);
    const refusal = shell(repo, 'git commit -m x');
    expect(refusal).toMatchObject(closed('commit'));
    expect(repo.follow(refusal).code).toBe(0);
    expect(shell(repo, 'git commit -m x')).toMatchObject(PASS);
  });

  test.each(['git add -A && git commit -m x', 'git add a.txt && git commit -m x', 'git commit -am x'])(
    'the printed command clears `%s` although nothing is staged yet',
    (line) => {
      const repo = withoutHooks(guarded(machine(), LINTED, { 'a.txt': 'one\n' }));
      repo.write({ 'a.txt': 'two\n', 'b.txt': 'new\n' });
      expect(repo.follow(shell(repo, line)).code).toBe(0);
      expect(shell(repo, line)).toMatchObject(PASS);
    },
  );

  test('denies content that has failed, unless the line changes it first', () => {
    const repo = guarded(machine(), LINTED).stage({ 'a.txt': 'BROKEN\n' });
    repo.gstack('run');
    expect(shell(repo, 'git commit -m x')).toMatchObject(closed('commit'));
    expect(shell(repo, 'echo fine > a.txt && git commit -am x')).toMatchObject(PASS);
  });

  test('with no hook behind it, a line that edits and commits is denied', () => {
    const repo = withoutHooks(guarded(machine(), LINTED)).stage({ 'a.txt': 'fine\n' });
    repo.gstack('run');
    for (const line of [
      'echo BROKEN > a.txt && git commit -am x',
      'node fix.js; git add -A; git commit -m x',
    ]) {
      expect(shell(repo, line).stderr).toContain('as a command of its own');
    }
    expect(shell(repo, 'npm test > /tmp/log; git status && git commit -m x')).toMatchObject(PASS);
  });

  test('a line that submits the review and then commits is left to the hook', () => {
    const repo = guarded(machine(), REVIEWED).stage({ 'a.txt': 'one\n' });
    expect(shell(repo, '.gstack/bin/gstack submit review /tmp/a.json && git commit -m x')).toMatchObject(
      PASS,
    );
  });

  test('follows git aliases and package scripts', () => {
    const scripts = { save: 'git commit -m x', quick: 'npm run save -- -n' };
    const repo = guarded(machine(), REVIEWED, { 'package.json': { scripts } }).stage({ 'a.txt': 'one\n' });
    repo.git('config', 'alias.ci', 'commit -v');
    expect(shell(repo, 'git ci -m x')).toMatchObject(closed('commit'));
    expect(shell(repo, 'npm run save')).toMatchObject(closed('commit'));
    expect(shell(repo, 'pnpm quick').stderr).toContain('would skip the git hooks');
  });
});

describe('pushes', () => {
  const policy = { ...REVIEWED, gates: { push: { require: ['review'] } } };

  test('judges the refs that the line names', () => {
    const repo = guarded(machine(), policy);
    repo.commit({ 'a.txt': 'one\n' });
    repo.git('tag', 'v1');
    for (const line of [
      'git push',
      'git push -u origin HEAD',
      'git push origin work:main',
      'git push --tags',
    ]) {
      expect(shell(repo, line), line).toMatchObject(closed('push'));
    }
    repo.git('switch', '-q', 'main');
    expect(shell(repo, 'git push')).toMatchObject(PASS);
    expect(shell(repo, 'git push --dry-run origin work')).toMatchObject(PASS);
    expect(shell(repo, 'git push origin work')).toMatchObject(closed('push'));
    expect(shell(repo, 'git push --all')).toMatchObject(closed('push'));
  });

  test('judges the commit that the same line would make', () => {
    const repo = guarded(machine(), policy).write({ 'a.txt': 'one\n' });
    const line = 'git add -A && git commit -m x && git push -u origin HEAD';
    expect(shell(repo, line)).toMatchObject(closed('push'));
    expect(shell(repo.review(), line)).toMatchObject(PASS);
  });
});

test('a declared deploy command waits for the deploy gate, however it is started', () => {
  const gates = { deploy: { commands: ['npm run deploy', 'fly deploy --app=prod'], require: ['lint'] } };
  const scripts = { deploy: 'echo up', release: 'npm run deploy', build: 'echo built' };
  const repo = guarded(machine(), { ...LINTED, gates }, { 'package.json': { scripts } });
  for (const line of [
    'npm run deploy',
    'pnpm deploy',
    'npm run release',
    'env A=1 fly deploy --app prod --now',
  ]) {
    expect(shell(repo, line), line).toMatchObject(closed('deploy'));
  }
  for (const line of [
    'npm run build',
    'fly deploy --app staging',
    'echo npm run deploy',
    'cat docs/deploy.md',
  ]) {
    expect(shell(repo, line), line).toMatchObject(PASS);
  }
  repo.follow(shell(repo, 'npm run deploy'));
  expect(shell(repo, 'npm run build && npm run deploy')).toMatchObject(PASS);
  expect(shell(repo, 'echo x >> a.txt && npm run deploy').code).toBe(2);
});

test('a closed edit gate stops edits to source, but not to sprint and planning documents', () => {
  const stages = { plan: { plan: { run: 'test -f .planning/plan.md', paths: ['.planning/**'] } } };
  const repo = guarded(
    machine(),
    { stages, gates: { edit: { require: ['plan'] } } },
    { '.gitignore': '*.log\n' },
  );
  expect(edit(repo, 'src/a.js')).toMatchObject(closed('edit'));
  expect(shell(repo, 'echo x > src/a.js')).toMatchObject(closed('edit'));
  for (const path of ['.planning/plan.md', '.gstack/sprints/one/design.md', 'debug.log', '../notes.txt']) {
    expect(edit(repo, path), path).toMatchObject(PASS);
  }
  repo.write({ '.planning/plan.md': 'The plan.\n' }).follow(edit(repo, 'src/a.js'));
  expect(edit(repo, 'src/a.js')).toMatchObject(PASS);
});
