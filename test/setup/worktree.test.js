import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { project } from '../support/project.js';
import { executable, succeeds } from './support.js';

test("a new worktree borrows the main one's packages, tests its own code, and only with the same lockfile", () => {
  const policy = { stages: { build: { lint: { run: 'linter' } } }, gates: { commit: { require: ['lint'] } } };
  const files = { '.gitignore': 'node_modules\n', 'package.json': {}, 'yarn.lock': '1', 'lib/a.txt': 'fine' };
  const repo = project(machine(), policy, files);
  executable(repo, { 'node_modules/.bin/linter': '#!/bin/sh\n! grep BROKEN node_modules/lib/a.txt\n' });
  symlinkSync('../lib', repo.path('node_modules/lib'));
  repo.git('worktree', 'add', '-q', '../side');
  const side = repo.at('../side');

  expect(side.stage({ 'lib/a.txt': 'BROKEN' }).tryCommit().output).toContain('lint  failed');
  succeeds(side.stage({ 'lib/a.txt': 'better' }).tryCommit());
  expect(side.stage({ 'yarn.lock': '2' }).tryCommit().output).toContain('a program is missing');
});
