import { readFileSync } from 'node:fs';
import { listFolder } from '@gstack/core';
import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { PROJECT } from '../support/sandbox.js';
import { judgeIn } from './judge.js';
import { ATTENDED, callHook, guarded, PASS, payload, shell } from './support.js';

const OPEN = { stages: {}, gates: {} };
const FILES = { 'src/a.js': 'one\n', 'src/b.js': 'one\n', '.gitignore': 'lib/\n.env\nuploads/\n' };
const setUp = (careful, files) => guarded(machine(), { ...OPEN, careful }, { ...FILES, ...files });

test('says what would be lost', async () => {
  const repo = setUp().write({ 'src/a.js': 'two\n', 'src/new.js': 'new\n' });
  const judge = judgeIn(repo);
  expect(await judge('rm -rf src')).toContain(
    'src: 2 tracked files, with uncommitted work in 2 files (src/a.js, src/new.js)',
  );
  expect(await judge('git reset --hard')).toContain('the uncommitted changes in 1 file (src/a.js)');
  expect(await judge('git clean -fd')).toContain('untracked work: 1 file (src/new.js)');
  expect(await judge('psql -c "drop table users"')).toContain('the table users and all its rows');
  repo.commit();
  repo.git('switch', '-q', 'main');
  expect(await judge('git branch -D work')).toContain('the branch work and 1 unpushed commit');
  for (const line of ['git branch -f work', 'git checkout -B work origin/main', 'git switch -C work']) {
    expect(await judge(line), line).toContain('1 unpushed commit on work');
  }
  expect(await judge('git checkout -B main origin/main')).toBe('');
});

test('each target is judged by what git knows of it', async () => {
  const repo = setUp(true, { 'build/make.js': 'source\n' });
  const judge = judgeIn(repo.write({ 'lib/a.js': '', 'out/a.js': '', 'uploads/a.png': '', '.env': 'A=1\n' }));
  for (const line of ['rm -rf lib', 'rm -rf out', 'rm src/a.js', `rm -rf ${repo.env.TMPDIR}/other-tool`]) {
    expect(await judge(line), line).toBe('');
  }
  for (const line of [
    'rm -rf build',
    'rm -rf uploads',
    'rm .env',
    'git clean -fdX',
    'rm -rf ../origin.git',
  ]) {
    expect(await judge(line), line).toContain('would lose');
  }
});

test('follows package scripts, git aliases and files that are fed to a database client', async () => {
  const scripts = {
    clean: 'rimraf lib dist',
    wipe: 'npm run clean && prisma migrate reset',
    loop: 'npm run loop -- x',
  };
  const repo = setUp(true, {
    'package.json': { scripts },
    'reset.sql': 'DROP TABLE a;',
    'seed.sql': 'SELECT 1;',
  });
  repo.git('config', 'alias.undo', '!git reset --hard');
  const judge = judgeIn(repo);
  for (const line of ['npm run clean', 'npm run loop', 'psql -f seed.sql'])
    expect(await judge(line), line).toBe('');
  for (const line of [
    'npm run wipe',
    'git undo',
    'psql -f reset.sql',
    'mysql < reset.sql',
    'cat reset.sql | psql',
  ]) {
    expect(await judge(line), line).toContain('would lose');
  }
});

test("the commands in gstack's own roles raise no alarm", async () => {
  const judge = judgeIn(setUp());
  const roles = listFolder(`${PROJECT}/roles`).filter((name) => name.endsWith('.md'));
  const texts = roles.map((name) => readFileSync(`${PROJECT}/roles/${name}`, 'utf8'));
  const commands = [...texts.join('\n').matchAll(/`((?:git|gstack|rm|npm|npx) [^`\n]+)`/g)].map(
    ([, line]) => line,
  );
  for (const line of ['.gstack/bin/gstack run', ...commands])
    expect(await judge(line), line).not.toContain('would lose');
});

test('asks only where a person would really be asked, and denies elsewhere', () => {
  const repo = setUp();
  const asked = shell(repo, 'git reset --hard', ATTENDED);
  expect(asked.code).toBe(0);
  expect(asked.json().hookSpecificOutput).toMatchObject({
    hookEventName: 'PreToolUse',
    permissionDecision: 'ask',
  });

  for (const permission_mode of ['bypassPermissions', 'dontAsk', 'auto', undefined]) {
    expect(shell(repo, 'git reset --hard', { permission_mode })).toMatchObject({ code: 2, stdout: '' });
  }
  const input = payload(repo, 'Bash', { command: 'git reset --hard' }, ATTENDED);
  expect(callHook(repo, input, { host: 'codex' })).toMatchObject({ code: 2, stdout: '' });
  expect(shell(repo, 'git push -f --no-verify', ATTENDED).code).toBe(2);
});

test('a team adds and exempts rules in the policy', () => {
  const repo = setUp({
    rules: [{ commands: ['make restage'], loses: 'the shared staging database' }],
    exempt: ['tear-down', 'git push --force-with-lease', 'rm -rf fixtures'],
  });
  expect(shell(repo, 'make -j4 restage').stderr).toContain('would lose the shared staging database');
  for (const line of [
    'make test',
    'docker compose down -v',
    'git push --force-with-lease origin work',
    'rm -rf fixtures',
  ]) {
    expect(shell(repo, line), line).toMatchObject(PASS);
  }
  for (const line of ['git push --force', 'rm -rf fixtures src'])
    expect(shell(repo, line).code, line).toBe(2);
});

test('is switched by the policy, and by a person in one worktree', () => {
  const repo = setUp(false);
  repo.git('worktree', 'add', '-q', '../second', '-b', 'other');
  expect(shell(repo, 'rm -rf src')).toMatchObject(PASS);
  expect(repo.gstack('careful', 'on', '--json').json()).toEqual({ careful: true });
  expect(shell(repo, 'rm -rf src').code).toBe(2);
  expect(shell(repo.at('../second'), 'rm -rf src')).toMatchObject(PASS);
  expect(shell(repo, '.gstack/bin/gstack careful off').stderr).toContain("needs a person's yes");
  expect(repo.gstack('careful', 'off').stdout).toContain('careful is off');
  expect(shell(repo, 'rm -rf src')).toMatchObject(PASS);
  expect(repo.git('status', '--porcelain')).toBe('');
});
