import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { policyText } from '../support/project.js';
import {
  adopt,
  executable,
  expectCommitGated,
  expectPushGated,
  init,
  MANIFEST,
  plainRepo,
  snapshot,
  succeeds,
  uninstall,
} from './support.js';
import { withSystemTool } from './tools.js';

function adoptWith(repo, run) {
  const policy = { stages: { test: { unit: { run } } }, gates: { commit: { require: ['unit'] } } };
  init(repo.write({ 'gstack.yml': policyText(policy) }), '--host', 'none');
  repo.commit({}, 'Adopt gstack');
  return repo;
}

/** A repository with the submodule `lib`. */
function withSubmodule(files) {
  const sandbox = machine();
  sandbox.git('config', '--global', 'protocol.file.allow', 'always');
  sandbox.repo({ '.gitignore': 'node_modules\n', 'package.json': MANIFEST, ...files }, 'lib');
  const repo = plainRepo(sandbox);
  repo.git('submodule', 'add', '-q', sandbox.path('lib'), 'lib');
  repo.commit();
  return [repo, repo.at('lib')];
}

test('a check sees a submodule at the commit that is staged, with its packages, and as a repository', () => {
  const [repo, lib] = withSubmodule({ 'a.txt': 'fine' });
  executable(lib, {
    'node_modules/.bin/judge': '#!/bin/sh\n! grep BROKEN *.txt && cat $(cat needs) </dev/null\n',
  });
  const isItself = '[ "$(git rev-parse HEAD)" = "$(git -C .. rev-parse :lib)" ]';
  adoptWith(repo, `git submodule update --init && cd lib && ${isItself} && node_modules/.bin/judge`);

  lib.write({ 'a.txt': 'BROKEN' });
  succeeds(repo.stage({ 'one.txt': '' }).tryCommit());
  lib.commit();
  repo.git('add', 'lib');
  lib.write({ 'a.txt': 'fine' });
  expect(repo.tryCommit().output).toContain('unit  failed');

  // A file that was never added inside the submodule.
  lib.commit({ needs: 'new.txt' });
  lib.write({ 'new.txt': '' });
  expect(repo.stage().tryCommit().output).toContain('unit  failed');
  lib.commit();
  succeeds(repo.stage().tryCommit());
  succeeds(repo.tryPush());
  expect(lib.git('status', '--short')).toBe('');
});

test('inside a submodule gstack gates that repository alone, in its worktrees too, and leaves no trace', () => {
  const [repo, lib] = withSubmodule();
  executable(lib, { 'node_modules/.bin/judge': '#!/bin/sh\n! grep BROKEN note.txt\n' });
  const before = snapshot(lib);
  expectCommitGated(adoptWith(lib, 'judge'));
  succeeds(lib.stage({ 'note.txt': 'half' }).write({ 'note.txt': 'BROKEN' }).tryCommit());
  succeeds(lib.gstack('doctor'));
  succeeds(lib.tryPush('origin', 'HEAD:refs/heads/work'));
  lib.git('worktree', 'add', '-q', '../../side');
  expectCommitGated(repo.at('../side'));
  expect(succeeds(repo.stage({ 'note.txt': 'BROKEN' }).tryCommit()).output).toBe('');

  uninstall(lib.stage({ 'note.txt': null }));
  expect(snapshot(lib)).toEqual(before);
});

const LFS_RULE = { '.gitattributes': '*.bin filter=lfs -text\n' };

function lfsMachine() {
  const sandbox = withSystemTool(machine(), 'git-lfs');
  succeeds(sandbox.sh('git lfs install --skip-repo'));
  return sandbox;
}

test.each([
  ['came first, and had not written its hooks', { 'package.json': MANIFEST, ...LFS_RULE }],
  ["came after gstack's own hooks", {}],
  ["came after husky's", { 'package.json': MANIFEST }],
])('LFS uploads when it %s, and not for a refused push', (_, files) => {
  const sandbox = lfsMachine();
  const repo = adopt(plainRepo(sandbox, files).write({ '.git/hooks': null }));
  const uploaded = () => sandbox.sh('find origin.git/lfs/objects -type f -exec cat {} +').stdout;
  repo.commit({ ...LFS_RULE, 'big.bin': 'large', 'note.txt': 'BROKEN' });
  expect([repo.tryPush().code, uploaded()]).toEqual([1, '']);
  repo.commit({ 'note.txt': 'fine' });
  expectPushGated(repo);
  expect(uploaded()).toBe('large');
});

test('a private checkout has the staged content of an LFS file, and the commit has its pointer', () => {
  const repo = plainRepo(lfsMachine(), LFS_RULE);
  adoptWith(repo, 'grep -qx good a.bin && git diff --quiet');
  expect(repo.stage({ 'a.bin': 'bad' }).write({ 'a.bin': 'good' }).tryCommit().code).toBe(1);
  succeeds(repo.stage().write({ 'a.bin': 'bad' }).tryCommit());
  expect([repo.git('show', 'HEAD:a.bin'), repo.read('a.bin')]).toEqual([
    expect.stringContaining('oid sha256:'),
    'bad',
  ]);
});

test('the tarball and the records stay out of LFS', () => {
  const repo = adopt(plainRepo(lfsMachine(), { '.gitattributes': '*.jsonl filter=lfs\n*.tgz filter=lfs\n' }));
  const rules = repo.git('check-attr', 'filter', '.gstack/ledger/a.intoto.jsonl', '.gstack/gstack-1.tgz');
  expect(rules).toMatch(/^.*unset\n.*unset$/);
});
