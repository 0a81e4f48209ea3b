import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { counted, LINTED, project } from '../support/project.js';

const withChecks = (checks, require = Object.keys(checks), rest = {}) => ({
  stages: { build: checks },
  gates: { commit: { require } },
  ...rest,
});

describe('a record is bound to content', () => {
  test('a check runs once across run, commit, amend and push', () => {
    const repo = project(machine(), LINTED).write({ 'a.txt': 'fine\n' });
    expect(repo.gstack('run').code).toBe(0);
    expect(repo.stage().tryCommit().code).toBe(0);
    expect(repo.tryCommit('--amend').code).toBe(0);
    expect(repo.tryPush().code).toBe(0);
    expect(repo.runsOf('lint')).toBe(1);
  });

  test('broken staged content under a good working tree is refused', () => {
    const repo = project(machine(), LINTED).stage({ 'a.txt': 'BROKEN\n' }).write({ 'a.txt': 'fine\n' });
    expect(repo.gstack('run').code).toBe(0);
    const refused = repo.tryCommit();
    expect(refused.code).toBe(1);
    expect(refused.output).toContain('private checkout');
    expect(repo.read('a.txt')).toBe('fine\n');
  });

  test('good staged content under a broken working tree is accepted', () => {
    const repo = project(machine(), LINTED)
      .stage({ 'a.txt': 'fine\n' })
      .write({ 'a.txt': 'BROKEN\n', 'b.txt': 'BROKEN\n' });
    expect(repo.tryCommit().code).toBe(0);
    expect(repo.git('status', '--short')).toBe('M a.txt\n?? b.txt');
  });

  test('a file that was never added does not make a test pass', () => {
    const repo = project(machine(), withChecks({ unit: { run: 'node main.cjs' } }));
    repo.stage({ 'main.cjs': "require('./helper.cjs')" }).write({ 'helper.cjs': '' });
    expect(repo.gstack('run').code).toBe(0);
    expect(repo.tryCommit().output).toMatch(
      /Cannot find module[\s\S]*only the working tree has in helper\.cjs/,
    );
    expect(repo.stage().tryCommit().code).toBe(0);
  });

  test.each(['--assume-unchanged', '--skip-worktree'])(
    'an edit hidden by %s does not make a test pass',
    (flag) => {
      const repo = project(machine(), LINTED, { 'a.txt': 'BROKEN\n' });
      repo.git('update-index', flag, 'a.txt');
      expect(repo.stage({ 'a.txt': 'fine\n', 'b.txt': '' }).tryCommit().code).toBe(1);
    },
  );

  test('only edits within its paths make a check stale', () => {
    const checks = {
      web: { run: 'true', paths: ['web'] },
      code: { run: 'true', ignore: ['docs/**', '*.md'] },
      slip: { run: 'true', paths: ['no-such-folder/**'] },
    };
    const repo = project(machine(), withChecks(checks), { 'web/a.js': '', 'docs/a.txt': '', 'lib/a.js': '' });
    const statesAfter = (files) => {
      repo.gstack('run');
      return repo.stage(files).gate('commit').states;
    };
    expect(statesAfter({ 'docs/a.txt': '1', 'lib/notes.md': '1' })).toEqual({
      web: 'passed',
      code: 'passed',
      slip: 'stale',
    });
    expect(statesAfter({ 'lib/a.js': '1' })).toMatchObject({ web: 'passed', code: 'stale' });
    expect(statesAfter({ 'web/deep/.hidden\nname': '1' })).toMatchObject({ web: 'stale', code: 'stale' });
    repo.gstack('run');
    chmodSync(repo.path('web/a.js'), 0o755);
    expect(repo.stage().gate('commit').states.web).toBe('stale');
  });

  test('a changed command opens nothing, and a changed timeout costs nothing', () => {
    const check = { run: 'true', paths: ['a.txt'] };
    const repo = project(machine(), withChecks({ lint: check }), { 'a.txt': '' });
    const policy = repo.read('gstack.yml');
    repo.gstack('run');
    expect(
      repo.write({ 'gstack.yml': policy.replace('paths:', 'timeout: 5s\n      paths:') }).gate('commit').open,
    ).toBe(true);
    expect(repo.write({ 'gstack.yml': policy.replace('"true"', 'exit 0') }).gate('commit').states.lint).toBe(
      'stale',
    );
  });

  test('nothing is recorded when a file changes during the run, and the file is named', () => {
    const repo = project(machine(), withChecks({ lint: { run: 'echo more >> a.txt' } }), { 'a.txt': '' });
    const result = repo.gstack('run');
    expect(result.code).toBe(2);
    expect(result.output).toMatch(/files changed while it ran: a\.txt/);
    expect(repo.records('.gstack/ledger/local')).toEqual([]);
  });

  test('a newer failure on the same content outranks an older pass', () => {
    const sandbox = machine();
    const repo = project(sandbox, withChecks({ flaky: { run: 'test ! -e "$RUNS/down"' } }));
    expect(repo.gstack('run').code).toBe(0);
    sandbox.write({ 'runs/down': '' });
    expect(repo.gstack('run', '--force').code).toBe(1);
    expect(repo.gate('commit').states.flaky).toBe('failed');
    sandbox.write({ 'runs/down': null });
    expect(repo.follow(repo.gstack('gate', 'commit')).code).toBe(0);
    expect(repo.gate('commit').open).toBe(true);
  });

  test('`gate` runs nothing, and the command that it prints opens it', () => {
    const repo = project(machine(), withChecks({ a: { run: counted('a') }, b: { run: 'true' } }));
    const refusal = repo.stage({ 'x y.txt': '1' }).write({ 'x y.txt': '2' }).gstack('gate', 'commit');
    expect([refusal.code, repo.runsOf('a')]).toEqual([1, 0]);
    expect(repo.follow(refusal).code).toBe(0);
    expect(repo.gate('commit').states).toEqual({ a: 'passed', b: 'passed' });
  });
});

describe('the private checkout', () => {
  const workspace = {
    '.gitignore': 'node_modules\n.env\n',
    'package.json': { workspaces: ['packages/*'] },
    'package-lock.json': '{"version": "1.0.0", "packages": {"node_modules/dep": 1}}',
    'packages/own/package.json': { name: '@app/own' },
    'packages/own/index.js': 'module.exports = "committed"',
    'test.cjs':
      'console.log(require("dep"), require("@app/own"), require("fs").readFileSync(".env", "utf8")); process.exit(1)',
  };
  const installed = () => {
    const repo = project(
      machine(),
      withChecks({ unit: { run: 'node test.cjs' } }, ['unit'], { link: ['.env'] }),
      workspace,
    );
    repo.write({ 'node_modules/dep/index.js': 'module.exports = "installed"', '.env': 'secret' });
    mkdirSync(repo.path('node_modules/@app'));
    symlinkSync('../../packages/own', repo.path('node_modules/@app/own'));
    return repo;
  };

  test('has the dependencies and linked files, with workspace links that point inside it', () => {
    const repo = installed().stage({ 'packages/own/index.js': 'module.exports = "staged"' });
    repo.write({ 'packages/own/index.js': 'module.exports = "unstaged"' });
    expect(repo.tryCommit().output).toContain('installed staged secret');
    expect(repo.has('node_modules/dep/index.js')).toBe(true);
  });

  test('cannot decide when the dependencies come from another lockfile', () => {
    const repo = installed().write({
      'package-lock.json': workspace['package-lock.json'].replace('1.0.0', '1.0.1'),
    });
    expect(repo.gstack('run', '--staged').code).toBe(1);
    const result = repo
      .write({ 'package-lock.json': '{"packages": {"node_modules/dep": 2}}' })
      .gstack('run', '--staged');
    expect(result.code).toBe(2);
    expect(repo.follow(result).code).toBe(0);
    expect(repo.gstack('run', '--staged').output).toContain('installed committed');
  });

  test('is a git repository, and holds what the needed commands build', () => {
    const checks = {
      build: { run: 'cp a.txt out' },
      unit: { run: 'grep staged out && git show HEAD:a.txt | grep staged', needs: 'build' },
    };
    const repo = project(machine(), withChecks(checks, ['unit']), { '.gitignore': 'out\n' }).stage({
      'a.txt': 'staged\n',
    });
    expect(repo.gstack('run', 'build').code).toBe(0);
    expect(repo.write({ 'a.txt': 'other\n' }).tryCommit().code).toBe(0);
  });

  test('holds a submodule as committed, without the edits inside it', () => {
    const sandbox = machine();
    const inner = sandbox.repo({ 'a.txt': 'BROKEN\n' }, 'inner');
    const repo = project(sandbox, LINTED);
    repo.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', inner.dir, 'inner');
    expect(repo.write({ 'inner/a.txt': 'fine\n' }).tryCommit().output).toContain('inner/a.txt:BROKEN');
  });
});

describe('the runner', () => {
  test('runs checks side by side, and a check after what it needs', () => {
    const meets = (me, other) => `touch "$RUNS/${me}"; until test -e "$RUNS/${other}"; do sleep 0.05; done`;
    const checks = {
      last: { run: 'test -e "$RUNS/a" -a -e "$RUNS/b"', needs: ['a', 'b'] },
      a: { run: meets('a', 'b'), timeout: '60s' },
      b: { run: meets('b', 'a'), timeout: '60s' },
    };
    expect(project(machine(), withChecks(checks)).gstack('run', 'last').code).toBe(0);
  });

  test('does not run a check whose need failed, and shows the output of failures only', () => {
    const checks = {
      bad: { run: 'echo loud; false\ntrue' },
      good: { run: 'echo quiet' },
      after: { run: counted('after'), needs: ['bad'] },
    };
    const repo = project(machine(), withChecks(checks));
    const { code, output } = repo.gstack('run');
    expect([code, repo.runsOf('after')]).toEqual([1, 0]);
    expect(output).toContain('loud');
    expect(output).not.toContain('quiet');
    expect(output).toContain('it needs bad, which is failed');
  });

  test('a timeout fails the check, and a missing program cannot decide', () => {
    const repo = project(
      machine(),
      withChecks({ slow: { run: 'sleep 600', timeout: '200ms' }, absent: { run: 'no-such-program' } }),
    );
    expect(repo.gstack('run', 'slow')).toMatchObject({
      code: 1,
      output: expect.stringContaining('timed out after 200 ms'),
    });
    expect(repo.gstack('run', 'absent')).toMatchObject({
      code: 2,
      output: expect.stringContaining('no-such-program'),
    });
  });

  test.each(['SIGINT', 'SIGKILL'])('leaves no process and no record behind on %s', async (signal) => {
    const sandbox = machine();
    const repo = project(
      sandbox,
      withChecks({ slow: { run: `trap '' TERM INT; sleep 600 & echo $! > "$RUNS/pid"; wait` } }),
    );
    const running = repo.gstackAsync('run');
    await expect.poll(() => repo.runsOf('pid'), { timeout: 60_000 }).toBeGreaterThan(0);
    running.child.kill(signal);
    await running;
    const state = () => repo.run(['ps', '-o', 'stat=', '-p', sandbox.read('runs/pid').trim()]).stdout;
    await expect.poll(state, { timeout: 60_000 }).toMatch(/^Z|^$/);
    expect(repo.gate('commit').states.slow).toBe('missing');
  });

  test('keeps the first and last megabyte of a long log, as text', () => {
    const flood = `echo FIRST; printf '\\033[2Jwiped\\007\\n'; yes 0123456789012345678901234567890123456789 | head -c 5000000; echo LAST; false`;
    const { output } = project(machine(), withChecks({ loud: { run: flood } })).gstack('run');
    expect(output).toMatch(/FIRST[\s\S]*bytes of output left out[\s\S]*LAST/);
    expect(output.length).toBeLessThan(2.5 * 2 ** 20);
    expect(output).not.toContain('\x1b');
  });

  test('redraws one line in a terminal, and prints plain lines elsewhere', () => {
    const repo = project(machine(), withChecks({ lint: { run: 'true' } }));
    expect(repo.inTerminal('run').output).toContain('\r\x1b[K');
    expect(repo.at('.', { NO_COLOR: '1' }).inTerminal('run').output).not.toContain('\x1b[32m');
    const { stdout, stderr } = repo.gstack('run', '--force', '--json');
    expect(stderr).toMatch(/^gstack: running lint\ngstack: lint passed/);
    expect(JSON.parse(stdout)).toEqual({ passed: true, checks: [{ id: 'lint', state: 'passed' }] });
  });

  test('runs a zx script, which belongs to its check whatever the paths say', () => {
    const script = 'await $`grep -q fine a.txt`';
    const repo = project(machine(), withChecks({ own: { script: './checks/own.mjs', paths: ['a.txt'] } }), {
      'checks/own.mjs': script,
    });
    expect(repo.stage({ 'a.txt': 'bad' }).tryCommit().code).toBe(1);
    expect(repo.stage({ 'a.txt': 'fine' }).tryCommit().code).toBe(0);
    expect(repo.stage({ 'checks/own.mjs': `${script};` }).gate('commit').states.own).toBe('stale');
  });

  test('a bare name means a check first, and a wrong one gets the nearest', () => {
    const policy = {
      stages: { test: { test: { run: counted('test') }, more: { run: counted('more') } } },
      gates: { push: { require: ['more'] } },
    };
    const repo = project(machine(), policy);
    repo.gstack('run', 'test');
    expect(repo.runsOf('more')).toBe(0);
    repo.gstack('run', 'stage:test');
    repo.gstack('run', 'gate:push', '--force');
    expect([repo.runsOf('test'), repo.runsOf('more')]).toEqual([1, 2]);
    expect(repo.gstack('run', 'mroe')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Did you mean "more"?'),
    });
  });

  test('a warning is shown, lets the commit through, and is not rerun on the same content', () => {
    const repo = project(
      machine(),
      withChecks({ old: { run: counted('old', 'false') } }, [{ check: 'old', warn: true }]),
    );
    expect(repo.stage({ 'a.txt': '' }).tryCommit()).toMatchObject({
      code: 0,
      output: expect.stringContaining('a warning only'),
    });
    expect([repo.tryPush().code, repo.runsOf('old')]).toEqual([0, 1]);
  });
});

test('in a command of several lines, any failing line fails it', () => {
  const scripts = {
    plain: 'false\ntrue',
    chained: 'false && true\ntrue',
    negated: '! true # a comment\ntrue',
    handled:
      'false || true\ntrue && grep -q é <<END\né\nEND\nif false && true; then false; fi\nfalse && true &\ntrue',
  };
  const all = Object.fromEntries(Object.entries(scripts).map(([id, run]) => [id, { run }]));
  const { checks } = project(machine(), { stages: { all }, gates: {} }).gstack('run', '--json').json();
  expect(checks.map(({ state }) => state)).toEqual(['failed', 'failed', 'failed', 'passed']);
});

test("run fails when one gate is closed, whatever another gate's entry of that name says", () => {
  const gates = { push: { require: [{ assert: 'false' }] }, deploy: { require: [{ assert: 'true' }] } };
  expect(
    project(machine(), { stages: {}, gates }).stage({ a: '' }).gstack('run', 'push', 'deploy').code,
  ).toBe(1);
});
