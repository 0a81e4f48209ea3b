import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { lines, policyText, project, REVIEWED } from '../support/project.js';

const WHEN = '(change.lines > 20 || change.altersChecks) && !change.isRevert';
const LANE = { ...REVIEWED, gates: { commit: { require: [{ check: 'review', when: WHEN }] } } };

describe('the base', () => {
  test('a branch starts from the nearest trunk, and merging the trunk in moves it', () => {
    const repo = project(
      machine(),
      { ...REVIEWED, trunk: ['main', 'develop', 'release/*'] },
      {},
      { branch: 'develop' },
    );
    const develop = repo.commit({ 'develop.txt': '' });
    repo.tryPush('--no-verify', 'origin', 'develop');
    repo.git('switch', '-q', '-c', 'work');
    repo.commit({ 'a.txt': '' });
    expect(repo.gate('push').base.commit).toBe(develop);
    expect(repo.gstack('gate', 'push').stdout).toContain(`base ${develop.slice(0, 10)} (origin/develop)`);

    repo.git('switch', '-q', '-c', 'release/1', 'develop');
    const release = repo.commit({ 'release.txt': '' });
    repo.tryPush('--no-verify', 'origin', 'release/1');
    repo.git('switch', '-q', 'work');
    repo.git('merge', '-q', 'release/1');
    expect([repo.gate('push').base.commit, repo.brief().files]).toEqual([release, ['a.txt']]);
  });

  test("a fork's branch starts from the upstream, and syncing the fork's trunk is not charged", () => {
    const repo = project(machine(), REVIEWED, {}, { branch: null });
    repo.git('clone', '-q', '--bare', '../origin.git', '../upstream.git');
    repo.git('remote', 'add', 'upstream', '../upstream.git');
    const upstream = repo.commit({ 'theirs.txt': lines(99) });
    repo.tryPush('--no-verify', 'upstream', 'main');
    expect(repo.tryPush('origin', 'main').code).toBe(0);
    repo.git('switch', '-q', '-c', 'work');
    expect(repo.stage({ 'a.txt': '' }).gate('commit').base.commit).toBe(upstream);
  });

  test('a stacked branch is covered by its parent’s records, and can name its own base, but never itself', () => {
    const repo = project(machine(), REVIEWED).stage({ 'a.txt': 'one' }).review();
    repo.tryCommit();
    repo.git('switch', '-q', '-c', 'child');
    expect(repo.write({ 'b.txt': '' }).brief().files).toEqual(['b.txt']);
    const parent = repo.commit();
    repo.git('switch', '-q', '-c', 'grandchild');
    repo.commit({ 'c.txt': '' });
    repo.git('config', 'branch.grandchild.gstackBase', 'child');
    expect([repo.gate('push').base.commit, repo.review().commit() && repo.tryPush().code]).toEqual([
      parent,
      0,
    ]);
    repo.git('config', 'branch.grandchild.gstackBase', 'HEAD');
    expect(repo.gate('push').open).toBe(false);
  });

  test('a push to a trunk starts from what the remote has now', () => {
    const repo = project(machine(), REVIEWED, {}, { branch: null });
    const mate = repo.clone('mate');
    const theirs = mate.commit({ 'theirs.txt': '' });
    mate.tryPush('--no-verify');
    repo.commit({ 'a.txt': '' });
    repo.git('pull', '-q', '--rebase');
    expect(repo.tryPush().output).toMatch(
      new RegExp(`not reviewed: a\\.txt\\n.*base ${theirs.slice(0, 10)}`),
    );
  });

  test('a solo developer on main with no remote starts from HEAD, and the first push from the policy', () => {
    const repo = project(machine(), REVIEWED, {}, { remote: false, branch: null });
    const adopted = repo.git('rev-parse', 'HEAD');
    for (const text of ['one', 'two']) {
      expect(repo.stage({ 'a.txt': text }).gate('commit').base.commit).toBe(repo.git('rev-parse', 'HEAD'));
      expect(repo.review().tryCommit().code).toBe(0);
    }
    repo.git('init', '-q', '--bare', '../origin.git');
    repo.git('remote', 'add', 'origin', '../origin.git');
    expect(repo.tryPush()).toMatchObject({
      code: 0,
      output: expect.stringContaining(`base ${adopted.slice(0, 10)}`),
    });
    expect(repo.clone('ci').gstack('ci', '--json').json()).toMatchObject({
      open: true,
      base: { commit: adopted },
    });
  });

  test('a review still counts for the files that a first commit left out', () => {
    const repo = project(machine(), REVIEWED, {}, { remote: false, branch: null })
      .write({ 'a.txt': 'a', 'b.txt': 'b' })
      .review();
    for (const name of ['a.txt', 'b.txt']) {
      repo.git('add', name);
      expect(repo.tryCommit().code).toBe(0);
    }
  });

  test('a tag or branch that is on a remote trunk has nothing to judge; one that is not is judged', () => {
    const repo = project(machine(), {
      stages: { test: { unit: { run: 'false' } } },
      gates: { push: { require: ['unit'] } },
    });
    repo.git('tag', '-a', 'v1', '-m', 'one');
    repo.git('notes', 'add', '-m', 'a note');
    expect(repo.tryPush('origin', 'v1', 'work', 'refs/notes/commits').code).toBe(0);
    repo.commit({ 'a.txt': '' });
    repo.git('tag', '-a', 'v2', '-m', 'two');
    expect(repo.tryPush('origin', 'v2').code).toBe(1);
  });

  test('with no trunk at all, it is the commit that added the policy, never the subject', () => {
    const repo = project(machine(), REVIEWED, {}, { remote: false });
    const adopted = repo.git('rev-parse', 'HEAD');
    repo.git('branch', '-D', 'main');
    repo.commit({ 'a.txt': '' });
    expect(repo.gate('push')).toMatchObject({ open: false, base: { commit: adopted } });
  });

  test('the commit that adds the policy, and all before it, are charged to nobody', () => {
    const repo = project(machine(), REVIEWED, {}, { branch: null });
    repo.git('checkout', '-q', '--orphan', 'main-again');
    repo.commit({ 'gstack.yml': null });
    repo.tryPush('--no-verify', '--force', 'origin', 'HEAD:main');
    repo.commit({ 'before.txt': lines(99) });
    expect(repo.stage({ 'gstack.yml': policyText(REVIEWED), 'with.txt': '' }).tryCommit().code).toBe(0);
    expect([repo.tryPush().code, repo.gstack('ci').code]).toEqual([0, 0]);
    expect(repo.write({ 'after.txt': '' }).brief().files).toEqual(['after.txt']);
  });

  test('in CI, a branch from before the policy cannot hide its work behind a copy of it', () => {
    const repo = project(machine(), REVIEWED, {}, { branch: null });
    repo.git('checkout', '-q', '--orphan', 'main-again');
    const early = repo.commit({ 'gstack.yml': null });
    repo.commit({ 'gstack.yml': policyText(REVIEWED) }, 'Adopt gstack');
    repo.tryPush('--no-verify', '--force', 'origin', 'HEAD:main');
    repo.git('switch', '-q', '-c', 'old', early);
    repo.commit({ 'hidden.txt': lines(99) });
    repo.commit({ 'gstack.yml': policyText(REVIEWED) });
    expect(repo.gstack('ci')).toMatchObject({ code: 1, stdout: expect.stringContaining('hidden.txt') });
  });

  test.each([[['--depth', '1']], [['--single-branch']], [['--depth', '1', '--no-single-branch']]])(
    'a clone made with %j says how to fetch the base',
    (options) => {
      const repo = project(machine(), REVIEWED);
      repo.commit({ 'a.txt': '' });
      repo.tryPush('--no-verify');
      const clone = repo.clone('partial', '-b', 'work', ...options);
      const refusal = clone.gstack('gate', 'push');
      expect([refusal.code, clone.follow(refusal).code, clone.gate('push').states]).toEqual([
        2,
        0,
        { review: 'missing' },
      ]);
    },
  );
});

describe('no dead end, and no needless refusal', () => {
  test('a new teammate, or an agent on a fresh machine, can commit and push, and hears what CI will say', () => {
    const repo = project(machine(), REVIEWED);
    const mate = repo.clone('mate').at('.', { AI_AGENT: 'any' });
    mate.git('switch', '-q', '-c', 'first');
    expect(mate.stage({ 'a.txt': '' }).review().tryCommit().code).toBe(0);
    expect(mate.tryPush()).toMatchObject({
      code: 0,
      output: expect.stringContaining('CI will not trust the records of review'),
    });
    expect(repo.stage({ 'b.txt': '' }).review().tryCommit().code).toBe(0);
    expect(repo.tryPush().output).not.toContain('CI will not trust');
  });

  test('lines count from the base, so small commits add up', () => {
    const repo = project(machine(), LANE);
    expect(repo.stage({ 'a.txt': lines(15) }).tryCommit().code).toBe(0);
    expect(repo.stage({ 'b.txt': lines(15) }).tryCommit().code).toBe(1);
  });

  test('a huge file is never small, and its lines are not counted', () => {
    const repo = project(machine(), LANE).stage({ 'huge.txt': 'x'.repeat(9 * 2 ** 20) });
    expect(repo.gate('commit').states).toEqual({ review: 'missing' });
  });

  test('a dependency bump is small, whatever its lockfile does', () => {
    const manifest = (version) => ({ scripts: { test: 'vitest' }, dependencies: { dep: version } });
    const repo = project(machine(), LANE, { 'package.json': manifest('1'), 'package-lock.json': lines(500) });
    expect(
      repo.stage({ 'package.json': manifest('2'), 'package-lock.json': lines(900) }).tryCommit().code,
    ).toBe(0);
  });

  test('an exact revert needs no review, even under later edits; a revert with an extra line does', () => {
    const repo = project(machine(), LANE, { 'a.txt': lines(9) }, { branch: null });
    const mistake = repo.commit({ 'a.txt': lines(50), 'b.txt': lines(50) });
    repo.commit({ 'a.txt': lines(50, { 1: 'later' }) });
    repo.tryPush('--no-verify');
    repo.git('revert', '--no-edit', mistake);
    expect(repo.gate('push').states.review).toBe('skipped');
    repo.commit({ 'a.txt': lines(10, { 1: 'later' }) });
    expect(repo.gate('push').states.review).toBe('missing');
  });
});
