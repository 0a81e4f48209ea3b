import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { lines, project, REVIEWED } from '../support/project.js';
import { PROJECT } from '../support/sandbox.js';

// Replaces "ugly" with "neat", fails on "BROKEN", and notes each file that it is handed.
const FIXER = `const fs = require('node:fs');
for (const file of process.argv.slice(2)) {
  fs.appendFileSync(process.env.RUNS + '/handed', 'x');
  const text = fs.readFileSync(file, 'utf8');
  if (text.includes('BROKEN')) { console.error('cannot format'); process.exit(1); }
  if (text.includes('ugly')) { fs.writeFileSync(file + '~', text.replaceAll('ugly', 'neat')); fs.renameSync(file + '~', file); }
}`;
const FORMATTED = {
  stages: { build: { format: { uses: 'lint-staged' } } },
  gates: { commit: { require: ['format'] } },
};

const formatted = (files = {}) =>
  project(machine(), FORMATTED, {
    'fix.cjs': FIXER,
    '.lintstagedrc.json': { '*.txt': 'node fix.cjs' },
    '.gitignore': '*~\n',
    'a.txt': lines(20),
    ...files,
  });
const halfStaged = (repo) =>
  repo
    .stage({ 'a.txt': lines(20, { 2: 'ugly staged' }) })
    .write({ 'a.txt': lines(20, { 2: 'ugly staged', 18: 'ugly unstaged' }) });

describe('lint-staged', () => {
  test.each([[[]], [['-a']], [['a.txt']]])('commit %j holds the fix, and leaves the tree clean', (args) => {
    const repo = formatted().write({ 'a.txt': 'ugly\n' });
    if (args.length === 0) repo.stage();
    expect(repo.tryCommit(...args).code).toBe(0);
    expect([repo.git('show', 'HEAD:a.txt'), repo.git('status', '--short')]).toEqual(['neat', '']);
    expect([repo.tryPush().code, repo.runsOf('handed')]).toEqual([0, 1]);
  });

  test('a half-staged file is fixed in its staged half, and keeps the other', () => {
    const repo = halfStaged(formatted());
    expect(repo.tryCommit().code).toBe(0);
    expect(`${repo.git('show', 'HEAD:a.txt')}\n`).toBe(lines(20, { 2: 'neat staged' }));
    expect(repo.read('a.txt')).toBe(lines(20, { 2: 'neat staged', 18: 'ugly unstaged' }));
    expect(repo.git('stash', 'list')).toBe('');
    expect(repo.run(['git', 'fsck', '--no-dangling']).code).toBe(0);
  });

  test('a fix that conflicts with unstaged edits leaves the working files alone', () => {
    const repo = formatted()
      .stage({ 'a.txt': 'ugly\n' })
      .write({ 'a.txt': 'ugly and more\n', 'later.txt': 'ugly draft' });
    repo.git('add', '-N', 'later.txt');
    expect(repo.tryCommit().code).toBe(0);
    expect([repo.git('show', 'HEAD:a.txt'), repo.read('a.txt'), repo.read('later.txt')]).toEqual([
      'neat',
      'ugly and more\n',
      'ugly draft',
    ]);
  });

  test('a failing task refuses the commit, with its output, and the index stays as it was', () => {
    const repo = formatted().stage({ 'a.txt': 'ugly\n', 'b.txt': 'BROKEN' });
    expect(repo.tryCommit()).toMatchObject({ code: 1, output: expect.stringContaining('cannot format') });
    expect(repo.git('show', ':a.txt')).toBe('ugly');
  });

  test('`run` fixes the working tree and stages nothing new', () => {
    const repo = formatted().write({ 'a.txt': 'ugly\n', 'new.txt': 'ugly\n' });
    expect(repo.gstack('run').code).toBe(0);
    expect([repo.read('new.txt'), repo.git('status', '--short')]).toEqual(['neat\n', 'M a.txt\n?? new.txt']);
    expect([repo.stage().tryCommit().code, repo.runsOf('handed')]).toEqual([0, 2]);
  });

  test('a later commit hands over only its own files', () => {
    const repo = formatted();
    for (const name of ['a', 'b', 'c'])
      expect(repo.stage({ [`${name}.txt`]: 'ugly\n' }).tryCommit().code).toBe(0);
    expect([repo.tryPush().code, repo.runsOf('handed')]).toEqual([0, 3]);
  });

  test('at the push and in CI it alters nothing, and the printed command mends the branch', () => {
    const repo = formatted();
    repo.commit({ 'a.txt': 'ugly\n' });
    const refusal = repo.tryPush();
    expect(refusal.output).toContain('would change a.txt');
    expect([repo.gstack('ci').code, repo.read('a.txt')]).toEqual([1, 'ugly\n']);
    expect([repo.follow(refusal).code, repo.tryPush().code, repo.gstack('ci').code]).toEqual([0, 0, 0]);
  });

  test('5,000 staged files do not overflow a command line', () => {
    const files = Array.from({ length: 5000 }, (_, at) => [
      `a-folder-with-quite-a-long-name/and-a-file-with-one-too-${at}.txt`,
      '',
    ]);
    const repo = formatted().stage(Object.fromEntries(files));
    expect([repo.tryCommit().code, repo.runsOf('handed')]).toEqual([0, 5000]);
  });

  test('two worktrees with half-staged files can commit at once', async () => {
    const repo = formatted();
    repo.git('worktree', 'add', '-q', '../linked');
    const both = [repo, repo.at('../linked')].map(halfStaged);
    const results = await Promise.all(both.map((each) => each.start(['git', 'commit', '-qm', 'work'])));
    expect(results.map(({ code }) => code)).toEqual([0, 0]);
    for (const each of both) expect(each.read('a.txt')).toContain('ugly unstaged');
  });

  test.each(['SIGINT', 'SIGKILL'])('%s at any moment of the hook loses nothing', async (signal) => {
    const repo = halfStaged(formatted());
    const started = performance.now();
    expect(repo.gstack('hook', 'pre-commit').code).toBe(0);
    const span = performance.now() - started;
    for (const share of fc
      .sample(fc.double({ min: 0.1, max: 1, noNaN: true }), { seed: 7, numRuns: 4 })
      .concat(0.3, 0.5, 0.7, 0.85, 0.95)) {
      halfStaged(repo).write({ '.gstack/ledger/local': null, 'untracked.txt': 'mine' });
      const commit = repo.start(['git', 'hook', 'run', 'pre-commit'], { detached: true });
      await Promise.race([
        commit,
        sleep(share * span).then(() =>
          repo.run(['kill', '-s', signal.slice(3), '--', `-${commit.child.pid}`]),
        ),
      ]);
      await commit;
      const neat = (text) => text.replaceAll('ugly', 'neat').trim();
      expect(neat(repo.git('show', ':a.txt'))).toBe(lines(20, { 2: 'neat staged' }).trim());
      expect(neat(repo.read('a.txt'))).toBe(lines(20, { 2: 'neat staged', 18: 'neat unstaged' }).trim());
      expect(repo.read('untracked.txt')).toBe('mine');
      repo.write({ 'untracked.txt': null });
    }
    expect(repo.tryCommit().code).toBe(0);
  });
});

describe('prettier and reviews', () => {
  const withPrettier = () => {
    const policy = {
      stages: { ...FORMATTED.stages, ...REVIEWED.stages },
      gates: { commit: { require: ['format', 'review'] } },
    };
    const repo = project(machine(), policy, {
      '.gitignore': 'node_modules\n',
      '.lintstagedrc.json': { '*': 'prettier --ignore-unknown --write' },
    });
    repo.write({ 'node_modules/.bin/.keep': '' });
    symlinkSync(
      join(PROJECT, 'node_modules/prettier/bin/prettier.cjs'),
      repo.path('node_modules/.bin/prettier'),
    );
    return repo.write({ 'a.js': 'let   a=1' });
  };

  test.each([
    ['staged after the brief', (repo) => repo.review().stage()],
    ['staged before the brief', (repo) => repo.stage().review()],
    ['half-staged', (repo) => repo.stage().write({ 'a.js': 'let   a=1;let b' }).review('--staged')],
  ])('brief, submit, commit and push succeed the first time: %s', (_name, prepare) => {
    const repo = prepare(withPrettier());
    expect(repo.gate('commit').open || repo.gate('commit').checks).toBe(true);
    expect([repo.tryCommit().code, repo.tryPush().code, repo.git('show', 'HEAD:a.js')]).toEqual([
      0,
      0,
      'let a = 1;',
    ]);
  });
});
