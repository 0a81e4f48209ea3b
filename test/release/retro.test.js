import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { counted, LINTED, lines, project, REVIEWED } from '../support/project.js';
import { plainCounts, retroCounts } from './plain-git.js';

const MARCH = ['--since', '2026-03-01T00:00Z', '--until', '2026-03-08T00:00Z'];
const HOUR = 3_600_000;

function as(repo, author, date) {
  const [name, email] = author.split('|');
  return repo.at('.', {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_AUTHOR_DATE: date,
    GIT_COMMITTER_DATE: date,
  });
}

function history() {
  const repo = machine().repo();
  const [ana, oldAna, kai] = ['Ana|ana@example.com', 'ana|ANA@old.example', 'Claude Kai|kai@example.com'];
  const mailmap = 'Ana <ana@example.com> <ana@old.example>\n';
  as(repo, ana, '2025-01-01T12:00:00Z').commit({ '.mailmap': mailmap, 'cart.js': lines(40) }, 'start');
  repo.git('switch', '-q', '-c', 'old');
  as(repo, kai, '2025-03-06T12:00:00Z').commit({ 'old.js': lines(2) }, 'feat: left for a year');
  repo.git('switch', '-q', 'main');
  // 1 March on the wall, and still February in UTC.
  as(repo, kai, '2026-03-01T08:00:00+13:00').commit({ 'a.js': lines(3) }, 'feat: a');
  as(repo, oldAna, '2026-03-01T23:30:00-08:00').commit({ 'cart.js': lines(40, { 1: 'x' }) }, 'Fix the cart');
  as(repo, ana, '2026-03-02T00:30:00-08:00').commit(
    { 'cart.js': null, 'säl\tcart.js': lines(40, { 1: 'x', 9: 'y' }) },
    'Move the fixtures',
  );
  repo.git('switch', '-q', '-c', 'side');
  as(repo, ana, '2026-03-03T12:00:00Z').commit(
    { 'test/a.test.js': lines(5), 'logo.png': Buffer.from([0, 1]) },
    'test: a\n\nCo-Authored-By: Claude <noreply@anthropic.com>',
  );
  repo.git('switch', '-q', 'main');
  as(repo, kai, '2026-03-03T13:00:00Z').commit(
    { 'säl\tcart.js': lines(41, { 1: 'x', 9: 'y' }) },
    'fix(cart): again',
  );
  as(repo, kai, '2026-03-03T14:00:00Z').commit({}, 'empty');
  as(repo, kai, '2026-03-04T12:00:00Z').git('merge', '-q', '--no-ff', '--no-edit', 'side');
  as(repo, kai, '2026-03-06T12:00:00Z').git('merge', '-q', '--no-ff', '--no-edit', 'old');
  as(repo, kai, '2026-03-08T00:00:00Z').commit({ 'late.js': lines(1) }, 'after the period');
  return repo;
}

describe('retro', () => {
  test('agrees with plain git across time zones, renames and merges, whatever the settings', () => {
    const repo = history();
    const retro = repo.gstack('retro', '--json', ...MARCH).json();
    for (const period of [retro, retro.previous])
      expect(retroCounts(period)).toEqual(plainCounts(repo, period.since, period.until));
    expect(retro).toMatchObject({
      commits: 5,
      merges: 2,
      fixShare: 40,
      agentShare: 20,
      testLines: 5,
      previous: { commits: 1 },
    });
    expect(retro.people).toMatchObject([
      { name: 'Ana', commits: 3, streak: 3, agentCommits: 1 },
      { name: 'Claude Kai', agentCommits: 0 },
    ]);
    expect(retro.hotSpots[0]).toEqual({ path: 'säl\tcart.js', commits: 3, fixes: 2, lines: 5 });
    expect(retro.timeToMerge).toMatchObject({ count: 2, median: (24 * HOUR + 365 * 24 * HOUR) / 2 });

    for (const setting of [
      'diff.renames=false',
      'log.mailmap=false',
      'log.showSignature=true',
      'color.ui=always',
    ])
      repo.git('config', ...setting.split('='));
    expect(
      repo
        .at('test', { TZ: 'Pacific/Kiritimati' })
        .gstack('retro', '--json', ...MARCH)
        .json(),
    ).toEqual(retro);
    expect(repo.gstack('retro', ...MARCH).stdout).toMatch(/Commits +5 +1 +\+4[\s\S]*säl\\u0009cart\.js/);
  });

  test('takes an empty or shallow repository, and refuses a period that makes no sense', () => {
    const full = history();
    expect(full.at('../empty').sh('git init -q').code).toBe(0);
    expect(full.at('../empty').gstack('retro', '--json').json().commits).toBe(0);
    full.git('clone', '-q', '--depth=1', `file://${full.dir}`, '../shallow');
    expect(full.at('../shallow').gstack('retro', '--json', '--since', '2026-01-01').json()).toMatchObject({
      added: 0,
      notes: [expect.stringContaining('shallow')],
    });
    for (const since of ['1m', 'soon', '2026-02-30', '2999-01-01', '9999999y'])
      expect(full.gstack('retro', '--since', since), since).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('Fix: '),
      });
  });

  test('shows what each gate caught, waivers, the slowest checks, and the time that a squash took', () => {
    const repo = project(machine(), {
      stages: { ...LINTED.stages, ...REVIEWED.stages },
      gates: { ...LINTED.gates, push: { require: ['review'] } },
    });
    repo.stage({ 'a.txt': 'BROKEN\n' }).tryCommit();
    repo.tryCommit();
    repo.submit({
      ticket: repo.brief().ticket,
      findings: [{ rule: 'race', severity: 'high', message: 'Pays twice' }],
    });
    repo.inTerminal('waive', 'lint', '--reason', 'A false alarm');
    repo.commit();
    repo.sh('git switch -q main && git merge -q --squash work && git commit -q --no-verify -m squashed');
    const retro = repo.gstack('retro', '--json').json();
    expect(retro.caught).toMatchObject([
      { gate: 'commit', check: 'lint', failures: 1 },
      { gate: 'push', check: 'review', latest: 'Pays twice' },
    ]);
    expect(retro).toMatchObject({
      waivers: [{ check: 'lint', reason: 'A false alarm' }],
      slowest: [{ check: 'lint', runs: 2 }],
      timeToMerge: { count: 1 },
    });
    expect(repo.gstack('retro').stdout).toMatch(/Fixes +0% +-\n/);
    expect(retro.hotSpots.filter(({ path }) => path.includes('ledger'))).toEqual([]);
  });
});

describe('health', () => {
  const unit = {
    run: counted('unit', 'mkdir -p out && cp junit.txt out/junit.xml && ! grep FAIL a.txt'),
    report: 'out/junit.xml',
  };
  const policy = {
    stages: { ...LINTED.stages, ...REVIEWED.stages, test: { types: { run: 'true' }, unit } },
    gates: LINTED.gates,
  };
  const junit = (...cases) => ({
    'junit.txt': `<testsuite>${cases.map((each, at) => `<testcase name="t${at}">${each}</testcase>`).join('')}</testsuite>`,
  });
  const health = (repo, ...args) => {
    const result = repo.gstack('health', '--json', ...args);
    return { code: result.code, ...result.json() };
  };

  test('comes from the real checks, runs each once, and shows the trend', () => {
    const repo = project(machine(), policy, { '.gitignore': 'out\n', 'a.txt': '', ...junit('') });
    expect(health(repo, '--no-run')).toMatchObject({ code: 2, status: 'unknown' });
    expect(health(repo).checks.map(({ area }) => area)).toEqual(['lint', 'types', 'tests']);
    expect([health(repo).status, repo.runsOf('unit')]).toEqual(['healthy', 1]);
    expect(repo.write(junit('', '', '')).gstack('health').stdout).toMatch(
      /unit +passed +✓✓ +3 tests[\s\S]*unit +tests +1 +3 +\+2/,
    );
    expect(repo.gstack('retro', '--json').json().trends).toMatchObject([
      { metric: 'tests', points: [{ value: 1 }, { value: 3 }] },
    ]);
  });

  test('is never healthy with a failing test, waived or hidden by exit 0, nor with an open finding', () => {
    const repo = project(machine(), policy, { '.gitignore': 'out\n', 'a.txt': '', ...junit('') });
    repo.write({ 'a.txt': 'FAIL\n' }).inTerminal('waive', 'unit', '--reason', 'Later');
    for (const args of [[], ['--no-run']])
      expect(health(repo, ...args)).toMatchObject({ code: 1, healthy: false });
    expect(health(repo.write({ 'a.txt': '', ...junit('<failure message="no"/>') })).status).toBe('failing');
    repo.write({ 'a.txt': 'new\n', ...junit('') });
    repo.submit({
      ticket: repo.brief().ticket,
      findings: [{ rule: 'race', severity: 'high', message: 'Pays twice' }],
    });
    expect(health(repo)).toMatchObject({
      status: 'failing',
      findings: [{ check: 'review', message: 'Pays twice' }],
    });
  });

  test('does not call a project without tests healthy', () => {
    expect(health(project(machine(), LINTED))).toMatchObject({ code: 0, status: 'untested' });
  });
});
