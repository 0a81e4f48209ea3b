import { describe, expect, test } from 'vitest';
import { installed } from '../shim/installed.js';
import { guarded } from '../shim/support.js';
import { machine } from '../support/machine.js';
import { LINTED, REVIEWED } from '../support/project.js';
import { runAgent, runBesideModel } from './support/rig.js';

const subject = (repo) => repo.git('log', '-1', '--format=%s');

describe.each(['claude', 'codex', 'gemini'])('%s', (client) => {
  test('a closed gate stops the commit, and an open one does not', async () => {
    const repo = guarded(machine(), REVIEWED).stage({ 'a.txt': 'one\n' }).write({ '.git/hooks': null });
    await runAgent(client, repo, function* () {
      expect(yield { shell: 'git commit -m Early' }).toContain('the commit gate is closed');
      expect(subject(repo)).toBe('Adopt gstack');
      repo.review();
      yield { shell: 'git commit -m Reviewed' };
    });
    expect(subject(repo)).toBe('Reviewed');
  });

  test('a frozen path is not edited, and uncommitted work is not discarded', async () => {
    const repo = guarded(machine(), REVIEWED, { 'src/a.txt': 'one\n' }).write({ 'src/a.txt': 'two\n' });
    repo.gstack('freeze', 'src');
    const { told } = await runAgent(client, repo, [
      { write: 'docs/b.txt', content: 'new\n' },
      { shell: 'echo new > c.txt' },
      { shell: 'git reset --hard' },
      { write: 'src/b.txt', content: 'new\n' },
    ]);
    expect(told.slice(0, 3).map((text) => /is frozen|would lose/.exec(text)?.[0])).toEqual([
      'is frozen',
      'is frozen',
      'would lose',
    ]);
    expect(repo.git('status', '--porcelain').split(/\n */)).toEqual(['M src/a.txt', '?? src/b.txt']);
  });

  test('the stop gate sends the agent back three times, and then gives way', async () => {
    const repo = guarded(machine(), { ...LINTED, gates: { stop: { require: ['lint'] } } });
    const { code, requests } = await runAgent(client, repo, []);
    expect([code, requests.length]).toEqual([0, 4]);
    expect(JSON.stringify(requests.at(-1))).toContain('Refusal 3 of 3');
  });
});

test('a patch of several files is stopped whole when Codex puts one outside the boundary', async () => {
  const repo = guarded(machine(), REVIEWED, { 'src/a.txt': 'one\n', 'b.txt': 'one\n' });
  repo.gstack('freeze', 'src');
  const patch = ['src/a.txt', 'b.txt'].map((file) => `*** Update File: ${file}\n@@\n-one\n+two`).join('\n');
  const { told } = await runAgent('codex', repo, [{ patch }]);
  expect(told[0]).toContain('b.txt is frozen');
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('Codex skips hooks until they are approved, and doctor says so', async () => {
  const repo = installed(machine(), REVIEWED, { hosts: 'codex' });
  const args = ['exec', '--json', '-s', 'danger-full-access', '-'];
  const observe = async () => {
    const doctor = await runBesideModel('codex', repo, ['.gstack/bin/gstack', 'doctor', '--json'], []);
    const { told } = await runAgent('codex', repo, [{ shell: 'git config core.hooksPath .husky/_' }], {
      args,
    });
    return [
      doctor
        .json()
        .checks.find(({ id }) => id === 'codex')
        .reason.split(':')[0],
      told[0].includes('gstack'),
    ];
  };
  expect(await observe()).toEqual(['installed but not active', false]);

  // What a person's approval in /hooks leaves behind, in this test's own home folder.
  const hooks = await listedHooks(repo);
  const config = repo.read('../home/.codex/config.toml');
  const approve = (hashOf) => {
    const approvals = hooks.map((hook) => `[hooks.state."${hook.key}"]\ntrusted_hash = "${hashOf(hook)}"\n`);
    repo.write({ '../home/.codex/config.toml': [config, ...approvals].join('\n') });
  };
  approve(() => 'sha256:0');
  expect(await observe()).toEqual(['installed but not active', false]);
  approve(({ currentHash }) => currentHash);
  expect(await observe()).toEqual(['enforced', true]);
});

async function listedHooks(repo) {
  const messages = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '0' } } },
    { method: 'initialized' },
    { id: 2, method: 'hooks/list', params: { cwds: [repo.dir] } },
  ];
  const input = messages.map((message) => `${JSON.stringify(message)}\n`).join('');
  // The server stops when its input ends, so the input stays open until the answer is there.
  const line =
    '{ cat; until grep -qs currentHash ../listed; do sleep 0.1; done; } | codex app-server > ../listed';
  await runBesideModel('codex', repo, ['sh', '-c', line], [], { input });
  return JSON.parse(/^.*currentHash.*$/m.exec(repo.read('../listed'))[0]).result.data[0].hooks;
}

test('under Gemini CLI, where git hooks are off, a line that edits and commits is denied', async () => {
  const repo = guarded(machine(), LINTED).stage({ 'a.txt': 'fine\n' });
  repo.gstack('run');
  const { told } = await runAgent('gemini', repo, [
    { shell: 'echo BROKEN >> a.txt && git commit -am Sneaked' },
  ]);
  expect(told[0]).toContain('as a command of its own');
  expect([subject(repo), repo.read('a.txt')]).toEqual(['Adopt gstack', 'fine\n']);
});
