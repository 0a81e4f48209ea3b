import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { LINTED, lines, project, REVIEWED } from '../support/project.js';
import { CLI } from '../support/sandbox.js';

const BOTH = {
  stages: { ...LINTED.stages, ...REVIEWED.stages },
  gates: { commit: { require: ['lint', 'review'] } },
};
const FILES = { 'src/a.txt': lines(9), 'other/b.txt': lines(9) };

/** A half-staged commit, refused and then accepted, and its push. */
function goThrough(repo) {
  repo.stage({ 'src/a.txt': lines(10) }).write({ 'src/a.txt': 'BROKEN' });
  expect(repo.tryCommit().code).toBe(1);
  expect(repo.review('--staged').tryCommit()).toMatchObject({ code: 0 });
  expect(repo.tryPush()).toMatchObject({ code: 0 });
  expect([repo.read('src/a.txt'), repo.runsOf('lint')]).toEqual(['BROKEN', 1]);
}

describe('the gates hold in', () => {
  test('a SHA-256 repository', () => {
    const repo = project(machine(), BOTH, FILES, { init: ['--object-format=sha256'] });
    goThrough(repo);
    expect(repo.gstack('ci').code).toBe(0);
  });

  test.each([[[]], [['--sparse-index']]])('a sparse checkout %j', (options) => {
    const repo = project(machine(), BOTH, FILES);
    repo.git('sparse-checkout', 'set', '--cone', ...options, 'src');
    goThrough(repo);
    expect([repo.has('other/b.txt'), repo.git('show', 'HEAD:other/b.txt')]).toEqual([false, lines(9).trim()]);
  });

  test.each([[['--depth', '1']], [['--filter=blob:none']]])('a clone made with %j', (options) => {
    const repo = project(machine(), BOTH, FILES, { branch: null });
    repo.at('../origin.git').git('config', 'uploadpack.allowFilter', 'true');
    repo.commit({ 'later.txt': '' });
    repo.tryPush('--no-verify');
    const clone = repo.clone('partial', ...options);
    clone.git('switch', '-q', '-c', 'work');
    goThrough(clone);
  });

  test.each(['core.autocrlf', 'core.splitIndex', 'feature.manyFiles', 'diff.noprefix', 'log.showSignature'])(
    'a repository with %s',
    (setting) => {
      const repo = project(machine(), BOTH, FILES);
      repo.git('config', setting, 'true');
      goThrough(repo);
    },
  );

  test('a working tree that holds another repository with no commit', () => {
    const repo = project(machine(), BOTH, FILES);
    repo.git('init', '-q', 'scratch');
    expect(repo.write({ 'src/a.txt': 'new' }).review().gstack('run').code).toBe(0);
  });

  test('a repository with a filter, such as LFS, whose files a private checkout must expand', () => {
    const policy = {
      stages: { test: { unit: { run: 'grep -q hello a.big' } } },
      gates: { commit: { require: ['unit'] } },
    };
    const repo = project(machine(), policy, { '.gitattributes': '*.big filter=turn\n' });
    for (const way of ['clean', 'smudge']) repo.git('config', `filter.turn.${way}`, 'tr a-z n-za-m');
    expect(repo.stage({ 'a.big': 'hello' }).write({ 'a.big': 'other' }).tryCommit().code).toBe(0);
    expect(repo.git('show', 'HEAD:a.big')).toBe('uryyb');
  });
});

describe('faults', () => {
  test('a wrong clock neither lets an old pass outrank a failure nor loses a review', () => {
    const sandbox = machine();
    const policy = {
      ...BOTH,
      stages: { ...BOTH.stages, build: { lint: { run: 'test ! -e "$RUNS/down"' } } },
    };
    const repo = project(sandbox, policy).stage({ 'a.txt': '' });
    sandbox.write({
      'clock.cjs':
        'const Real = Date, shift = 3e11; globalThis.Date = class extends Real { constructor(...a) { super(...(a.length ? a : [Real.now() + shift])) } static now() { return Real.now() + shift } }',
    });
    const ahead = repo.at('.', { NODE_OPTIONS: `--require ${sandbox.path('clock.cjs')}` });
    expect(ahead.review().gstack('run').code).toBe(0);
    sandbox.write({ 'runs/down': '' });
    repo.gstack('run', '--force');
    expect(repo.gate('commit').states).toEqual({ lint: 'failed', review: 'passed' });
  });

  test('a disk that takes no more bytes cannot decide, and works again when there is room', () => {
    const repo = project(machine(), BOTH).stage({ 'a.txt': lines(9) });
    const input = JSON.stringify({ ticket: repo.brief().ticket, summary: 'x'.repeat(9000), findings: [] });
    const submit = (limit) =>
      repo.run(
        [
          'sh',
          '-c',
          `trap '' XFSZ; ulimit -f ${limit}; exec "$@"`,
          'sh',
          process.execPath,
          CLI,
          'submit',
          'review',
          '-',
        ],
        { input },
      );
    expect(submit(8)).toMatchObject({ code: 2, stderr: expect.not.stringContaining('bug in gstack') });
    expect([repo.records(), repo.git('status', '--short')]).toEqual([[], 'A  a.txt']);
    expect([submit('unlimited').code, repo.tryCommit().code]).toEqual([0, 0]);
  });

  test('a damaged cache is only a slower run', () => {
    const repo = project(machine(), BOTH).stage({ 'a.txt': '' }).review();
    repo.gstack('run');
    repo.sh('find "$HOME/.cache" -type f -exec truncate -s 50 {} +');
    expect(repo.write({ '.gstack/cache': null }).gate('commit').open).toBe(true);
  });

  test('a review whose record git cannot stage still counts, and says how to stage it', () => {
    const repo = project(machine(), REVIEWED).stage({ 'a.txt': '' }).write({ '.git/index.lock': '' });
    expect(repo.submit({ ticket: repo.brief().ticket })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('git add .gstack/ledger/'),
    });
    expect(repo.gate('commit').open).toBe(true);
  });
});
