import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';

function work() {
  const repo = machine().repo({ 'a.js': '1' });
  repo.git('switch', '-q', '-c', 'carts');
  return { repo, context: (...args) => repo.gstack('context', ...args) };
}

test('restore gives the notes and what has happened since, and leaves the working tree clean', () => {
  const { repo, context } = work();
  repo.write({ 'a.js': '2' });
  context(
    'save',
    '--summary',
    'Moving carts.',
    '--decision',
    'One hash.',
    '--failed',
    'WATCH',
    '--left',
    'Expiry',
  );
  context('save', '--decision', 'No locks.', '--left', 'Drop the table');
  expect(repo.git('status', '--short')).toBe('M a.js');
  repo.commit({}, 'Port expiry');
  const { stdout } = context('restore');
  expect(stdout).toContain(
    'Moving carts.\n\nLeft to do:\n- Drop the table\n\nDecided:\n- One hash.\n- No locks.',
  );
  expect(stdout).toMatch(/Uncommitted then: a\.js.*- WATCH.*1 new commit: \w+ Port expiry/s);
});

test("a branch's notes follow a rename, and can be read from another worktree", () => {
  const { repo, context } = work();
  context('save', '--decision', 'First.');
  repo.git('worktree', 'add', '-q', '-b', 'other', '../other');
  const other = repo.at('../other');
  expect(other.gstack('context', 'restore').stdout).toContain('It was saved on carts; this is other.');
  other.gstack('context', 'save', '--summary', 'Something else.');
  repo.git('branch', '-m', 'feature/carts');
  context('save', '--decision', 'Second.');
  expect(context('restore', '--json').json().decisions).toEqual(['First.', 'Second.']);
  expect(other.gstack('context', 'restore', '--json').json().summary).toBe('Something else.');
});

test('named threads stay apart, whatever their names hold', () => {
  const { context } = work();
  context('save', '../flaky login', '--summary', 'One.');
  context('save', 'docs', '--summary', 'Two.');
  expect(context('restore', '../flaky login', '--json').json().summary).toBe('One.');
  expect(context('restore', 'doc')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Did you mean "docs"/),
  });
  context('drop', 'docs');
  expect(context('list', '--json').json().threads).toMatchObject([{ name: '../flaky login' }]);
});

test('it saves where .git cannot be written, and before the first commit', () => {
  const repo = machine().repo().write({ '.git/gstack': 'in the way' });
  expect(repo.gstack('context', 'restore')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/No context has been saved/),
  });
  expect(repo.gstack('context', 'save', '--summary', 'Kept.').code).toBe(0);
  expect(repo.gstack('context', 'restore').stdout).toContain('Kept.');
  expect(repo.gstack('context', 'drop', 'main').code).toBe(0);
});
