// The ways in which git makes a commit.
import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { LINTED, lines, Project, policyText, project, REVIEWED } from '../support/project.js';

describe('what is being committed', () => {
  test.each([[['-a']], [['a.txt']], [['-i', 'a.txt']]])(
    'commit %j is judged on its temporary index',
    (args) => {
      const repo = project(machine(), REVIEWED, { 'a.txt': 'old\n' })
        .stage({ 'a.txt': 'reviewed\n' })
        .review();
      expect(repo.write({ 'a.txt': 'edited after the review\n' }).tryCommit(...args).code).toBe(1);
      expect(repo.write({ 'a.txt': 'reviewed\n' }).tryCommit(...args).code).toBe(0);
    },
  );

  test.each(['--literal-pathspecs', '--glob-pathspecs', '--icase-pathspecs'])(
    'a client that passes %s hides nothing',
    (flag) => {
      const repo = project(machine(), REVIEWED).stage({ 'a.txt': 'new' });
      expect(repo.run(['git', flag, 'commit', '-m', 'work']).output).toContain('not reviewed: a.txt');
    },
  );

  test.each([[['-a']], [['a.txt']]])('the command that a refused commit %j prints clears it', (args) => {
    const repo = project(machine(), REVIEWED, { 'a.txt': 'old\n' }).write({ 'a.txt': 'never staged\n' });
    const [, ticket] = /"ticket":"(\w+)"/.exec(repo.follow(repo.tryCommit(...args)).stdout);
    expect([repo.submit({ ticket }).code, repo.tryCommit(...args).code]).toEqual([0, 0]);
  });

  test('a file with only the intent to add is not in the commit', () => {
    const repo = project(machine(), LINTED).stage({ 'a.txt': 'fine' }).write({ 'later.txt': 'BROKEN' });
    repo.git('add', '-N', 'later.txt');
    expect([repo.tryCommit().code, repo.read('later.txt')]).toEqual([0, 'BROKEN']);
  });

  test('the first commit, which adds the policy, is possible and keeps unstaged edits', () => {
    const sandbox = machine();
    const repo = new Project(sandbox.repo().dir, { ...sandbox.env, RUNS: sandbox.dir }).wire();
    const policy = {
      stages: { ...LINTED.stages, ...REVIEWED.stages },
      gates: { commit: { require: ['lint', 'review'] } },
    };
    repo.stage({ 'gstack.yml': policyText(policy), 'a.txt': lines(99) }).write({ 'a.txt': 'BROKEN' });
    expect([repo.tryCommit().code, repo.read('a.txt')]).toEqual([0, 'BROKEN']);
    expect(repo.stage({ 'a.txt': 'next' }).tryCommit().code).toBe(1);
  });

  test('names with spaces, quotes and other scripts are checked, in a folder with a space', () => {
    const names = ['café.txt', 'a b.txt', '日本語/"q".txt', '-n.txt', ':(glob)*.txt', '$(id).txt'];
    const repo = project(machine(), REVIEWED, {}, { name: 'My Projects' }).stage(
      Object.fromEntries(names.map((name) => [name, name])),
    );
    expect(repo.brief().files.toSorted()).toEqual(names.toSorted());
    expect(repo.review().tryCommit().code).toBe(0);
    for (const name of names)
      expect(
        repo
          .stage({ [name]: 'edited' })
          .gate('commit')
          .check('review').reason,
      ).toContain(name.slice(0, 2));
  });

  test('a refusal in a subfolder prints a command that works there', () => {
    const repo = project(machine(), REVIEWED);
    repo.commit({ 'deep/er/a.txt': 'new' });
    const inside = repo.review('--rev', 'HEAD').at('deep/er');
    expect([inside.follow(inside.tryPush()).code, inside.tryPush().code]).toEqual([0, 0]);
  });

  test("git's hook variables do not reach a check, which would corrupt the repository", () => {
    const suite =
      'cd "$(mktemp -d)" && git init -q && echo x > leak && git add leak && git config user.name Leaked';
    const repo = project(
      machine(),
      { stages: { test: { unit: { run: suite } } }, gates: { commit: { require: ['unit'] } } },
      { 'a.txt': '' },
    );
    repo.git('worktree', 'add', '-q', '../linked');
    const linked = repo.at('../linked').write({ 'a.txt': 'edited' });
    expect(linked.tryCommit('-a').code).toBe(0);
    expect([
      linked.git('ls-files', 'leak'),
      repo.git('config', 'user.name'),
      repo.git('config', 'core.bare'),
    ]).toEqual(['', 'Dev', 'false']);
  });

  test('the gate works while another process holds the index lock', () => {
    const repo = project(machine(), LINTED)
      .stage({ 'a.txt': 'fine' })
      .write({ 'a.txt': 'more', '.git/index.lock': 'theirs' });
    expect(repo.gstack('hook', 'pre-commit').code).toBe(0);
    expect(repo.read('.git/index.lock')).toBe('theirs');
  });

  test('nothing is written to .git, which a sandbox may have made read-only', () => {
    const repo = project(machine(), LINTED)
      .stage({ 'a.txt': 'staged' })
      .write({ 'a.txt': 'unstaged', 'b.txt': 'new' });
    const listing = () => repo.sh('find .git -type f -exec cksum {} + | sort').stdout;
    const before = listing();
    for (const args of [['run'], ['run', '--staged'], ['gate', 'commit'], ['status'], ['brief', 'review']]) {
      expect(repo.gstack(...args).code).toBe(0);
    }
    expect(listing()).toBe(before);
  });

  test('a git that is too old is named as the cause', () => {
    const repo = project(machine(), REVIEWED);
    // Before 2.31, `rev-parse` repeats `--path-format` as it does any option that it does not know.
    repo.write({ '../old/git': '#!/bin/sh\necho "$2"\n' }).sh('chmod +x ../old/git');
    const result = repo.at('.', { PATH: `${repo.path('../old')}:${repo.env.PATH}` }).gstack('gate', 'commit');
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('Install git 2.39') });
  });

  test('a missing policy refuses the commit, and says how to get it back', () => {
    const repo = project(machine(), LINTED).stage({ 'gstack.yml': null, 'a.txt': '' });
    expect([repo.follow(repo.tryCommit()).code, repo.tryCommit().code]).toEqual([0, 0]);
  });
});

describe('merges', () => {
  const conflicted = (repo, other) => {
    repo.git('switch', '-q', ...(other === 'main' ? ['main'] : ['-c', other, 'main']));
    repo.commit({ 'a.txt': 'theirs\n', 'busy.txt': lines(500) });
    if (other === 'main') repo.tryPush('--no-verify');
    repo.git('switch', '-q', 'work');
    repo.commit({ 'a.txt': 'ours\n' });
    expect(repo.run(['git', 'merge', other]).code).toBe(1);
    return repo;
  };

  test.each(['main', 'colleague'])(
    'a merge of %s answers only for what differs from both parents, and keeps both',
    (other) => {
      const repo = conflicted(project(machine(), REVIEWED, { 'a.txt': 'old\n' }), other);
      expect(repo.gstack('gate', 'commit')).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('unresolved conflicts'),
      });
      expect(repo.stage({ 'a.txt': 'resolved\n' }).tryCommit().code).toBe(1);
      expect(repo.brief().files).toEqual(['a.txt']);
      expect(repo.review().tryCommit().code).toBe(0);
      expect(repo.git('log', '-1', '--format=%p').split(' ')).toHaveLength(2);
    },
  );

  test('the same holds in a submodule, where .git is a file', () => {
    const sandbox = machine();
    const source = project(sandbox, REVIEWED, { 'a.txt': 'old\n' }, { branch: null });
    const outer = sandbox.repo({ 'outer.txt': '' }, 'outer');
    outer.git(
      '-c',
      'protocol.file.allow=always',
      'submodule',
      '-q',
      'add',
      source.path('../origin.git'),
      'inner',
    );
    const inner = source.at('../outer/inner').wire();
    inner.git('switch', '-q', '-c', 'work');
    expect(conflicted(inner, 'main').stage({ 'a.txt': 'resolved\n' }).review().tryCommit().code).toBe(0);
    expect(inner.git('log', '-1', '--format=%p').split(' ')).toHaveLength(2);
  });
});
