import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { LINTED, project, REVIEWED } from '../support/project.js';

function withBranches(policy = LINTED, options = {}) {
  const repo = project(machine(), policy, {}, { branch: 'bad', ...options });
  repo.commit({ 'a.txt': 'BROKEN' });
  repo.git('switch', '-q', '-c', 'good', 'main');
  repo.commit({ 'a.txt': 'fine' });
  return repo;
}

describe('pre-push', () => {
  test('judges every pushed ref', () => {
    const repo = withBranches();
    expect(repo.tryPush('origin', 'good', 'bad')).toMatchObject({
      code: 1,
      output: expect.stringContaining('closed for bad'),
    });
    expect(repo.git('ls-remote', '--heads', 'origin')).not.toContain('good');
  });

  test('among many refs that the trunk holds, the one that it does not is still judged', () => {
    const repo = withBranches();
    for (const name of ['v1', 'v2', 'v3']) repo.git('tag', '-a', name, '-m', name, 'main');
    repo.git('tag', 'a-file', 'main:gstack.yml');
    expect(repo.tryPush('origin', '--tags')).toMatchObject({ code: 0, output: '' });
    for (const name of ['v4', 'v5', 'v6']) repo.git('tag', name, 'main');
    repo.git('tag', '-a', 'v7', '-m', 'v7', 'bad');
    expect(repo.tryPush('origin', '--tags')).toMatchObject({
      code: 1,
      output: expect.stringContaining('v7'),
    });
  });

  test('judges what is pushed, not what is checked out', () => {
    const repo = withBranches();
    expect(repo.tryPush('origin', 'bad').code).toBe(1);
    repo.git('switch', '-q', 'bad');
    expect(repo.write({ 'a.txt': 'fixed, not committed' }).tryPush().code).toBe(1);
    expect(repo.tryPush('origin', 'good').code).toBe(0);
  });

  test('the printed commands clear a branch that is not checked out', () => {
    const repo = withBranches(REVIEWED);
    const [, ticket] = /"ticket":"(\w+)"/.exec(repo.follow(repo.tryPush('origin', 'bad')).stdout);
    expect(repo.submit({ ticket }).code).toBe(0);
    expect([repo.follow(repo.tryPush('origin', 'bad')).code, repo.tryPush('origin', 'bad').code]).toEqual([
      0, 0,
    ]);
  });

  test.each(['sha1', 'sha256'])(
    'a deletion needs no evidence, and the refs beside it still do (%s)',
    (format) => {
      const repo = withBranches(LINTED, { init: [`--object-format=${format}`] });
      repo.tryPush('--no-verify', 'origin', 'bad:one', 'bad:two');
      expect(repo.tryPush('origin', ':one', 'bad').code).toBe(1);
      expect(repo.tryPush('origin', ':one', 'good').code).toBe(0);
      expect(repo.tryPush('origin', ':two')).toMatchObject({ code: 0, output: '' });
    },
  );

  test('a first push of a branch that is behind the trunk is charged with its own work only', () => {
    const repo = withBranches(REVIEWED);
    repo.git('switch', '-q', 'main');
    repo.commit({ 'theirs.txt': '' });
    repo.tryPush('--no-verify');
    expect(repo.tryPush('origin', 'good').output).toMatch(/not reviewed: a\.txt\n/);
  });

  test('a git error is never "no changes"', () => {
    const repo = withBranches(REVIEWED);
    const tree = repo.git('rev-parse', 'HEAD^{tree}');
    repo.write({ [`.git/objects/${tree.slice(0, 2)}/${tree.slice(2)}`]: null });
    expect(repo.gstack('gate', 'push').code).toBe(2);
  });

  test('run by hand in a terminal, it judges HEAD and waits for nothing', () => {
    expect(withBranches(REVIEWED).inTerminal('hook', 'pre-push')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('push gate is closed'),
    });
  });

  test('a replace ref cannot show the gate one commit and push another', () => {
    const repo = withBranches();
    repo.git('replace', 'bad', 'good');
    expect(repo.tryPush('origin', 'bad').code).toBe(1);
  });

  test('gates add up, except for entries about the actor', () => {
    const stages = { test: { a: { run: 'true' }, b: { run: 'true' }, c: { run: 'true' } } };
    const gates = {
      commit: { require: ['a', { check: 'b', when: 'actor == "agent"' }] },
      push: null,
      merge: { require: ['c'] },
    };
    const agent = withBranches({ stages, gates }).at('.', { CLAUDE_CODE_CHILD_SESSION: '1' });
    expect(
      ['commit', 'push', 'merge', 'deploy'].map((gate) => Object.keys(agent.gate(gate).states).join()),
    ).toEqual(['a,b', 'a', 'a,c', '']);
    expect(agent.at('.', { CLAUDE_CODE_CHILD_SESSION: '' }).gate('commit').states.b).toBe('skipped');
  });
});

describe('deploy', () => {
  const policy = { ...REVIEWED, gates: { deploy: { require: ['review'] } } };

  test('refuses a dirty working tree', () => {
    const repo = project(machine(), policy).write({ 'draft.txt': '' });
    const refusal = repo.gstack('hook', 'predeploy');
    expect([refusal.code, repo.follow(refusal).code, repo.gate('deploy').open]).toEqual([1, 0, true]);
  });

  test('starts from the last deploy, else from the latest tag before HEAD', () => {
    const repo = project(machine(), policy, {}, { branch: null });
    const tagged = repo.commit({ 'old.txt': '' });
    repo.git('tag', 'v1');
    const next = repo.commit({ 'new.txt': '' });
    repo.git('tag', 'v2');
    repo.tryPush();
    expect(repo.gate('deploy')).toMatchObject({ open: false, base: { commit: tagged } });
    const [, ticket] = /"ticket":"(\w+)"/.exec(repo.follow(repo.gstack('hook', 'predeploy')).stdout);
    repo.submit({ ticket });
    expect([repo.gstack('hook', 'predeploy').code, repo.gstack('hook', 'postdeploy').code]).toEqual([0, 0]);
    repo.git('tag', '-d', 'v2');
    repo.commit({ 'newer.txt': '' });
    expect(repo.gate('deploy')).toMatchObject({ open: false, base: { commit: next } });
  });
});
