import { spawn } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { machine } from '../support/machine.js';
import { CLI, PROJECT } from '../support/sandbox.js';
import {
  adopt,
  executable,
  expectCommitGated,
  init,
  MANIFEST,
  POLICY,
  plainRepo,
  snapshot,
  succeeds,
  uninstall,
} from './support.js';

const policyOf = (repo) => parse(repo.read('gstack.yml'));
const scriptsOf = (repo) => JSON.parse(repo.read('package.json').replace('\uFEFF', '')).scripts;

test('init lists and stages what it wrote, its first commit passes, and a second run changes nothing', () => {
  const repo = plainRepo(machine(), { 'package.json': MANIFEST });
  const { output } = init(repo);
  for (const file of ['gstack.yml', '.gstack/bin/gstack', '.husky/pre-commit', '.claude/settings.json']) {
    expect(output).toContain(`created ${file}`);
  }
  expect(output).toMatch(/ok +pre-commit[\s\S]*ok +pre-push[\s\S]*ok +claude/);
  succeeds(repo.sh(/^Next: (.*)/m.exec(output)[1]));
  expect(repo.git('status', '--short')).toBe('');

  const before = snapshot(repo);
  expect(init(repo).output).toContain('Nothing was changed');
  expect(snapshot(repo)).toEqual(before);
});

test.each(['guided', 'professional', 'strict'])(
  'the %s profile is valid, and lets the adoption through',
  (profile) => {
    const repo = plainRepo(machine(), { 'package.json': MANIFEST });
    init(repo, '--profile', profile);
    succeeds(repo.tryCommit());
    succeeds(repo.tryPush());
    const review = (lines) => repo.stage({ 'a.js': '//\n'.repeat(lines) }).gate('commit').states.review;
    const expected = {
      guided: ['skipped', 'missing'],
      professional: [undefined, undefined],
      strict: ['missing', 'missing'],
    };
    expect([review(1), review(40)]).toEqual(expected[profile]);
  },
);

test('a command that fails already only warns', () => {
  const scripts = { lint: 'exit 1', typecheck: 'true' };
  const repo = plainRepo(machine(), { 'package.json': { ...MANIFEST, scripts } });
  expect(init(repo).output).toContain('lint (npm run lint) fails already');
  expect(policyOf(repo).gates.commit.require).toEqual(
    expect.arrayContaining([{ check: 'lint', warn: true }, 'types']),
  );
  succeeds(repo.tryCommit());
});

test.each([
  ['has been built', { 'dist/a.js': 'fine' }],
  ['has not', {}],
])("a command that reads the build's output gets the build first, when the project %s", (_, output) => {
  const scripts = { build: 'mkdir -p dist && cp a.js dist', lint: 'grep -q fine dist/a.js' };
  const repo = plainRepo(machine(), { '.gitignore': 'dist\n', 'package.json': { scripts }, 'a.js': 'fine' });
  expect(init(repo.write(output)).output).toContain('so the build runs first');
  succeeds(repo.tryCommit());
  expect(repo.stage({ 'a.js': 'broken' }).tryCommit().output).toMatch(/lint +failed/);
  succeeds(repo.stage({ 'a.js': 'finer' }).write({ 'a.js': 'broken' }).review('--staged').tryCommit());
});

test('a command too slow to try gets the build first, which it may need', () => {
  const lint = 'test -e ../tried || { touch ../tried; sleep 60; }; grep -q fine dist/a.js';
  const scripts = { build: 'mkdir -p dist && cp a.js dist', lint };
  const repo = plainRepo(machine(), { '.gitignore': 'dist\n', 'package.json': { scripts }, 'a.js': 'fine' });
  expect(init(repo).output).toContain('is slow, so it runs at push, after the build');
  succeeds(repo.tryCommit());
  expect(repo.has('dist')).toBe(false);
  succeeds(repo.gstack('run', 'gate:push'));
});

test('tests whose program is not installed do not close the first push', () => {
  const repo = plainRepo(machine(), { 'api/pyproject.toml': '[tool.pytest]', 'api/pdm.lock': '' });
  const { output } = init(repo);
  expect(output).toContain('needs a program that is not installed');
  expect(output).not.toContain('Warning');
  succeeds(repo.tryCommit());
  succeeds(repo.tryPush());
});

test('settings with comments are edited in place, and broken ones stop init with nothing changed', () => {
  const repo = plainRepo(machine(), { '.claude/settings.json': '{ "model": ' });
  const before = snapshot(repo);
  const { code, output } = repo.gstack('init', '--no-install');
  expect([code, output]).toEqual([2, expect.stringContaining('.claude/settings.json:1 is not valid JSON')]);
  expect(snapshot(repo)).toEqual(before);

  init(repo.write({ '.claude/settings.json': '{\n  // ours\n  "model": "x"\n}\n' }));
  expect(repo.read('.claude/settings.json')).toMatch(/\/\/ ours[\s\S]*"model": "x"[\s\S]*gstack/);
});

test.each([
  [
    'tabs, CRLF and a byte order mark',
    '\uFEFF{\r\n\t"name": "a",\r\n\t"scripts": {\r\n\t\t"prepare": "a || b",\r\n\t\t"predeploy": "x; y",\r\n\t\t"deploy": "z"\r\n\t}\r\n}\r\n',
  ],
  ['one line', '{"name":"a","files":["x"],"devDependencies":{"a":"1","z":"1"}}'],
  ['no scripts', '{\n    "name": "a"\n}'],
])('uninstall gives back every byte of a package.json with %s', (_, manifest) => {
  const settings =
    '{\n  "hooks": {\n    "Odd": 7,\n    "PreToolUse": [\n      { "hooks": [{ "command": "mine" }] }\n    ]\n  }\n}\n';
  const repo = plainRepo(machine(), {
    'package.json': manifest,
    '.gitignore': '.gstack/\nbin/\n*.tgz',
    '.claude/settings.json': settings,
    '.claude/skills/review/SKILL.md': 'Mine.\n',
    'AGENTS.md': '# Notes\n',
  });
  symlinkSync('AGENTS.md', repo.path('CLAUDE.md'));
  repo.commit();
  const before = snapshot(repo);
  init(repo, '--host', 'claude');
  expect(scriptsOf(repo).prepare).toContain('gstack install');
  expect(repo.git('ls-files', '.gstack')).toMatch(/bin\/gstack[\s\S]*\.tgz/);
  repo.commit();
  repo.write({ '.gstack/reports/qa/index.html': '' }).gstack('status');
  uninstall(repo);
  expect(snapshot(repo)).toEqual(before);
});

test("uninstall keeps a user's hook that shares our entry, their roles, and a policy that was never committed", () => {
  const repo = adopt(plainRepo(machine()), 'claude');
  const settings = JSON.parse(repo.read('.claude/settings.json'));
  settings.hooks.PreToolUse[0].hooks.push({ type: 'command', command: 'mine' });
  const edited = `${repo.read('gstack.yml')}# my edit\n`;
  repo.write({ '.claude/settings.json': settings, '.gstack/roles/mine.md': 'x', 'gstack.yml': edited });
  const { output } = uninstall(repo);
  expect(JSON.parse(repo.read('.claude/settings.json')).hooks.PreToolUse[0].hooks).toEqual([
    { type: 'command', command: 'mine' },
  ]);
  expect(repo.has('.gstack/roles/mine.md')).toBe(true);
  expect(repo.read(/A copy is in (.*)\./.exec(output)[1])).toBe(edited);
});

test.each([
  ['a hook in another language', { '.git/hooks/pre-commit': '#!/usr/bin/env node\n' }],
  ['no hooks', {}],
])('Ctrl-C near the end of init, with %s, leaves the repository as it was', async (_, hooks) => {
  const scripts = { lint: 'printf x > "$RUNS/trial"; sleep 15' };
  const repo = executable(plainRepo(machine(), { 'package.json': { scripts } }), hooks);
  const before = snapshot(repo);
  const running = repo.gstackAsync('init', '--no-install');
  await expect.poll(() => repo.runsOf('trial'), { timeout: 150_000 }).toBe(1);
  running.child.kill('SIGINT');
  expect((await running).code).toBe(130);
  expect(snapshot(repo)).toEqual(before);
});

test('a policy and a pin that were written by hand are kept, and the agent is still wired', () => {
  const files = { 'gstack.yml': POLICY, 'package.json': { devDependencies: { gstack: 'file:../mine.tgz' } } };
  const repo = plainRepo(machine(), files);
  expect(init(repo).output).toContain('created .claude/settings.json');
  expect([repo.read('gstack.yml'), repo.read('package.json')]).toEqual([
    POLICY,
    expect.stringContaining('mine.tgz'),
  ]);
});

test.each([
  ['goes back to what it was', [], 'vite\n'],
  ['is left to the package manager once it has changed again', ['gstack\nvite 2\n'], 'gstack\nvite 2\n'],
])('on uninstall the lockfile %s', (_, later, expected) => {
  const repo = plainRepo(machine(), { 'package.json': MANIFEST, 'pnpm-lock.yaml': 'vite\n' });
  init(repo, '--host', 'none');
  for (const text of ['gstack\nvite(yaml)\n', ...later]) repo.commit({ 'pnpm-lock.yaml': text });
  uninstall(repo);
  expect(repo.read('pnpm-lock.yaml')).toBe(expected);
});

test('work that was not staged stays that way', () => {
  const repo = plainRepo(machine(), { 'package.json': MANIFEST });
  const { output } = init(repo.write({ 'package.json': { ...MANIFEST, version: '2.0.0' } }));
  expect(repo.git('diff', '--cached', '--name-only')).not.toContain('package.json');
  expect(output).toContain('Next: git add package.json && git commit');
});

test('with package.json below the top, init from there wires the whole repository', () => {
  const repo = plainRepo(machine(), {
    'web/package.json': { scripts: { lint: '! grep BROKEN ../note.txt' } },
  });
  init(repo.at('web'));
  expect(JSON.parse(repo.read('web/package.json')).devDependencies.gstack).toMatch(/^file:\.\.\/\.gstack\//);
  repo.commit();
  expectCommitGated(repo);
});

test('outside a repository, and in CI, install says so and succeeds; init is an error', () => {
  const sandbox = machine();
  const exported = sandbox.at('export').write({ 'gstack.yml': '' });
  expect(succeeds(exported.gstack('install')).output).toContain('not a git repository');
  expect(exported.gstack('init').code).toBe(2);
  const repo = plainRepo(sandbox, { 'gstack.yml': '' });
  expect(succeeds(repo.at('.', { CI: 'true' }).gstack('install')).output).toContain('this is CI');
  expect(repo.has('.git/hooks/pre-commit')).toBe(false);
});

test('a deploy script waits for the deploy gate, whatever its predeploy says', () => {
  const sandbox = machine();
  const scripts = { test: '! grep BROKEN note.txt', predeploy: 'false || true', deploy: 'echo deployed!' };
  const repo = plainRepo(sandbox, { 'package.json': { ...MANIFEST, scripts } });
  init(repo);
  symlinkSync(CLI, repo.at('node_modules/.bin').path('gstack'));
  repo.commit({ 'note.txt': 'BROKEN' });
  expect(repo.sh('npm run -s deploy').output).toMatch(/deploy gate is closed(?![\s\S]*deployed!)/);
  const head = repo.commit({ 'note.txt': 'fine' });
  expect(succeeds(repo.sh('npm run -s deploy')).output).toContain('deployed!');
  expect(repo.git('rev-parse', 'refs/gstack/deployed')).toBe(head);
});

test.each([
  [
    'prettier',
    'prettier',
    'prettier --check .',
    { '.prettierrc': '{\n\t"useTabs": true,\n\t"singleQuote": true,\n\t"proseWrap": "always"\n}\n' },
  ],
  ['biome', '@biomejs/biome', 'biome check .', { 'biome.json': '{\n\t"root": true\n}\n' }],
])('%s, set to tabs, finds nothing wrong with what gstack writes', (program, name, lint, files) => {
  const manifest = `${JSON.stringify({ scripts: { lint }, devDependencies: { [name]: '*' } }, null, '\t')}\n`;
  const repo = plainRepo(machine(), { 'package.json': manifest, ...files });
  symlinkSync(`${PROJECT}/node_modules/.bin/${program}`, repo.at('node_modules/.bin').path(program));
  expect(init(repo).output).not.toContain('fails already');
  succeeds(repo.tryCommit());
  repo.stage({ 'notes.txt': 'x\n'.repeat(30) }).review();
  succeeds(repo.tryCommit());
  succeeds(repo.sh('npm run lint'));
  expect(init(repo).output).toContain('Nothing was changed');
});

test("a published package holds none of .gstack, and npm pack prints only the tarball's name", () => {
  const repo = plainRepo(machine(), { 'package.json': { name: 'a', version: '1.0.0' } });
  init(repo);
  symlinkSync(CLI, repo.at('node_modules/.bin').path('gstack'));
  expect(repo.sh('npm pack --silent').stdout).toBe('a-1.0.0.tgz\n');
  expect(succeeds(repo.sh('tar tf a-1.0.0.tgz')).stdout).not.toContain('.gstack/');
});

/** Runs init in a terminal, and types each answer when its question shows. */
function answering(repo, answers) {
  const line = `stty cols 120 rows 40; exec '${process.execPath}' '${CLI}' init --no-install`;
  const script =
    process.platform === 'darwin' ? ['-q', '/dev/null', 'sh', '-c', line] : ['-qec', line, '/dev/null'];
  const child = spawn('script', script, { cwd: repo.dir, env: { ...repo.env, TERM: 'xterm' } });
  const left = Object.entries(answers);
  let screen = '';
  child.stdout.on('data', (chunk) => {
    screen += chunk;
    if (left.length > 0 && screen.includes(left[0][0])) child.stdin.write(left.shift()[1]);
  });
  return new Promise((resolve) => child.on('close', () => resolve(screen)));
}

test('in a terminal init asks and takes the answers, and Ctrl-C at the last question changes nothing', async () => {
  const sandbox = executable(machine(), { 'bin/claude': '#!/bin/sh\nexit 1\n' });
  sandbox.env.PATH = `${sandbox.path('bin')}:${sandbox.env.PATH}`;
  const settings = 'home/.config/gstack/config.yml';
  const repo = plainRepo(sandbox.write({ [settings]: '# Mine.\n' }));
  const before = snapshot(repo);
  const down = '\x1b[B';
  const first = { 'Which profile': `${down}\r`, 'Which coding agents': `${down} \r` };
  expect(await answering(repo, { ...first, 'Who should review': '\x03' })).toContain('Nothing was changed');
  expect(snapshot(repo)).toEqual(before);

  await answering(repo, { ...first, 'Who should review': `${down}\r` });
  expect(repo.read('gstack.yml')).toContain('the professional profile');
  expect([repo.has('.claude/settings.json'), repo.has('.codex')]).toEqual([true, true]);
  expect(sandbox.read(settings)).toMatch(/# Mine\.\n[\s\S]*reviewer: claude\n/);
});
