import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { LINTED, project, REVIEWED } from '../support/project.js';

test('what was cached of the index does not outlive the objects that it names', () => {
  const repo = project(machine(), REVIEWED).stage({ 'a.txt': '' });
  expect(repo.gate('commit').states).toEqual({ review: 'missing' });
  repo.git('clean', '-xdfq');
  expect(repo.review('--staged').gate('commit').open).toBe(true);
});

test.each(['false', 'true'])('each new index is judged afresh, with index.skipHash %s', (skipHash) => {
  const repo = project(machine(), {
    ...LINTED,
    stages: { build: { lint: { run: 'true', paths: ['*.txt'] } } },
  });
  repo.git('config', 'index.skipHash', skipHash);
  repo.stage({ 'deep/a.txt': 'one' }).gstack('run');
  const states = ['one', 'two', 'one'].map(
    (text) => repo.stage({ 'deep/a.txt': text }).gate('commit').states.lint,
  );
  expect(states).toEqual(['passed', 'stale', 'passed']);
});
