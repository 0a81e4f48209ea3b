import { describe, expect, test } from 'vitest';
import { lines } from '../support/project.js';
import { BUG, CHANGE, CLEAN, recordsOf, reviewed, run, scriptedModel } from './support.js';

const prints = (answer) => ({ command: `cat >> "$RUNS/briefs"; echo '${JSON.stringify(answer)}'` });
const SETTINGS = '../home/.config/gstack/config.yml';

/** Each file fills a part. */
const large = (names) => Object.fromEntries(names.map((name) => [name, lines(1200, { 1: `in ${name}` })]));

describe('naming a reviewer', () => {
  test('with none, it says how; and what it says works', async () => {
    const repo = reviewed().stage(CHANGE);
    const refusal = repo.follow(repo.tryCommit());
    expect([refusal.code, refusal.stdout]).toEqual([
      2,
      expect.stringMatching(/Add "reviewer: \w+" to \S+config.yml/),
    ]);
    repo.write({ [SETTINGS]: { reviewer: 'mine', reviewers: { mine: prints(CLEAN) } } });
    const stopped = repo.tryCommit();
    expect([stopped.code, repo.runsOf('briefs')]).toEqual([1, 0]);
    expect(repo.follow(stopped).stdout).toContain('Reviewed by mine.');
    expect(repo.tryCommit().code).toBe(0);
  });

  test("where the author's own review counts, it offers the brief", async () => {
    const repo = reviewed({ accept: undefined }).stage(CHANGE);
    expect(await run(repo)).toMatchObject({ code: 2, fix: expect.stringMatching(/brief review$/) });
    expect(repo.gstack('run', 'gate:commit').code).toBe(1);
  });

  test('a name that leads nowhere is an error with its place', () => {
    const repo = reviewed();
    repo.write({
      'gstack.yml': repo.read('gstack.yml').replace('role: review', 'role: review\n      reviewer: claud'),
    });
    expect(repo.gstack('run', 'review').stderr).toMatch(/gstack.yml:\d+:\d+: .*Did you mean "claude"/);
  });

  test('any role that returns findings can be run, also one that the policy does not use', () => {
    const repo = reviewed().write({
      ...CHANGE,
      [SETTINGS]: { reviewer: 'mine', reviewers: { mine: prints(CLEAN) } },
    });
    expect(repo.gstack('run', 'cso').code).toBe(0);
    expect(repo.read('../runs/briefs')).toContain('# Brief: cso');
  });

  test('a command that fails is no pass, whatever it printed', async () => {
    const repo = reviewed({ reviewer: 'own' }, { own: { command: `${prints(CLEAN).command}; exit 3` } });
    expect(await run(repo.stage(CHANGE))).toMatchObject({
      code: 2,
      reason: expect.stringContaining('exit code 3'),
    });
  });
});

describe('findings', () => {
  test('stay open without asking again, until the line changes or the author dismisses them', async () => {
    const model = await scriptedModel(() => ({ answer: { ...CLEAN, findings: [BUG] } }));
    const repo = reviewed({ reviewer: 'api' }, { api: model.as('openai') }).stage(CHANGE);
    expect(await run(repo)).toMatchObject({ code: 1, findings: [{ file: 'a.js', line: 2 }] });
    model.script = () => ({ answer: CLEAN });
    expect([(await run(repo)).code, model.requests.length]).toEqual([1, 1]);

    const { ticket, text } = repo.brief();
    const [id] = /^[0-9a-f]{8}(?= high)/m.exec(text);
    repo.submit({ ticket, dismissed: [{ id, reason: 'The first is a header.' }] });
    expect(await run(repo)).toMatchObject({ code: 0, how: 'independent', dismissed: [{ id }] });
    expect(model.requests).toHaveLength(1);
  });

  test('after a one-line fix in 50 files, the next brief is at most a tenth of the first', async () => {
    const repo = reviewed({ reviewer: 'own' }, { own: prints(CLEAN) });
    repo.stage(
      Object.fromEntries(Array.from({ length: 50 }, (_, at) => [`f${at}.js`, lines(100, { 1: `f${at}` })])),
    );
    expect((await run(repo)).code).toBe(0);
    const first = repo.runsOf('briefs');
    expect((await run(repo.stage({ 'f7.js': lines(100, { 1: 'f7', 50: 'fixed' }) }))).code).toBe(0);
    expect(repo.runsOf('briefs') - first).toBeLessThanOrEqual(first / 10);
    expect(repo.tryCommit().code).toBe(0);
  });
});

describe('a large change', () => {
  test('goes out in parts side by side, a test with its source; a rerun pays only for what failed', async () => {
    let release;
    const together = new Promise((resolve) => {
      release = resolve;
    });
    const model = await scriptedModel(async (body, number) => {
      if (number === 3) release();
      await together;
      return body.includes('in src/b.js') ? { text: 'I would rather not.' } : { answer: CLEAN };
    });
    const repo = reviewed({ reviewer: 'api' }, { api: model.as('openai') });
    repo.stage({
      ...large(['src/a.js', 'src/b.js', 'src/c.js']),
      'test/a.test.js': 'tests a\n',
      'yarn.lock': 'locked\n',
    });
    expect(await run(repo)).toMatchObject({
      code: 2,
      reason: expect.stringMatching(/1 of 3 parts not reviewed: src\/b.js$/),
    });
    expect(model.requests.find((body) => body.includes('tests a'))).toContain('in src/a.js');

    model.script = () => ({ answer: CLEAN });
    expect([(await run(repo)).code, model.requests.length]).toEqual([0, 4]);
    const steps = recordsOf(repo).flatMap((record) => record.steps);
    expect(steps).toHaveLength(5);
    expect(steps.filter(({ summarised }) => summarised)).toMatchObject([{ path: 'yarn.lock' }]);
  });

  test('stops at its budget, and names what is left', async () => {
    const model = await scriptedModel();
    const api = model.as('openai', { price: { input: 1000, output: 0 } });
    const repo = reviewed({ reviewer: 'api', budget: { usd: 2 } }, { api }).stage(
      large(['a.js', 'b.js', 'c.js', 'd.js']),
    );
    expect(await run(repo)).toMatchObject({
      code: 2,
      metrics: { costUsd: 2 },
      reason: expect.stringMatching(/budget.*c.js, d.js$/),
    });
    expect([(await run(repo)).code, model.requests.length]).toEqual([0, 4]);
  });
});

describe('two reviewers', () => {
  const own = { ...BUG, rule: 'no-start', quote: 'start()', severity: 'low' };

  test('must both answer, are merged, and the one that did answer is not paid twice', async () => {
    const one = await scriptedModel(() => ({
      answer: { ...CLEAN, findings: [{ ...BUG, rule: 'loop', severity: 'low' }, own] },
    }));
    const two = await scriptedModel(() => ({ status: 401 }));
    const repo = reviewed(
      { reviewer: ['one', 'two'] },
      { one: one.as('anthropic'), two: two.as('openai') },
    ).stage(CHANGE);
    expect((await run(repo)).code).toBe(2);

    two.script = () => ({ answer: { ...CLEAN, findings: [BUG] } });
    const { code, stdout } = await repo.gstackAsync('run', 'review');
    expect([code, one.requests.length]).toEqual([1, 1]);
    expect(stdout).toContain('high a.js:2 Skips the first. [off-by-one] (two and one)');
    expect(stdout).toContain('agree on 1 of 2 findings');
  });

  test('must come from different vendors', async () => {
    const { code, output } = await run(reviewed({ reviewer: ['claude', 'anthropic'] }).stage(CHANGE));
    expect([code, output]).toEqual([2, expect.stringContaining('different vendors')]);
  });

  test('a second opinion is shown and recorded, never blocks, and must have been named', async () => {
    const reviewers = { first: prints(CLEAN), other: prints({ ...CLEAN, findings: [BUG] }) };
    const repo = reviewed({ reviewer: 'first' }, reviewers).stage(CHANGE);
    expect(await run(repo, '--second-opinion', 'other')).toMatchObject({
      code: 0,
      reported: [{ foundBy: ['other'] }],
    });
    expect(recordsOf(repo)[0].details.secondOpinion).toMatchObject([{ rule: BUG.rule }]);
    expect(await run(repo, '--second-opinion', 'gemini')).toMatchObject({
      code: 2,
      reason: expect.stringContaining('Neither'),
    });
  });
});
