import { chmodSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { PROJECT } from '../support/sandbox.js';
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
import { withSystemTool, withTool } from './tools.js';

const logOf = (repo, name) => readFileSync(`${repo.env.RUNS}/${name}`, 'utf8');

test("husky's scripts and the prepare script are kept, joined once, and given back", () => {
  const repo = plainRepo(machine(), {
    'package.json': { ...MANIFEST, scripts: { prepare: 'husky' }, devDependencies: { husky: '9' } },
    '.husky/pre-commit': 'printf x >> "$RUNS/mine"\nexit 0',
    '.husky/commit-msg': 'printf x >> "$RUNS/message"\n',
  });
  succeeds(repo.run(['node', `${PROJECT}/node_modules/husky/bin.js`]));
  const before = snapshot(repo);
  init(adopt(repo));
  expect(JSON.parse(repo.read('package.json')).scripts.prepare).toBe('husky && (gstack install || exit 0)');
  expectCommitGated(repo);
  expect([repo.runsOf('mine'), repo.runsOf('message')]).toEqual([2, 1]);
  repo.write({ 'note.txt': null }).git('add', '-A');
  uninstall(repo);
  expect(snapshot(repo)).toEqual(before);
});

test.each([
  ['ends in exit', '#!/bin/sh\nprintf "${0##*/}" >> "$RUNS/mine"\nexit 0\n'],
  ['ends in exec', '#!/usr/bin/env bash\nprintf "${0##*/}" >> "$RUNS/mine"\nexec true'],
  [
    'is not shell',
    '#!/usr/bin/env node\nrequire("fs").appendFileSync(`${process.env.RUNS}/mine`, "pre-commit");\n',
  ],
])('a hook that %s still runs, and so does the gate', (_, script) => {
  const repo = executable(plainRepo(machine(), { 'package.json': MANIFEST }), {
    '.git/hooks/pre-commit': script,
  });
  const before = snapshot(repo);
  expectCommitGated(adopt(repo));
  expect(logOf(repo, 'mine')).toBe('pre-commitpre-commit');
  repo.write({ 'note.txt': null }).git('add', '-A');
  uninstall(repo);
  expect(snapshot(repo)).toEqual(before);
});

test('a linked hook is not written through, and a failing hook still refuses', () => {
  const repo = executable(plainRepo(machine()), { 'scripts/hook': '#!/bin/sh\n[ ! -e stop ]\n' });
  symlinkSync('../../scripts/hook', repo.path('.git/hooks/pre-commit'));
  expectCommitGated(adopt(repo));
  expect(repo.read('scripts/hook')).not.toContain('gstack');
  expect(repo.stage({ stop: '' }).tryCommit().code).toBe(1);
});

test('a formatter hook runs before the gate', () => {
  const repo = plainRepo(machine());
  adopt(
    executable(repo, { '.git/hooks/pre-commit': '#!/bin/sh\necho mended > note.txt; git add note.txt\n' }),
  );
  succeeds(repo.stage({ 'note.txt': 'BROKEN' }).tryCommit());
  expect(repo.git('show', 'HEAD:note.txt')).toBe('mended');
});

test('another pre-push hook gets the same input and arguments, and a run by hand does not wait', () => {
  const repo = plainRepo(machine());
  adopt(executable(repo, { '.git/hooks/pre-push': '#!/bin/sh\n{ echo "$1"; cat; } > "$RUNS/refs"\n' }));
  expectPushGated(repo);
  const id = repo.git('rev-parse', 'a-good');
  expect(logOf(repo, 'refs')).toBe(`origin\nrefs/heads/a-good ${id} refs/heads/a-good ${'0'.repeat(40)}\n`);
  succeeds(repo.tryPush('origin', 'a-good'));
  expect(logOf(repo, 'refs')).toBe('origin\n');
  const byHand =
    process.platform === 'darwin'
      ? ['-q', '/dev/null', '.git/hooks/pre-push']
      : ['-qec', '.git/hooks/pre-push', '/dev/null'];
  expect(succeeds(repo.run(['script', ...byHand])).output).toContain('push gate is open');
});

test('a branch from before gstack is left alone, but deleting the policy or the launcher opens nothing', () => {
  const repo = adopt(plainRepo(machine()));
  for (const file of ['gstack.yml', '.gstack/bin/gstack']) {
    const refused = repo.stage({ [file]: null }).tryCommit();
    expect(refused.code).not.toBe(0);
    succeeds(repo.follow(refused));
    repo.git('reset', '-q', '--hard');
  }
  repo.git('switch', '-q', '-c', 'old', 'origin/main');
  expect(succeeds(repo.stage({ 'note.txt': 'BROKEN' }).tryCommit()).output).toBe('');
});

test('hooks that serve every repository are still run, and are not edited', () => {
  const sandbox = machine();
  const script = '#!/bin/sh\nprintf x >> "$RUNS/shared"\n';
  executable(sandbox, { 'shared/pre-commit': script, 'shared/commit-msg': script });
  const repo = plainRepo(sandbox, { 'package.json': MANIFEST });
  repo.git('config', '--global', 'core.hooksPath', sandbox.path('shared'));
  expectCommitGated(adopt(repo));
  expect([repo.runsOf('shared'), sandbox.read('shared/pre-commit')]).toEqual([3, script]);
  uninstall(repo);
  expect(repo.git('config', 'core.hooksPath')).toBe(sandbox.path('shared'));
});

test("a team's own hooks folder is joined where it is", () => {
  const repo = executable(plainRepo(machine(), { 'package.json': MANIFEST }), {
    '.githooks/pre-commit': '#!/bin/sh\n',
  });
  repo.git('config', 'core.hooksPath', '.githooks');
  expectCommitGated(adopt(repo));
  expect(repo.git('config', 'core.hooksPath')).toBe('.githooks');
});

test('a new worktree is gated before anything is installed, also once a host has made the hooks path absolute', () => {
  const repo = adopt(plainRepo(machine(), { 'package.json': MANIFEST }));
  repo.git('worktree', 'add', '-q', '../side');
  expectCommitGated(repo.at('../side'));
  repo.git('config', 'core.hooksPath', repo.path('.husky/_'));
  expectCommitGated(repo.at('../side'));
  const { checks } = succeeds(repo.at('../side').gstack('doctor', '--json')).json();
  expect(checks.find(({ id }) => id === 'hooks-path')).toMatchObject({
    state: 'warning',
    fix: 'git config core.hooksPath .husky/_',
  });
});

test('doctor finds a hook that would not fire, and its fix mends it', () => {
  const repo = adopt(plainRepo(machine(), { 'package.json': MANIFEST }));
  const withCrlf = (file) => repo.write({ [file]: repo.read(file).replaceAll('\n', '\r\n') });
  const faults = [
    [() => chmodSync(repo.path('.husky/_/pre-push'), 0o644), 'pre-push is not executable'],
    [() => withCrlf('.husky/pre-commit'), 'pre-commit has CRLF'],
    [() => withCrlf('.gstack/bin/gstack'), 'gstack has CRLF'],
    [() => repo.git('config', '--unset', 'core.hooksPath'), 'pre-commit does not exist'],
  ];
  for (const [cause, reason] of faults) {
    cause();
    const { checks } = repo.gstack('doctor', '--json').json();
    const found = checks.find((each) => each.reason.includes(reason));
    expect(found, reason).toMatchObject({ state: 'failed' });
    succeeds(repo.sh(found.fix));
  }
  succeeds(repo.gstack('doctor'));
  expect(repo.runsOf('lint')).toBe(0);
  expect(repo.write({ '.gstack/signers': 'half a line\n' }).gstack('doctor').output).toContain(
    'cannot be read at line 1',
  );
  expect(repo.at('.', { HUSKY: '0' }).gstack('doctor').output).toContain('HUSKY=0 switches it off');
  expect(repo.stage({ 'note.txt': 'fine' }).at('.', { GSTACK_PROBE: '1' }).tryCommit().code).toBe(1);
});

test('a clone that was moved is mended by install', () => {
  const sandbox = machine();
  const repo = plainRepo(sandbox);
  repo.git('config', '--global', 'core.hooksPath', sandbox.path('shared'));
  const moved = adopt(repo).at('../moved');
  renameSync(repo.dir, moved.dir);
  succeeds(moved.gstack('install'));
  expectCommitGated(moved);
});

test('lefthook: the gates hold when it sees no files, and after it has written its hooks again', () => {
  const settings =
    'pre-commit:\n  commands:\n    mine:\n      run: printf x >> "$RUNS/mine"\npre-push:\n  commands:\n    mine:\n      run: "true"\n';
  const repo = plainRepo(withTool(machine(), 'lefthook'), {
    'package.json': MANIFEST,
    'lefthook.yml': settings,
  });
  succeeds(repo.sh('lefthook install'));
  expectCommitGated(adopt(repo));
  expect(repo.runsOf('mine')).toBe(2);
  succeeds(repo.sh('lefthook install --force'));
  expect(repo.read('.git/hooks/pre-commit')).not.toContain('gstack: start');
  succeeds(repo.gstack('doctor'));
  expectPushGated(repo);
  repo.commit({ 'note.txt': 'BROKEN' });
  expect(repo.tryCommit('--allow-empty').output).toContain('the commit gate is closed');
  uninstall(repo);
  expect(repo.read('lefthook.yml')).toBe(settings);
  succeeds(repo.tryCommit());
});

test.each(['before', 'after'])('the pre-commit framework, installed %s gstack', (when) => {
  const hook = {
    id: 'mine',
    name: 'mine',
    language: 'system',
    always_run: true,
    stages: ['commit'],
    entry: `sh -c 'printf x >> "$RUNS/mine"'`,
  };
  const settings = { repos: [{ repo: 'local', hooks: [hook] }] };
  const repo = plainRepo(withSystemTool(machine(), 'pre-commit'), {
    'package.json': MANIFEST,
    '.pre-commit-config.yaml': settings,
  });
  const install = () => succeeds(repo.sh('pre-commit install -t pre-commit -t pre-push'));
  if (when === 'before') install();
  adopt(repo);
  install();
  succeeds(repo.gstack('doctor'));
  expectCommitGated(repo);
  expect(repo.runsOf('mine')).toBe(2);
  expectPushGated(repo);
  uninstall(repo);
  expect(repo.has('.git/hooks/pre-commit.legacy')).toBe(false);
});

test("lefthook with only a person's own settings keeps the gates after it has written its hooks", () => {
  const repo = plainRepo(withTool(machine(), 'lefthook'), { '.gitignore': 'lefthook-local.yml\n' });
  adopt(repo.write({ 'lefthook-local.yml': 'pre-commit:\n  jobs:\n    - run: "true"\n' }));
  succeeds(repo.sh('lefthook install --force'));
  expectCommitGated(repo);
});
