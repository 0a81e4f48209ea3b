import { describe, expect, test } from 'vitest';
import { withClock } from '../support/faults.js';
import { lines } from '../support/project.js';
import { CLI } from '../support/sandbox.js';
import { carryOut, commitFor, plan, planned, planPath, summary } from './support.js';

const ci = (repo) => repo.gstack('ci', '--json').json().checks[0];

describe('start', () => {
  test('refuses while a dependency is unfinished, and a summary alone does not finish one', () => {
    const repo = planned(plan('01-01'), plan('01-02', { depends_on: ['01-01'] }));
    repo.commit(summary('01-01'));
    expect(repo.gstack('plan', 'start', '01-02')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('unfinished work: 01-01'),
    });
    expect(carryOut(repo, '01-01').gstack('plan', 'start', '01-02').code).toBe(0);
  });

  test('an empty summary from before the policy does not count either', () => {
    const repo = planned(plan('01-01'), summary('01-01', 'TODO'), plan('01-02', { depends_on: ['01-01'] }));
    expect(repo.gstack('plan', 'start', '01-02').code).toBe(1);
  });

  test('refuses a plan that shares a file with one under way in another worktree', () => {
    const repo = planned(plan('01-01'), plan('01-02', { files_modified: ['src'] }));
    expect(repo.gstack('plan', 'start', '01-01', '--worktree').code).toBe(0);
    expect(repo.gstack('plan', 'start', '01-02').stdout).toContain('01-01 is under way');
  });
});

describe('the list of files', () => {
  test('holds at the commit; lockfiles need no listing; the printed command widens it, on the record', () => {
    const repo = planned(plan('01-01', { own_key: 'kept' }));
    repo.gstack('plan', 'start', '01-01');
    expect(repo.stage({ 'src/01-01.js': 'done', 'web/yarn.lock': '' }).tryCommit().code).toBe(0);
    expect(repo.gstack('unfreeze').code).toBe(2);
    const refusal = repo.stage({ 'a b.js': '' }).tryCommit();
    expect([refusal.code, repo.follow(refusal).code, repo.stage().tryCommit().code]).toEqual([1, 0, 0]);
    expect(repo.read(planPath('01-01'))).toMatch(
      /files_modified:\n {2}- src\/01-01\.js\n {2}- "a b\.js"\nmust_haves:[\s\S]*own_key: kept/,
    );
    expect(repo.gstack('ledger', 'log').stdout).toContain('widened');
    expect(ci(repo).state).toBe('passed');
  });

  test.each([
    ['with its trailer', (repo) => commitFor(repo, '01-01', { 'other.js': '' })],
    ['without its trailer', (repo) => repo.commit({ 'other.js': '' })],
    [
      'with the plan edited to list it',
      (repo) =>
        commitFor(repo, '01-01', {
          'other.js': '',
          ...plan('01-01', { files_modified: ['src', 'other.js'] }),
        }),
    ],
  ])('holds in CI for a commit %s', (_name, sneak) => {
    const repo = planned(plan('01-01'));
    repo.gstack('plan', 'start', '01-01');
    sneak(repo.write({ 'src/01-01.js': 'done' }));
    expect(ci(repo)).toMatchObject({ state: 'failed', findings: [{ rule: 'plan-scope', file: 'other.js' }] });
  });

  test('does not bind work before the start, after a stop, or after the finish', () => {
    const repo = planned(plan('01-01'));
    repo.commit({ 'before.js': '' });
    repo.gstack('plan', 'start', '01-01');
    repo.commit();
    repo.gstack('plan', 'stop');
    expect(repo.stage({ 'between.js': '' }).tryCommit().code).toBe(0);
    expect(carryOut(repo, '01-01').stage({ 'after.js': '' }).tryCommit().code).toBe(0);
    expect(ci(repo)).toMatchObject({ state: 'passed', reason: 'kept to 01-01' });
  });
});

describe('verify and finish', () => {
  const underWay = (fields, files = {}) => {
    const repo = planned(plan('01-01', fields));
    repo.gstack('plan', 'start', '01-01');
    commitFor(repo, '01-01', { 'src/01-01.js': 'done\n', ...files });
    return repo.write(summary('01-01'));
  };
  const withEvidence = (repo, evidence) =>
    repo.run([process.execPath, CLI, 'plan', 'verify', '--evidence', '-'], {
      input: JSON.stringify(evidence),
    });

  test('a false truth cannot finish, whatever the evidence says, and fails in CI', () => {
    const repo = underWay({}, { 'src/01-01.js': 'not yet' });
    expect(withEvidence(repo, { 'truth-1': 'I saw it work.' }).code).toBe(1);
    expect(repo.read('.planning/phases/01-work/VERIFICATION.md')).toContain(
      '| 01-01 | truth-1: It is done | fails |',
    );
    expect(repo.gstack('plan', 'finish')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('verification failed'),
    });
    repo.commit();
    expect(ci(repo).findings.map(({ rule }) => rule)).toEqual(['plan-promise', 'plan-unfinished']);
  });

  test('artifacts and links are checked, and the rest takes evidence', () => {
    const repo = underWay({
      must_haves: {
        truths: ['It looks right'],
        artifacts: [
          { path: 'src/01-01.js', contains: 'done' },
          'src/none.js',
          { path: 'src/01-01.js', min_lines: 5 },
        ],
      },
      key_links: [
        { from: 'src/01-01.js', pattern: 'd.ne' },
        { from: 'src/01-01.js', pattern: 'absent(' },
        { from: 'the form', to: 'the table' },
      ],
    });
    const { promises } = repo.gstack('plan', 'verify', '--json').json();
    expect(promises.map(({ state }) => state)).toEqual([
      'unproven',
      'holds',
      'fails',
      'fails',
      'holds',
      'fails',
      'unproven',
    ]);
    repo.write(plan('01-01', { must_haves: { truths: ['It looks right'] } }));
    repo.gstack('plan', 'amend', '01-01', '--reason', 'Only the look matters.');
    expect([
      withEvidence(repo, { 'truth-9': 'So it is.' }).code,
      withEvidence(repo, { 'truth-1': '' }).code,
    ]).toEqual([2, 2]);
    expect([
      withEvidence(repo, { 'truth-1': 'Opened it; it | is <right>.' }).code,
      repo.gstack('plan', 'finish').code,
    ]).toEqual([0, 0]);
    expect(repo.read('.planning/phases/01-work/VERIFICATION.md')).toMatch(
      /\| --- \|\n[^\n]*attested: Opened it; it \\\| is \\<right>\. \|\n$/,
    );
  });

  test('finish needs a fresh verification, closed threats, and a summary that agrees with git', () => {
    const repo = underWay({ threats_open: ['T1'] });
    const reasons = (files = {}) =>
      repo
        .write(files)
        .gstack('plan', 'finish', '--json')
        .json()
        .refusals?.map(({ reason }) => reason)
        .join('\n');
    repo.gstack('plan', 'verify');
    expect(reasons()).toBe('These threats are open: T1');
    expect(reasons({ ...plan('01-01', { threats_closed: ['T1'] }), 'src/01-01.js': 'done again' })).toMatch(
      /not committed: src\/01-01\.js\n.*not been verified/,
    );
    const commit = commitFor(repo, '01-01', {});
    repo.gstack('plan', 'verify');
    expect(reasons(summary('01-01', ''))).toContain('it is empty');
    expect(reasons(summary('01-01', 'It went well.'))).toContain('does not name these files');
    expect(
      reasons(summary('01-01', 'Built src/01-01.js.', 'key-files: { created: [src/more.js] }')),
    ).toContain('no commit of the plan changed: src/more.js');
    expect(reasons(summary('01-01', 'Built src/01-01.js in commit `deadbeef`.'))).toContain(
      "not the plan's: deadbeef",
    );
    expect(
      reasons(summary('01-01', `Built src/01-01.js in commit \`${commit.slice(0, 8)}\`.`)),
    ).toBeUndefined();
  });
});

describe('undo', () => {
  const shared = { files_modified: ['a.txt'], must_haves: {} };
  const twoPlans = (secondEdit) => {
    const repo = planned(plan('01-01', shared), plan('01-02', { ...shared, depends_on: ['01-01'] }), {
      'a.txt': lines(20),
    });
    carryOut(repo, '01-01', { 'a.txt': lines(20, { 2: 'first' }) }).commit({ 'hotfix.txt': '' });
    return carryOut(repo, '01-02', { 'a.txt': lines(20, { 2: 'first', ...secondEdit }) });
  };

  test("reverts exactly a plan's commits, warns of dependants, and lets it be done again", () => {
    const repo = twoPlans({ 18: 'second' }).stage({ 'staged.txt': '' });
    expect(repo.gstack('plan', 'undo', '01-01')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('01-02'),
    });
    expect([repo.read('a.txt'), repo.has('hotfix.txt'), repo.git('status', '--short')]).toEqual([
      lines(20, { 18: 'second' }),
      true,
      'A  staged.txt',
    ]);
    expect(repo.run(['git', 'fsck', '--no-dangling']).code).toBe(0);
    expect(repo.gstack('plan', 'undo', '01-01').stdout).toContain('No commit');
    expect(repo.gstack('next', '--json').json().next).toMatch(/plan start 01-01$/);
  });

  test('leaves all as it was on a conflict, and can undo the whole phase', () => {
    const repo = twoPlans({ 2: 'second' });
    const head = repo.git('rev-parse', 'HEAD');
    expect(repo.gstack('plan', 'undo', '01-01')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('a.txt'),
    });
    expect(repo.write({ 'a.txt': 'unsaved' }).gstack('plan', 'undo', '1').code).toBe(1);
    expect([repo.git('rev-parse', 'HEAD'), repo.read('a.txt')]).toEqual([head, 'unsaved']);
    repo.git('restore', 'a.txt');
    expect([repo.gstack('plan', 'undo', '1').code, repo.read('a.txt'), ci(repo).state]).toEqual([
      0,
      lines(20),
      'passed',
    ]);
  });
});

describe('what counts as finished', () => {
  const truths = (run) => ({ must_haves: { truths: [{ truth: 'It is done', run }] } });
  const finished = (repo) => repo.gstack('plan', 'waves', '--json').json().finished;

  test('a truth that was weakened after the start needs a reason on the record', () => {
    const repo = planned(plan('01-01'));
    repo.gstack('plan', 'start', '01-01');
    commitFor(repo, '01-01', { 'src/01-01.js': 'not yet', ...plan('01-01', truths('true')) });
    expect(repo.write(summary('01-01')).gstack('plan', 'verify').code).toBe(0);
    const refusal = repo.gstack('plan', 'finish');
    expect(refusal.stdout).toContain('changed or dropped after its start: It is done');
    expect([refusal.code, repo.follow(refusal).code, repo.gstack('plan', 'finish').code]).toEqual([1, 0, 0]);
  });

  test('a threat that is opened again, or a new promise, opens the plan', () => {
    const repo = carryOut(planned(plan('01-01')), '01-01');
    expect(finished(repo.write(plan('01-01', { title: 'Reworded' })))).toEqual(['01-01']);
    expect(finished(repo.write(plan('01-01', { threats_open: ['T1'] })))).toEqual([]);
    expect(finished(repo.write(plan('01-01', truths('test -f more.js'))))).toEqual([]);
  });

  test("a later milestone's plan has none of its namesake's files, finish or commits", () => {
    const repo = carryOut(planned(plan('01-01')), '01-01');
    repo.commit({ '.planning/phases': null }, 'End the milestone');
    repo.commit(plan('01-01', { files_modified: ['new.js'], ...truths('test -f new.js') }));
    expect(finished(repo.write(summary('01-01')))).toEqual([]);
    carryOut(repo.write({ [planPath('01-01', 'SUMMARY')]: null }), '01-01', { 'new.js': 'new\n' });
    expect(repo.gstack('plan', 'undo', '01-01').code).toBe(0);
    expect([repo.has('new.js'), repo.has('src/01-01.js')]).toEqual([false, true]);
  });

  test('a plan that is finished on its branch is to be merged, and holds its files until then', () => {
    const repo = planned(plan('01-01'), plan('01-02', { files_modified: ['src'] }));
    repo.gstack('plan', 'start', '01-01', '--worktree');
    carryOut(repo.at('../repo-plan-01-01'), '01-01');
    expect(repo.gstack('plan', 'start', '01-02').stdout).toContain('not merged yet');
    expect(repo.sh(repo.gstack('next', '--json').json().next).code).toBe(0);
    expect([finished(repo), repo.gstack('plan', 'start', '01-02').code]).toEqual([['01-01'], 0]);
  });

  test('evidence holds for its content, and a later failure outranks a pass from a clock that is ahead', () => {
    const must_haves = { truths: ['It reads well', { truth: 'It is up', run: 'test ! -e ../down' }] };
    const repo = planned(plan('01-01', { must_haves }));
    repo.gstack('plan', 'start', '01-01');
    commitFor(repo, '01-01', { 'src/01-01.js': 'done' });
    repo.write({ ...summary('01-01'), '../seen.json': { 'truth-1': 'Read it aloud.' } });
    repo.gstack('plan', 'verify', '--evidence', '../seen.json');
    expect(withClock(repo, 2).gstack('plan', 'verify').code).toBe(0);
    expect(repo.write({ '../down': '' }).gstack('plan', 'verify').code).toBe(1);
    expect(repo.gstack('plan', 'finish').stdout).toContain('Its verification failed');
  });
});
