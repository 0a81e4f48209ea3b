// gstack as people get it: from a tarball or a git URL, through real package managers.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { Sandbox } from '../support/sandbox.js';
import { expectCommitGated, freshClone, MANIFEST, POLICY, plainRepo, snapshot, succeeds } from './support.js';
import { copySources, online, pack, withTool } from './tools.js';

const shelf = new Sandbox();
let tarball;
beforeAll(() => {
  tarball = pack(shelf, 'current');
});
afterAll(() => shelf.remove());

const pinOf = (repo, file = 'package.json') => /"gstack": "(.*)"/.exec(repo.read(file))[1];

function initFrom(repo, source) {
  succeeds(repo.write({ 'gstack.yml': POLICY }).run(['npx', '--yes', source, 'init']));
  succeeds(repo.stage().tryCommit());
  // From here on, only the pinned copy can answer.
  return repo.write({ '../home/.npm/_npx': null });
}

test('from a tarball: gates for the author, for a teammate after npm install, and none left after uninstall', () => {
  const repo = plainRepo(online(machine()), { 'package.json': MANIFEST });
  succeeds(repo.sh('npm install'));
  // As another release of npm might have written it.
  repo.commit({
    'package-lock.json': { ...JSON.parse(repo.read('package-lock.json')), requires: undefined },
  });
  const before = snapshot(repo);
  initFrom(repo, `file:${tarball}`);
  expect(repo.has('node_modules/gstack/dist/gstack.schema.json')).toBe(true);

  const clone = freshClone(repo).at('.', { npm_config_cache: `${repo.env.HOME}/.npm` });
  succeeds(clone.sh('npm ci --omit=dev'));
  succeeds(clone.sh('npm install'));
  expect(clone.git('status', '--short')).toBe('');
  succeeds(clone.sh('npx --no gstack doctor'));
  expectCommitGated(clone);

  succeeds(repo.sh('.gstack/bin/gstack uninstall'));
  expect(snapshot(repo)).toEqual(before);
});

test('with no package.json: the copy lives under .gstack, a teammate fetches it, and upgrade moves it', () => {
  const sandbox = online(machine());
  const repo = initFrom(plainRepo(sandbox, { 'main.py': '' }), `file:${tarball}`);
  expect(repo.has('package.json')).toBe(false);
  const clone = freshClone(repo).at('.', { npm_config_cache: `${repo.env.HOME}/.npm` });
  succeeds(clone.follow(clone.sh('.gstack/bin/gstack status')));
  expectCommitGated(clone);

  const installed = repo.at('.gstack/node_modules/gstack');
  const old = installed.has('CHANGELOG.md') ? installed.read('CHANGELOG.md') : '';
  const newer = pack(sandbox, 'newer', {
    'package.json': { ...JSON.parse(shelf.read('current/package.json')), version: '9.0.0' },
    'CHANGELOG.md': `## 9.0.0\n\n- Something new.\n\n${old}`,
  });
  expect(repo.sh('.gstack/bin/gstack upgrade latest')).toMatchObject({
    code: 2,
    output: expect.stringContaining('unrelated'),
  });
  const upgrade = succeeds(repo.run(['.gstack/bin/gstack', 'upgrade', newer, '--json'])).json();
  expect(upgrade).toMatchObject({ to: { version: '9.0.0' }, changelog: '## 9.0.0\n- Something new.' });
  succeeds(repo.tryCommit());
  expect(repo.git('ls-files', '.gstack/*.tgz')).toMatch(/^\.gstack\/gstack-9\.0\.0-\w+\.tgz$/);

  clone.git('pull', '-q', '--rebase');
  succeeds(clone.sh('.gstack/bin/gstack install'));
  expect(clone.sh('.gstack/bin/gstack --version').stdout).toBe('9.0.0\n');
});

test('from a git URL: its commit is pinned', { timeout: 900_000 }, () => {
  const sandbox = online(machine());
  const source = copySources(sandbox.repo(undefined, 'source'));
  const commit = source.commit();
  const repo = initFrom(plainRepo(sandbox, { 'package.json': MANIFEST }), `git+file://${source.dir}`);
  expect(pinOf(repo)).toBe(`git+file://${source.dir}#${commit}`);
  expectCommitGated(repo);
});

test.each([
  ['pnpm', 'pnpm-lock.yaml', { 'pnpm-workspace.yaml': 'packages: ["packages/*"]\n' }],
  ['yarn', 'yarn.lock', { 'yarn.lock': '', '.yarnrc': 'registry "https://registry.npmjs.org/"\n' }],
  ['bun', 'bun.lock', {}],
])('a %s workspace is pinned through its own package manager', (manager, lockfile, files) => {
  const repo = plainRepo(withTool(online(machine()), manager), {
    'package.json': { name: 'top', private: true, workspaces: ['packages/*'] },
    'packages/a/package.json': {
      name: 'a',
      version: '1.0.0',
      scripts: { lint: '! grep BROKEN ../../note.txt' },
    },
    'packages/b/package.json': { name: 'b', version: '1.0.0' },
    ...files,
  });
  succeeds(repo.run([manager, 'install']));
  repo.commit();
  succeeds(repo.run(['node', shelf.path('current/dist/gstack.cjs'), 'init']));
  succeeds(repo.tryCommit());
  expect(repo.git('show', `HEAD:${lockfile}`)).toContain('gstack');
  expect(repo.git('status', '--short')).toBe('');
  expectCommitGated(repo);
});

// pnpm 11 and later fail an install over a script that the project has not approved.
test('no package that is installed with gstack has an install script', () => {
  const { packages } = JSON.parse(shelf.read('current/package-lock.json'));
  const withScript = Object.entries(packages).filter(
    ([, { hasInstallScript, dev, optional }]) => hasInstallScript && !dev && !optional,
  );
  expect(withScript.map(([path]) => path)).toEqual([]);
});
