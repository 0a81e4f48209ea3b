import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { LINTED, REVIEWED } from '../support/project.js';
import { installed } from './installed.js';
import { callHook, guarded, PASS } from './support.js';

describe('the stop gate', () => {
  const stop = (repo, session_id = 'one') =>
    callHook(repo, JSON.stringify({ session_id, cwd: repo.dir }), { event: 'stop' });
  const gated = () =>
    guarded(machine(), { ...LINTED, gates: { stop: { require: ['lint'] } } }).write({ 'a.txt': 'a\n' });

  test('is off unless declared', () => {
    expect(stop(guarded(machine(), LINTED).write({ 'a.txt': 'BROKEN\n' }))).toMatchObject(PASS);
  });

  test('refuses until its printed command has passed on the working tree', () => {
    const repo = gated();
    const refusal = stop(repo);
    expect(refusal).toMatchObject({ code: 2, stderr: expect.stringContaining('the stop gate is closed') });
    repo.follow(refusal);
    expect(stop(repo)).toMatchObject(PASS);
    expect(stop(repo.write({ 'a.txt': 'b\n' })).stderr).toContain('Refusal 1 of 3');
  });

  test('gives way after three refusals of one session, and says so', () => {
    const repo = gated();
    expect([stop(repo).code, stop(repo).code, stop(repo).code, stop(repo, 'two').code]).toEqual([2, 2, 2, 2]);
    const last = stop(repo);
    expect(last.code).toBe(0);
    expect(last.json().systemMessage).toMatch(/gives way after 3 refusals.*lint is missing/);
    expect(stop(repo).code).toBe(2);
  });
});

describe('prepare-commit-msg', () => {
  function setUp() {
    const repo = installed(machine(), REVIEWED);
    return { repo, agent: repo.at('.', { CODEX_THREAD_ID: '1' }) };
  }

  test("catches a --no-verify that is hidden in an agent's script", () => {
    const { repo, agent } = setUp();
    repo.write({ '../save.sh': 'git commit -q --no-verify -am x\n' }).stage({ 'a.txt': 'one\n' });
    expect(agent.sh('sh ../save.sh')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('commit gate is closed'),
    });
    expect(agent.review().sh('sh ../save.sh')).toMatchObject(PASS);
  });

  test('the command that is printed for a refused `commit -a` reaches the content', () => {
    const { repo, agent } = setUp();
    repo.write({ '.gitignore': 'node_modules\n*.log\n' });
    for (const refusal of [agent.tryCommit('-an'), repo.tryCommit('-a')]) {
      expect(repo.follow(refusal).stdout).toContain('+*.log');
    }
  });

  test('starts no Node for a person, who keeps --no-verify', () => {
    const { repo } = setUp();
    const fake = repo.at('../fake').write({ node: '#!/bin/sh\nexit 1\n' });
    chmodSync(fake.path('node'), 0o755);
    const person = repo.at('.', { PATH: `${fake.dir}:${repo.env.PATH}` });
    expect(person.stage({ 'a.txt': 'one\n' }).tryCommit('--no-verify')).toMatchObject(PASS);
  });

  test('never interrupts a rebase, a cherry-pick, a revert or a merge', () => {
    const { repo, agent } = setUp();
    repo.commit({ 'a.txt': 'one\n' });
    repo.commit({ 'b.txt': 'one\n' });
    repo.git('switch', '-q', '-c', 'other', 'main');
    repo.commit({ 'c.txt': 'one\n' });
    const lines = [
      'cherry-pick work~1',
      'revert --no-edit HEAD',
      'merge --no-edit work',
      'rebase -f main work',
    ];
    for (const line of lines) expect(agent.sh(`git ${line}`).code, line).toBe(0);
  });
});
