import { describe, expect, test } from 'vitest';
import { TOKEN } from '../scan/support.js';
import { callHook, edit, guarded, PASS } from '../shim/support.js';
import { machine } from '../support/machine.js';
import { project } from '../support/project.js';
import { append, PLANNED, plan, play } from './support.js';

const GUIDED = {
  stages: { review: { review: { role: 'review' } }, test: { unit: { run: 'true' } } },
  gates: { commit: { require: ['review'] }, push: { require: ['unit'] } },
};

function position(repo) {
  const { stage, next } = repo.gstack('status', '--json').json();
  return `${stage}: ${next?.replace(/^\S+ \S+gstack\.cjs /, '')}`;
}

describe('status', () => {
  test('leads through a sprint', () => {
    const repo = project(machine(), GUIDED);
    expect(position(repo)).toBe('think: brief office-hours');
    const design = play(repo, 'office-hours');
    expect(position(repo)).toBe('plan: brief plan-eng-review');
    play(repo, 'plan-eng-review');
    expect(position(repo)).toBe('build: run');
    append(repo, design).gstack('submit', 'office-hours', design);
    expect(position(repo)).toBe('plan: brief plan-eng-review');
    play(repo, 'plan-eng-review');
    expect(position(repo.write({ 'a.js': '1' }))).toBe('review: brief review');
    expect(position(repo.review())).toBe('review: git add -A && git commit');
    repo.stage().tryCommit();
    expect(position(repo)).toBe('test: run unit --rev HEAD');
    expect(repo.gstack('status').stdout).toContain(
      '✓ think → ✓ plan → ✓ build → ✓ review → ● test → ○ ship → ○ reflect',
    );
    repo.gstack('run');
    repo.gstack('learn', 'add', 'Dates are UTC.');
    expect(repo.sh(repo.gstack('status', '--json').json().next).code).toBe(0);
    expect(repo.git('status', '--short')).toBe('');
    expect(position(repo)).toBe('ship: git push -u origin HEAD');
    repo.tryPush();
    expect(position(repo)).toBe('ship: ship');
  });

  test('leaves the scan of the commits to the hook, and marks no check that no gate wants', () => {
    const stages = { review: { scan: { uses: 'scan' } }, ship: { ok: { uses: 'approval' } } };
    const repo = project(machine(), { stages, gates: { commit: { require: ['scan'] } } });
    for (const text of ['1', '2']) repo.stage({ 'a.js': text }).tryCommit();
    expect(position(repo)).toBe('ship: git push -u origin HEAD');
    expect(repo.gstack('status').stdout).toMatch(/- ok +skipped +no gate asks/);
  });

  test('hands over to `next` in a project with a roadmap', () => {
    expect(position(project(machine(), GUIDED, { '.planning/ROADMAP.md': '' }))).toBe('plan: next');
  });

  test('asks for no plan that no gate wants once there is code', () => {
    const repo = project(machine(), GUIDED).write({ 'a.js': '1' });
    expect(repo.gstack('status').stdout).toMatch(/- think → - plan → ✓ build → ● review.*brief review\n$/s);
  });

  test('sends an agent to the edit gate, and not a person', () => {
    const repo = project(machine(), { ...PLANNED, gates: { edit: { require: ['design'] } } }).write({
      'a.js': '1',
    });
    expect(position(repo.at('.', { CLAUDE_CODE_CHILD_SESSION: '1' }))).toBe('think: brief office-hours');
    expect(position(repo)).toBe('review: git add -A && git commit');
  });

  test("draws a team's own stages among the seven", () => {
    const stages = { build: { a: { run: 'true' } }, legal: { b: { run: 'true' } } };
    const status = project(machine(), { stages, gates: {} }).gstack('status', '--json').json();
    expect(status.stages.map(({ name }) => name).join(' ')).toBe(
      'think plan build legal review test ship reflect',
    );
  });
});

describe('when an agent starts', () => {
  const start = (repo) => {
    const input = JSON.stringify({ hook_event_name: 'SessionStart', source: 'compact', cwd: repo.dir });
    const { code, stdout } = callHook(repo, input, { event: 'session-start' });
    expect(code).toBe(0);
    return JSON.parse(stdout).hookSpecificOutput.additionalContext;
  };

  test('it is told the stage, the gates and the next step, in ten lines at most', () => {
    const checks = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`c${at}`, { run: 'true' }]));
    const repo = guarded(machine(), {
      stages: { test: checks },
      gates: { commit: { require: [{ stage: 'test' }] } },
    });
    repo.write({ 'a.js': '1' }).gstack('context', 'save');
    const told = start(repo);
    expect(told).toMatch(
      /stage test.*commit closed \(c0.*Next: \.gstack\/bin\/gstack run c0.*context restore/s,
    );
    expect(told.split('\n').length).toBeLessThanOrEqual(10);
  });

  test('a broken policy is reported, and does not stop it', () => {
    const told = start(guarded(machine(), GUIDED).write({ 'gstack.yml': 'version: 1\nstagse: {}\n' }));
    expect(told).toMatch(/^gstack cannot tell.*stagse.*\nFix: /);
  });
});

test('the strict profile keeps an agent from the source until the plan stage has passed', () => {
  const repo = project(machine(), GUIDED).write({ 'gstack.yml': null });
  expect(repo.gstack('init', '--yes', '--no-install', '--profile', 'strict').code).toBe(0);
  repo.commit();
  repo.git('push', '-q', '--no-verify', 'origin', 'HEAD:main');
  expect(edit(repo, 'src/a.js')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Fix: .* brief office-hours\n/),
  });
  expect(edit(repo, '.gstack/sprints/work/design.md')).toMatchObject(PASS);
  const { design } = plan(repo);
  expect(edit(repo, 'src/a.js')).toMatchObject(PASS);
  expect(edit(append(repo, design), 'src/a.js')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/stale/),
  });
});

test("an answer is refused with the brief's dots for a summary or another role's ticket, and keeps no secret", () => {
  const repo = project(machine(), GUIDED).write({ 'a.js': '1' });
  const { ticket } = repo.brief();
  expect(repo.submit({ ticket, summary: '..' }).stderr).toContain('must say what you looked at');
  const other = repo.gstack('brief', 'office-hours', '--json').json().ticket;
  expect(repo.submit({ ticket: other }).stderr).toContain('is not for the check "review"');
  const findings = [{ rule: 'leak', severity: 'high', file: 'a.js', message: `It holds ${TOKEN}` }];
  expect(repo.submit({ ticket, findings }).code).toBe(1);
  expect(repo.brief().text).toContain('It holds ********');
});
