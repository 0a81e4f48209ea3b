// SIGKILL at random moments of init. FUZZ_FACTOR=17 makes it about 100 kills.
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzz } from '../support/fuzz.js';
import { machine } from '../support/machine.js';
import { CLI, PROJECT } from '../support/sandbox.js';
import { executable, plainRepo, snapshot, succeeds } from './support.js';

// Needs no registry. Like npm, it takes any folder that is there for a whole package.
const NPM = `#!/bin/sh
case $1 in
  pack) echo packed > gstack.tgz ;;
  run) sleep 0.1; exit 1 ;;
  install)
    [ -d node_modules/gstack ] || { mkdir -p node_modules/gstack; sleep 0.1; ln -s '${PROJECT}/dist' node_modules/gstack; }
    sleep 0.1; echo gstack > package-lock.json ;;
esac
`;
const FILES = {
  'package.json': { scripts: { lint: 'exit 1' } },
  'package-lock.json': '',
  'CLAUDE.md': '# Notes\n',
  '.gemini/settings.json': {},
};
const INIT = [process.execPath, CLI, 'init'];

function setUp(hooks = {}) {
  const sandbox = executable(machine(), { 'bin/npm': NPM });
  sandbox.env.PATH = `${sandbox.path('bin')}:${sandbox.env.PATH}`;
  const repo = executable(plainRepo(sandbox, FILES), hooks);
  repo.stage({ 'staged.txt': 'one' }).write({ 'staged.txt': 'two', 'CLAUDE.md': '# Notes\n\nMore.\n' });
  return { sandbox, repo };
}

async function killed(repo, moment) {
  const victim = repo.start(INIT, { detached: true });
  await Promise.race([victim, moment()]);
  repo.run(['kill', '-s', 'KILL', '--', `-${victim.child.pid}`]);
  await victim;
  // git finishes a write that it has begun.
  await expect
    .poll(() => repo.has('.git/index.lock') || repo.has('.git/config.lock'), { timeout: 30_000 })
    .toBe(false);
}

test.each([
  ['no hooks', {}],
  ['a hook in another language', { '.git/hooks/pre-commit': '#!/usr/bin/env node\n' }],
])('with %s, init after a kill ends as if there had been none', { timeout: 3_600_000 }, async (_, hooks) => {
  const { sandbox, repo } = setUp(hooks);
  succeeds(sandbox.sh('cp -Rp repo start'));
  const started = performance.now();
  succeeds(repo.run(INIT));
  const span = performance.now() - started;
  const wanted = snapshot(repo);

  for (const percent of fc.sample(fc.noBias(fc.integer({ min: 10, max: 90 })), fuzz(3))) {
    succeeds(sandbox.sh('rm -rf repo && cp -Rp start repo'));
    await killed(repo, () => sleep((span * percent) / 100));
    succeeds(repo.run(INIT));
    expect(snapshot(repo), `killed at ${percent}%`).toEqual(wanted);
  }
  succeeds(repo.tryCommit());
});

test('what a person edits between the kill and the next init is kept', async () => {
  const { repo } = setUp();
  await killed(repo, () =>
    expect.poll(() => repo.has('node_modules/gstack'), { timeout: 60_000, interval: 10 }).toBe(true),
  );
  const edited = repo.read('gstack.yml').replace('team: required', 'team: optional');
  succeeds(repo.write({ 'gstack.yml': edited }).run(INIT));
  expect(`${repo.git('show', ':gstack.yml')}\n`).toBe(edited);
  expect(repo.git('show', ':package-lock.json')).toBe('gstack');
});
