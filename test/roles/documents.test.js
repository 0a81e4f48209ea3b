import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { project } from '../support/project.js';
import { append, briefOf, documentOf, PLANNED, plan, play, submitText } from './support.js';

const BOTH_PASSED = { design: 'passed', architecture: 'passed' };
const BOTH_MISSING = { design: 'missing', architecture: 'missing' };
const DESIGN = '.gstack/sprints/work/design.md';
const planned = (options) => project(machine(), PLANNED, {}, options);

describe('a plan role is bound to its documents', () => {
  test('editing code leaves it fresh, and editing the design makes it and its review stale', () => {
    const repo = planned().stage({ 'a.js': '1' });
    expect(repo.gate('commit').states).toEqual(BOTH_MISSING);
    expect(repo.tryCommit().output).toMatch(/^Fix: \S+ \S+ brief office-hours$/m);
    expect(plan(repo).design).toBe(DESIGN);
    expect(repo.stage({ 'a.js': '2' }).gate('commit').states).toEqual(BOTH_PASSED);

    const verdict = append(repo, DESIGN).stage().gate('commit');
    expect(verdict.states).toEqual({ design: 'stale', architecture: 'stale' });
    expect(verdict.check('architecture').reason).toContain('design.md');
    expect(repo.follow(repo.tryCommit()).code).toBe(0);
    expect(repo.gate('commit').states).toEqual({ design: 'passed', architecture: 'stale' });
    play(repo, 'plan-eng-review');
    expect([repo.tryCommit().code, repo.tryPush().code]).toEqual([0, 0]);
  });

  test('an input that arrives later, or is removed, makes it stale', () => {
    const repo = planned();
    plan(repo);
    play(repo, 'plan-ceo-review');
    expect(repo.stage({ 'a.js': '1' }).gate('commit').states.architecture).toBe('stale');
    play(repo, 'plan-eng-review');
    expect(repo.stage({ [DESIGN]: null }).gate('commit').states.architecture).toBe('stale');
  });

  test('it counts in CI, unless the record is gone or its signer is unknown', () => {
    const repo = planned();
    plan(repo);
    repo.commit({ 'a.js': '1' });
    repo.tryPush();
    const ci = repo.clone('ci', '--branch', 'work');
    expect(ci.gstack('ci', '--base', 'origin/main').code).toBe(0);
    ci.commit({ [ci.records().find((path) => path.includes('architecture'))]: null });
    expect(ci.gstack('ci', '--base', 'origin/main').code).toBe(1);
    play(ci, 'plan-eng-review');
    ci.commit();
    expect(ci.gstack('ci', '--base', 'origin/main')).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/architecture/),
    });
  });

  test('a merged sprint does not stand in for new work, even when that touches its folder', () => {
    const repo = planned();
    plan(repo);
    repo.commit({ 'a.js': '1' });
    repo.git('push', '-q', 'origin', 'HEAD:main');
    expect(repo.stage({ 'b.js': '1' }).gate('commit').states).toEqual(BOTH_MISSING);
    const brief = briefOf(repo, 'office-hours');
    expect([brief.writes, brief.files]).toEqual(['.gstack/sprints/work-2/design.md', []]);
    expect(repo.stage({ '.gstack/sprints/work/notes.md': 'x' }).gate('commit').states).toEqual(BOTH_MISSING);
  });

  test('a design that was merged first can be continued, by name', () => {
    const repo = planned();
    play(repo, 'office-hours');
    repo.commit();
    repo.git('push', '-q', '--no-verify', 'origin', 'HEAD:main');
    repo.git('switch', '-q', '-c', 'build');
    expect(briefOf(repo, 'plan-eng-review').text).toContain('brief architecture --sprint work');
    play(repo, 'plan-eng-review', {}, '--sprint', 'work');
    expect(repo.stage({ 'a.js': '1' }).gate('commit').states).toEqual(BOTH_PASSED);
  });

  test('on a trunk with no remote it outlasts a commit, but does not reach a new branch', () => {
    const repo = planned({ remote: false, branch: '' });
    plan(repo);
    expect(repo.tryCommit().code).toBe(0);
    repo.commit({ 'a.js': '1' });
    expect(repo.stage({ 'b.js': '1' }).gate('commit').states).toEqual(BOTH_PASSED);
    repo.git('switch', '-q', '-c', 'other');
    expect(repo.gate('commit').states).toEqual(BOTH_MISSING);
  });

  test('documents that were left out of the commit are asked for, and not written again', () => {
    const repo = planned();
    plan(repo);
    repo.git('reset', '-q');
    repo.write({ 'a.js': '1' }).git('add', 'a.js');
    repo.git('commit', '-q', '--no-verify', '-m', 'code');
    const refused = repo.tryPush();
    expect(refused.output).toContain('its documents are not in the commit');
    expect([repo.follow(refused).code, repo.tryPush().code]).toEqual([0, 0]);
  });

  test('a check with paths is not asked of a change outside them', () => {
    const stages = { think: { design: { role: 'office-hours', paths: ['src'] } } };
    const repo = project(machine(), { stages, gates: { commit: { require: ['design'] } } });
    expect(repo.stage({ 'README.md': 'x' }).gate('commit').open).toBe(true);
    expect(repo.stage({ 'src/a.js': 'x' }).gate('commit').open).toBe(false);
  });

  test('a person can approve it, until a document changes', () => {
    const stages = { think: { design: { role: 'office-hours', accept: ['person'] } } };
    const repo = project(machine(), { stages, gates: { commit: { require: ['design'] } } });
    expect(repo.inTerminal('approve', 'design')).toMatchObject({
      code: 2,
      output: expect.stringMatching(/no design to approve/),
    });
    play(repo, 'office-hours');
    expect(repo.stage({ 'a.js': '1' }).gate('commit').check('design').fix).toMatch(/approve design$/);
    expect(repo.inTerminal('approve', 'design').output).toContain(DESIGN);
    expect(repo.gate('commit').check('design')).toMatchObject({ state: 'passed', how: 'person' });
    expect(append(repo, DESIGN).stage().gate('commit').states.design).toBe('stale');
  });
});

describe('a sprint is found again', () => {
  test('after the branch is renamed, and in a worktree of it', () => {
    const repo = planned();
    play(repo, 'office-hours', { Problem: 'Carts vanish.' });
    repo.git('branch', '-m', 'feature/carts');
    expect(briefOf(repo, 'plan-eng-review').text).toContain('Carts vanish.');
    repo.commit();
    repo.git('worktree', 'add', '-q', '-b', 'second', '../second');
    expect(briefOf(repo.at('../second'), 'plan-eng-review').files).toEqual([DESIGN]);
  });

  test('from another worktree where it is not yet committed, when asked for', () => {
    const repo = planned();
    play(repo, 'office-hours');
    repo.git('worktree', 'add', '-q', '-b', 'second', '../second', 'main');
    const second = repo.at('../second');
    expect(briefOf(second, 'plan-eng-review')).toMatchObject({
      files: [],
      text: expect.stringMatching(/work \(from another worktree\)/),
    });
    play(second, 'plan-eng-review', {}, '--sprint', 'work');
    expect(second.stage({ 'a.js': '1' }).gate('commit').states).toEqual(BOTH_PASSED);
  });
});

describe('submit', () => {
  test('names each section that is absent or empty, writes nothing, and keeps the ticket', () => {
    const repo = planned();
    const { ticket } = briefOf(repo, 'office-hours');
    const document = documentOf('office-hours', { Appeal: 'TBD' }).replace('## Premises', 'Premises');
    const refused = repo.submit({ ticket, document }, 'office-hours');
    expect(refused.code).toBe(2);
    expect(refused.stderr).toContain('Its section "Appeal" is empty.\nIt has no section "Premises".');
    expect([repo.has(DESIGN), repo.records()]).toEqual([false, []]);
    expect(repo.submit({ ticket, document: documentOf('office-hours') }, 'office-hours').code).toBe(0);
  });

  test('the file that a brief names can be written at once, and a second brief names the same', () => {
    const repo = planned();
    expect([briefOf(repo, 'office-hours').writes, briefOf(repo, 'office-hours').writes]).toEqual([
      DESIGN,
      DESIGN,
    ]);
    expect(repo.sh(`echo draft > ${DESIGN}`).code).toBe(0);
  });

  test('takes the Markdown itself, as an editor on Windows saves it', () => {
    const repo = planned();
    repo.git('config', 'core.autocrlf', 'true');
    expect(
      submitText(repo, 'office-hours', `\ufeff${documentOf('office-hours').replaceAll('\n', '\r\n')}`).code,
    ).toBe(0);
    expect(repo.stage({ 'a.js': '1' }).gate('commit').states.design).toBe('passed');
  });

  test('refuses a review of a design that the role was not shown', () => {
    const repo = planned();
    play(repo, 'office-hours');
    const architecture = documentOf('plan-eng-review');
    expect(submitText(repo, 'plan-eng-review', architecture).stderr).toContain('No brief has shown');
    briefOf(repo, 'plan-eng-review');
    append(repo, DESIGN);
    expect(submitText(repo, 'plan-eng-review', architecture).stderr).toContain(
      'changed since the brief: design.md',
    );
    briefOf(repo, 'plan-eng-review');
    expect(submitText(repo, 'plan-eng-review', architecture).code).toBe(0);
  });

  test('a blocking finding fails the plan until a document changes or an answer dismisses it', () => {
    const repo = planned().stage({ 'a.js': '1' });
    plan(repo);
    const answer = (more) =>
      repo.submit({ ticket: briefOf(repo, 'plan-eng-review').ticket, ...more }, 'architecture');
    const finding = {
      rule: 'retry',
      severity: 'high',
      message: 'Charges twice.',
      file: DESIGN,
      quote: 'on Premises',
    };
    expect(answer({ findings: [finding] }).code).toBe(1);
    expect(repo.gate('commit').check('architecture')).toMatchObject({ state: 'failed' });
    expect(answer().code).toBe(1);
    const [, id] = /^(\w{8}) high/m.exec(briefOf(repo, 'plan-eng-review').text);
    expect(answer({ dismissed: [{ id, reason: 'The provider drops repeats.' }] }).code).toBe(0);
    expect(repo.gstack('gate', 'commit')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/dismissed: .*drops repeats/),
    });
  });

  test('refuses a sprint that would lie outside the folder, and a document that git ignores', () => {
    const repo = project(machine(), PLANNED, { '.gitignore': 'sprints/\n' });
    expect(repo.gstack('brief', 'office-hours', '--sprint', '../x')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/cannot name/),
    });
    const refused = submitText(repo, 'office-hours', documentOf('office-hours'));
    expect(refused.stderr).toContain('git ignores');
    repo.follow(refused);
    expect(repo.gstack('submit', 'office-hours', DESIGN).code).toBe(0);
  });
});

describe("a team's own role", () => {
  const legal =
    '---\nname: legal\ndescription: Reads terms.\nreads: [design]\nwrites: terms\nsections: [Risks]\n---\nRead.\n';
  const policy = {
    stages: { plan: { legal: { role: 'legal' } } },
    gates: { commit: { require: ['legal'] } },
  };

  test('reads and writes like a built-in one', () => {
    const repo = project(machine(), policy, { '.gstack/roles/legal.md': legal });
    play(repo, 'office-hours');
    expect(briefOf(repo, 'legal').files).toEqual([DESIGN]);
    expect(submitText(repo, 'legal', '# Risks\nNone: we store nothing.\n').code).toBe(0);
    expect(repo.stage({ 'a.js': '1' }).gate('commit').open).toBe(true);
  });

  test('when broken, closes a gate only if a check uses it', () => {
    const files = { '.gstack/roles/legal.md': legal.replace('reads', 'raeds') };
    const unused = project(machine(), { stages: {}, gates: {} }, files);
    expect(unused.gate('commit').open).toBe(true);
    expect(unused.gstack('brief', 'legal').stderr).toContain('.gstack/roles/legal.md:4:1');
    expect(
      unused.write({ 'gstack.yml': JSON.stringify({ version: 1, ...policy }) }).gstack('gate', 'commit').code,
    ).toBe(2);
  });
});
