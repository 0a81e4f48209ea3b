// Whatever the machine does: no work lost, no gate opened wrongly, no clean-up by hand.
import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { PLANNED, play } from '../roles/support.js';
import { onSmallDisk, unprivileged, withClock } from '../support/faults.js';
import { machine } from '../support/machine.js';
import { LINTED, project, REVIEWED } from '../support/project.js';

const LOCAL = '.gstack/ledger/local';
const BOTH = {
  stages: { ...LINTED.stages, ...REVIEWED.stages },
  gates: { commit: { require: ['lint', 'review'] } },
};
/** `lint` passes until the file `down` appears outside the repository, whatever the content. */
const FLAKY = { ...LINTED, stages: { build: { lint: { run: 'test ! -e "$RUNS/down"' } } } };
const breakLint = (repo) => repo.write({ '../runs/down': '' });

describe.runIf(process.platform === 'linux')('a full disk', () => {
  /** Gives a command more room each time, so that it fails at a later write: a page more with FUZZ_FACTOR. */
  function untilItFits(disk, folder, command) {
    let kb = 0;
    for (; ; kb += process.env.FUZZ_FACTOR ? 4 : kb + 4) {
      disk.leave(kb);
      const { code, output } = command();
      if (code === 0) break;
      expect([code, output]).toEqual([2, expect.stringContaining(`the disk that holds ${folder},`)]);
      expect(kb).toBeLessThan(400);
    }
    disk.free();
    return kb;
  }

  test.each([
    ['the repository', (repo) => repo.dir],
    ['the temporary folder', (repo) => repo.env.TMPDIR],
  ])('under %s cannot decide, names the disk, and loses nothing', async (_name, folderOf) => {
    const repo = project(machine(), BOTH).stage({ 'a.txt': 'staged' }).write({ 'a.txt': 'BROKEN' });
    const disk = await onSmallDisk(repo, folderOf(repo));
    const { ticket } = disk.brief('--staged');
    // The disk may also fill up after the record is written, while submit works out what comes next.
    const submit = () => {
      const recorded = disk.sh('ls .gstack/ledger/review.*');
      return recorded.code === 0 ? recorded : disk.submit({ ticket });
    };
    for (const command of [submit, () => disk.gstack('hook', 'pre-commit')])
      expect(untilItFits(disk, folderOf(repo), command)).toBeGreaterThan(0);

    disk.git('add', '.gstack');
    expect([disk.tryCommit().code, disk.gstack('ledger', 'verify').code]).toEqual([0, 0]);
    expect(disk.sh('git status --short; git show HEAD:a.txt; cat a.txt').stdout).toBe(
      ' M a.txt\nstagedBROKEN',
    );
    expect(readdirSync(repo.env.TMPDIR)).toEqual(['.keep']);
  });

  test('under the cache is only a slower run', async () => {
    const repo = project(machine(), BOTH).stage({ 'a.txt': '' });
    const disk = await onSmallDisk(repo, `${repo.env.HOME}/.cache`);
    disk.leave(0);
    expect(disk.review().tryCommit()).toMatchObject({
      code: 0,
      stderr: expect.not.stringContaining('space'),
    });
  });

  test('that cannot take a failure does not leave the older pass standing', async () => {
    const repo = project(machine(), FLAKY).stage({ 'a.txt': '' });
    repo.gstack('run');
    const disk = await onSmallDisk(breakLint(repo), repo.path(LOCAL));
    disk.leave(0);
    expect(disk.gstack('run', '--force').code).toBe(2);
    expect(disk.gate('commit').open).toBe(false);
  });
});

describe('what may not be written', () => {
  test('with a read-only .git, checks and reviews go on, and the record waits to be staged', () => {
    const repo = unprivileged(
      project(machine(), BOTH).stage({ 'a.txt': 'staged' }).write({ 'a.txt': 'more' }),
    );
    repo.sh('chmod -R a-w .git');
    const refused = repo.run(['git', 'add', 'a.txt']);
    const submitted = repo.submit({ ticket: repo.brief('--staged').ticket });
    const [hook, deploy] = ['pre-commit', 'postdeploy'].map((name) => repo.gstack('hook', name));
    repo.sh('chmod -R u+w .git');
    expect([refused.code, submitted.code, hook.code]).toEqual([128, 0, 0]);
    expect(deploy).toMatchObject({ code: 2, stderr: expect.stringMatching(/\.git.*\nFix: Check who owns/s) });
    repo.sh(/Before you commit: (.*)/.exec(submitted.stdout)[1]);
    expect([repo.tryCommit().code, repo.tryPush().code]).toEqual([0, 0]);
  });

  test('a read-only home needs only a key that is there already', () => {
    const repo = unprivileged(project(machine(), LINTED).asPerson('new').stage({ 'a.txt': '' }));
    const readOnly = () => {
      repo.sh('chmod -R a-w "$HOME"');
      const result = repo.gstack('hook', 'pre-commit');
      repo.sh('chmod -R u+w "$HOME"');
      return result;
    };
    expect(readOnly()).toMatchObject({ code: 2, stderr: expect.stringContaining('gstack key show') });
    repo.gstack('key', 'show');
    expect(readOnly().code).toBe(0);
  });

  test('a check that leaves a read-only folder in its private checkout passes, and leaves nothing', () => {
    const run = 'mkdir -p made/deep && chmod -R a-w made';
    const repo = unprivileged(project(machine(), { ...LINTED, stages: { build: { lint: { run } } } }));
    expect(repo.stage({ 'a.txt': 'staged' }).write({ 'a.txt': 'more' }).tryCommit().code).toBe(0);
    expect(readdirSync(repo.env.TMPDIR)).toEqual(['.keep']);
  });
});

describe.each([4000, -4000])('a clock that is %i days ahead', (days) => {
  test('neither lets an old pass outrank a failure nor loses a review', () => {
    const policy = { ...BOTH, stages: { ...BOTH.stages, ...FLAKY.stages } };
    const repo = project(machine(), policy).stage({ 'a.txt': '' });
    const [first, second] = [withClock(repo, Math.max(days, 0)), withClock(repo, Math.min(days, 0))];
    expect(first.review().gstack('run').code).toBe(0);
    breakLint(second).gstack('run', '--force');
    for (const each of [first, second])
      expect(each.gate('commit').states).toEqual({ lint: 'failed', review: 'passed' });
  });

  test('leaves the sprint that was last written to as the current one', () => {
    const repo = project(machine(), PLANNED);
    play(withClock(repo, Math.max(days, 0)), 'office-hours', {}, '--sprint', 'first');
    play(withClock(repo, Math.min(days, 0)), 'office-hours', {}, '--sprint', 'second');
    expect(repo.gstack('status', '--json').json().sprint).toBe('second');
  });
});

test('a waiver that was signed on a clock years ahead does not hold for years', () => {
  const repo = project(machine(), LINTED).stage({ 'a.txt': 'BROKEN' });
  const ahead = withClock(repo, 4000);
  ahead.inTerminal('waive', 'lint', '--reason', 'Later');
  expect([ahead.gate('commit').open, repo.gate('commit').open]).toEqual([true, false]);
});

describe('local records', () => {
  function passedThenFailed() {
    const repo = project(machine(), FLAKY).stage({ 'a.txt': '' });
    repo.gstack('run');
    breakLint(repo).gstack('run', '--force');
    const [pass, failure] = repo.records(LOCAL).sort();
    return { repo, pass, failure };
  }

  test('pruning does not bring back a pass that a wrong clock has dated after its failure', () => {
    const { repo, pass, failure } = passedThenFailed();
    const others = Array.from({ length: 1300 }, (_, at) => [`${LOCAL}/old.${at}.1.x.intoto.jsonl`, '']);
    repo.write(Object.fromEntries(others));
    utimesSync(repo.path(pass), 4e9, 4e9);
    utimesSync(repo.path(failure), 1e9, 1e9);
    repo.write({ 'b.txt': 'other content' }).gstack('run');
    expect([repo.has(failure), repo.gate('commit').open]).toEqual([false, false]);
  });

  test('of a pass and a failure that were written at once, the failure holds', () => {
    const { repo, failure } = passedThenFailed();
    repo.write({ [failure.replace(/\.2\.[^.]+/, '.1.zzz')]: repo.read(failure), [failure]: null });
    expect(repo.gate('commit').states).toEqual({ lint: 'failed' });
  });

  test('20 runs at once on a fresh machine all pass, under one key', async () => {
    const run = 'test -e a.txt';
    const repo = project(machine(), { ...LINTED, stages: { build: { lint: { run } } } })
      .asPerson('fresh')
      .stage({ 'a.txt': '', '.gstack/cache': null });
    const runs = await Promise.all(Array.from({ length: 20 }, () => repo.gstackAsync('run', '--force')));
    expect(runs.filter(({ code }) => code !== 0).map(({ output }) => output)).toEqual([]);
    expect(repo.gstack('ledger', 'verify', '--json').json()).toMatchObject({ valid: true, records: 20 });
    expect([repo.gate('commit').open, repo.git('status', '--short')]).toEqual([true, 'A  a.txt']);
  });
});

describe('leftovers', () => {
  test('a damaged cache is only a slower run', () => {
    const repo = project(machine(), BOTH).stage({ 'a.txt': '' }).review();
    repo.gstack('run');
    repo.gate('commit');
    const cache = repo.at('../home/.cache');
    const damage = (change) => {
      for (const name of cache.sh('find . -type f').stdout.trim().split('\n'))
        cache.write({ [name]: change(readFileSync(cache.path(name))) });
    };
    damage((bytes) => (bytes.length > 20_000 ? bytes.fill(0, 8192, 12_288) : bytes));
    expect(repo.gate('commit').open).toBe(true);
    damage((bytes) => bytes.subarray(0, 50));
    expect(repo.write({ '.gstack/cache': null }).gate('commit').open).toBe(true);
  });

  test('a review whose record git cannot stage still counts, and says how to stage it', () => {
    const repo = project(machine(), REVIEWED).stage({ 'a.txt': '' }).write({ '.git/index.lock': '' });
    expect(repo.submit({ ticket: repo.brief().ticket })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('git add .gstack/ledger/'),
    });
    expect(repo.gate('commit').open).toBe(true);
  });
});
