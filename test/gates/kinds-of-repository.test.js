import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { LINTED, lines, project, REVIEWED } from '../support/project.js';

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
