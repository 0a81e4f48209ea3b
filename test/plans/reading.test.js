import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PlanGraph } from '../../packages/sprint/src/plans/graph.ts';
import { readPlan } from '../../packages/sprint/src/plans/load.ts';
import { fuzz } from '../support/fuzz.js';
import { machine } from '../support/machine.js';
import { plan, planned, planPath, summary } from './support.js';

const ROADMAP = '.planning/ROADMAP.md';
const waves = (repo) => repo.gstack('plan', 'waves', '--json').json().waves;

describe('plan check', () => {
  test('reports every problem at once, with file and line', () => {
    const repo = planned(
      {
        [ROADMAP]:
          '### Phase 1: One\n**Requirements**: [A-01, A-02]\n### Phase 2: Later\n**Depends on**: Phase 7\n**Requirements**: B-01\n',
      },
      {
        [planPath('01-01')]:
          '---\nphase: 01\nplan: 07\nwave: soon\nrequirements: [A-01]\ndepends_on:\n  - 01-02\n  - 01-09\nfiles_modified: [src/../../x, /etc/x]\nmust_haves:\n  truths: [It looks right]\n---\n',
      },
      plan('01-02', { depends_on: ['1-1'], files_modified: 'a.js' }),
      { [planPath('01-03')]: 'No frontmatter.', [planPath('01-04')]: '---\ndepends_on: [01-01\n---\n' },
    );
    const { code, stdout } = repo.gstack('plan', 'check');
    expect(code).toBe(1);
    for (const line of [
      /ROADMAP\.md:2: error: No plan covers the requirement A-02/,
      /ROADMAP\.md:4: error: Phase 2 depends on phase 7/,
      /01-01-PLAN\.md:3: error: plan is 07, but the file is named 01-01/,
      /01-01-PLAN\.md:4: error: wave must be a whole number/,
      /01-01-PLAN\.md:6: error: .*cycle: 01-01 -> 01-02 -> 01-01/,
      /01-01-PLAN\.md:8: error: depends_on names "01-09"/,
      /01-01-PLAN\.md:9: error: files_modified\[0\] is outside[\s\S]*files_modified\[1\] is outside/,
      /01-01-PLAN\.md:11: warning: No command checks the truth/,
      /01-02-PLAN\.md:5: error: files_modified must be a list/,
      /01-03-PLAN\.md:1: error: It has no frontmatter/,
      /01-04-PLAN\.md:2: error: /,
    ]) {
      expect(stdout).toMatch(line);
    }
    expect(stdout).not.toContain('B-01');
    expect(repo.gstack('plan', 'waves').code).toBe(1);
  });

  test('takes a project as other tools leave it: no policy, decimal phases, archived milestones, unquoted prose', () => {
    const repo = machine().repo({
      [ROADMAP]:
        '- [x] **Phase 9: Old** - shipped\n\n### Phase 10: Next\n- **Depends on**: Phase 9 (v1.0 complete)\n### Phase 10.1: Urgent (INSERTED)\n**Depends on:** Phase 10\n',
      '.planning/milestones/v1.0-phases/08-older/08-01-PLAN.md': '',
      ...plan('10-01', { phase: '10-next', depends_on: ['08-01', '09-02'], autonomous: true }),
      ...summary('10-01', 'Built it.', 'added: [@scope/name, other]'),
      [planPath('10.1-01')]:
        '---\nphase: 10.1\nplan: 1\nfiles_modified: [app/[id]/page.tsx]\nmust_haves:\n  truths:\n    - "Save" appears below the chart\n    - It lists: name and date\n---\n',
    });
    expect(repo.gstack('plan', 'check', '--json').json()).toMatchObject({ passed: true, plans: 2 });
    expect(repo.gstack('plan', 'waves', '--json').json()).toMatchObject({
      waves: [['10-01'], ['10.1-01']],
      finished: ['10-01'],
      ready: ['10.1-01'],
    });
  });

  const CLEAN =
    '---\nphase: 05\nplan: 02\ndepends_on: [05-01]\nfiles_modified: [a.js]\nmust_haves:\n  truths:\n    - truth: It works\n      run: true\n  artifacts: [{ path: a.js }]\n---\nBody\n';
  const contractOf = (text) => JSON.parse(JSON.stringify(readPlan(planPath('05-02'), text)));

  test.each([
    ['quoted numbers', CLEAN.replace('05\n', '"05"\n').replace('02\n', "'2'\n")],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['a blank first line', `\n${CLEAN}`],
    ['one dependency with no brackets', CLEAN.replace('[05-01]', '05-01')],
    ['a Windows path', CLEAN.replace('[a.js]', "['.\\a.js']")],
    ['artifacts at the top level', CLEAN.replace('  artifacts', 'artifacts')],
    ['the sentence as the key', CLEAN.replace('truth: It works', 'It works:')],
  ])('reads the same with %s', (_name, text) => {
    expect(contractOf(text)).toEqual({ ...contractOf(CLEAN), problems: [] });
  });

  test('no damage to the frontmatter crashes it, or lets a path out of the repository', () => {
    const splice = fc.tuple(
      fc.nat(CLEAN.length),
      fc.nat(4),
      fc.constantFrom(...'[]{}:-"\'\n\t&*!|#', '../', '/', '', ' '),
    );
    const property = fc.property(fc.noBias(fc.array(splice, { maxLength: 4 })), (splices) => {
      const text = splices.reduce(
        (result, [at, cut, put]) => result.slice(0, at) + put + result.slice(at + cut),
        CLEAN,
      );
      expect(contractOf(text).plan.files.filter((path) => /^(\.\.)?\//.test(path))).toEqual([]);
    });
    fc.assert(property, fuzz(500));
  });
});

describe('plan waves', () => {
  test('runs lanes side by side, and never two plans that share a file', () => {
    const repo = planned(
      {
        [ROADMAP]:
          '## Phase 1: A\nLane: api\n## Phase 2: B\nLane: web\n## Phase 3: C\nLane: api\n## Phase 4: D\nDepends on: Phases 1-3\n',
      },
      plan('01-01', { files_modified: ['src/api/'] }),
      plan('01-02', { files_modified: ['src/API/users.js'] }),
      plan('02-01', { files_modified: ['web/*.css'], title: 'A "title" <b>' }),
      plan('02-02', { files_modified: ['web/a.css'] }),
      plan('02-03', { depends_on: ['01'] }),
      plan('03-01'),
      plan('04-01'),
    );
    expect(waves(repo)).toEqual([['01-01', '02-01'], ['01-02', '02-02', '02-03'], ['03-01'], ['04-01']]);
    expect(repo.gstack('plan', 'waves').stdout).toMatch(
      /wave 1 ┬─ ● 01-01 {2}Plan 01-01 {2}lane api\n +└─ ● 02-01/,
    );
    expect(repo.gstack('plan', 'waves', '--mermaid').stdout).toMatch(
      /^flowchart LR[\s\S]*A #34;title#34; #60;b#62;[\s\S]*p2_1 --> p2_3/,
    );
  });

  test('any plans come once each, after their dependencies, apart from those that share a file', () => {
    const shape = fc.record({
      files: fc.subarray(['a', 'b', 'c', 'd/x', 'd/y']),
      after: fc.array(fc.nat(11), { maxLength: 2 }),
    });
    const property = fc.property(fc.array(shape, { maxLength: 12 }), (shapes) => {
      const plans = shapes.map(({ files, after }, at) => ({
        id: `1-${at}`,
        key: `1-${at}`,
        phase: '1',
        files,
        dependsOn: after.filter((other) => other > at && other < shapes.length).map((other) => `1-${other}`),
      }));
      const result = new PlanGraph({ plans, phases: [], archived: new Set() }).waves();
      const waveOf = (id) => result.findIndex((wave) => wave.some((each) => each.id === id));
      expect(result.flat()).toHaveLength(plans.length);
      for (const each of plans)
        for (const id of each.dependsOn) expect(waveOf(id)).toBeLessThan(waveOf(each.id));
      for (const used of result.map((wave) => wave.flatMap(({ files }) => files)))
        expect(new Set(used).size).toBe(used.length);
    });
    fc.assert(property, fuzz());
  });
});

describe('plan brief and next', () => {
  test('the brief holds the plan, its decisions and the summaries that concern it, in 24 KB', () => {
    const filler = `\n## Notes\n${'Many words. '.repeat(20_000)}`;
    const repo = planned(
      ...['01-01', '01-02', '01-03'].map((id) => plan(id)),
      summary('01-01', `Needed.${filler}`, 'provides: [parse(text)]'),
      summary('01-02', 'Unrelated.', 'affects: [20-other]'),
      summary('01-03', 'A warning.', 'affects: [02-work]'),
      {
        [planPath('02-01')]:
          plan('02-01', { depends_on: ['01-01'], own_key: 'kept' })[planPath('02-01')] + filler,
      },
      { '.planning/phases/02-work/02-CONTEXT.md': `# Decisions\nWhole cents.${filler}` },
    );
    const { text } = repo.gstack('plan', 'brief', '2-1', '--json').json();
    for (const part of [
      'own_key: kept',
      'The steps of 02-01',
      'Whole cents.',
      'parse(text)',
      'A warning.',
      'Left out for size',
    ])
      expect(text).toContain(part);
    expect(text).not.toContain('Unrelated');
    expect(Buffer.byteLength(text)).toBeLessThan(24 * 1024);
  });

  test('next leads from nothing to the first plan', () => {
    const repo = planned();
    const nextAfter = (files) => repo.write(files).gstack('next', '--json').json().next;
    expect(nextAfter({})).toBe('/roadmap');
    expect(nextAfter({ [ROADMAP]: '### Phase 1: One\n' })).toBe('/discuss-phase 1');
    expect(nextAfter({ '.planning/phases/01-work/01-CONTEXT.md': 'Decided.' })).toBe('/plan-phase 1');
    expect(nextAfter(plan('01-01', { wave: 'x' }))).toMatch(/plan check$/);
    expect(nextAfter(plan('01-01'))).toMatch(/plan start 01-01$/);
  });
});
