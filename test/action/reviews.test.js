import { describe, expect, test } from 'vitest';
import { BUG, CHANGE, CLEAN, scriptedModel } from '../reviewers/support.js';
import { refusal } from '../support/github.js';
import { lines, policyText } from '../support/project.js';
import { hub } from './support/hub.js';
import { step, workflow } from './support/runner.js';

const KEY = { env: { MODEL_KEY: 'made-up-key' } };
const findsBug = (request) => ({
  answer: request.includes('at = 1') ? { ...CLEAN, findings: [BUG] } : CLEAN,
});

function reviewedBy(model, unit = 'true') {
  return {
    reviewers: { scripted: model.as('anthropic', { keyEnv: 'MODEL_KEY' }) },
    stages: { all: { review: { role: 'review', reviewer: 'scripted' }, unit: { run: unit } } },
    gates: { merge: { require: ['review', 'unit'] } },
  };
}

test('a rerun that fails outranks a record and an approval; with no key, the record counts', async () => {
  const model = await scriptedModel(findsBug);
  const site = await hub(reviewedBy(model));
  site.dev.stage(CHANGE).review().commit();
  const event = site.open();
  const keyless = await workflow(site, event);
  expect([keyless.code, keyless.check('review').reason]).toEqual([
    0,
    expect.stringContaining('attested, not rerun'),
  ]);
  expect(keyless.verdict.notes).toContain('review was not rerun, because MODEL_KEY is not set.');

  site.review('maintainer');
  const rerun = await workflow(site, event, KEY);
  expect(rerun).toMatchObject({
    code: 1,
    annotations: [{ name: 'error', title: 'review: off-by-one', file: 'a.js', line: '2' }],
  });
});

test('a reviewer that cannot decide is made up for by an approval, and not by a record', async () => {
  const site = await hub(reviewedBy(await scriptedModel(() => ({ status: 401 }))));
  site.dev.stage(CHANGE).review().commit();
  const event = site.open();
  expect(await workflow(site, event, KEY)).toMatchObject({ code: 2, states: { review: 'error' } });
  site.review('maintainer');
  expect(await workflow(site, event, KEY)).toMatchObject({
    code: 0,
    summary: expect.stringContaining('could not decide'),
  });
});

test('a reviewer still decides while GitHub cannot be asked', async () => {
  const site = await hub(reviewedBy(await scriptedModel()));
  site.github.route('GET /pulls/1/reviews', () => refusal(500, 'Oops', { 'retry-after': '0' }));
  site.dev.commit(CHANGE);
  expect((await step(site, site.open(), KEY)).check('review')).toMatchObject({ state: 'passed' });
});

test("a reviewer does not get the job's token", async () => {
  const command = `env > "$SEEN"; echo '${JSON.stringify(CLEAN)}'`;
  const site = await hub(reviewedBy({ as: () => ({ command }) }));
  site.dev.commit(CHANGE);
  const result = await step(site, site.open(), {
    token: 'write-token',
    env: { SEEN: site.sandbox.path('seen') },
  });
  expect([result.code, site.github.comments.length], result.output).toEqual([0, 1]);
  expect(site.sandbox.read('seen')).not.toMatch(/write-token|GITHUB_OUTPUT/);
});

test("a model's words stay text", async () => {
  const message = 'Bad.\n::add-mask::x ##[error]y <script>z</script> @octocat';
  const site = await hub(
    reviewedBy(await scriptedModel(() => ({ answer: { ...CLEAN, findings: [{ ...BUG, message }] } }))),
  );
  site.dev.commit(CHANGE);
  const result = await workflow(site, site.open(), KEY);
  expect(result.annotations.map(({ name }) => name)).toEqual(['error']);
  expect(result.output).not.toContain('##[');
  for (const text of [result.summary, site.github.comments[0].body])
    expect(text).not.toMatch(/<script|@octocat/);
});

test("a change's own policy starts no reviewer", async () => {
  const model = await scriptedModel();
  for (const basePolicy of [null, 'broken: true\n']) {
    const site = await hub({ stages: {}, gates: {} });
    site.advance({ 'gstack.yml': basePolicy });
    site.dev.git('pull', '-q', 'origin', 'main');
    site.dev.commit({ 'gstack.yml': policyText(reviewedBy(model)) });
    site.dev.commit(CHANGE);
    expect((await workflow(site, site.open(), KEY)).states.review).toBe('missing');
  }
  expect(model.requests).toEqual([]);
});

test("in one step, the key is hidden from the change's code, and the summary asks for a second job", async () => {
  const site = await hub(reviewedBy(await scriptedModel(), 'test -z "$MODEL_KEY"'));
  site.dev.commit(CHANGE);
  const result = await step(site, site.open(), KEY);
  expect(result).toMatchObject({ code: 0, summary: expect.stringContaining('a job of its own') });
  expect(result.check('review').how).toBe('independent');
});

describe('in a matrix', () => {
  /** `meddle` gets the results' folder and the jobs' ends, as the change's code or a cancellation would leave them. */
  async function matrix(change, meddle) {
    const model = await scriptedModel(findsBug);
    const site = await hub(reviewedBy(model));
    site.dev.commit({ ...change, 'one/long.txt': lines(1500), 'two/long.txt': lines(1501) });
    const [event, results] = [site.open(), site.folder('results')];
    const { outputs } = await step(site, event, { mode: 'plan', shards: '2', ...KEY });
    expect(outputs).toEqual({ checks: '["unit"]', reviews: '["review.1of2","review.2of2"]' });
    const needs = {
      plan: { result: 'success', outputs },
      run: { result: 'success' },
      review: { result: 'success' },
    };
    for (const piece of ['unit', ...JSON.parse(outputs.reviews)]) {
      const { code } = await step(site, event, { mode: 'run', piece, results: results.dir, ...KEY });
      if (code !== 0) needs.review.result = 'failure';
    }
    const asked = model.requests.length;
    meddle?.(results, needs);
    const verified = await step(site, event, { mode: 'verify', results: results.dir, needs, ...KEY });
    return { ...verified, askedAgain: model.requests.length > asked };
  }

  test('the parts of a review pass together, and are not paid for twice', async () => {
    expect(await matrix({})).toMatchObject({ code: 0, askedAgain: false });
  });

  test("one part's finding closes the gate", async () => {
    expect(await matrix(CHANGE)).toMatchObject({
      code: 1,
      askedAgain: false,
      annotations: [{ file: 'a.js' }],
    });
  });

  test('a part that was cancelled closes the gate', async () => {
    const result = await matrix({}, (results, needs) => {
      results.write({ 'review.2.json': null });
      needs.review.result = 'cancelled';
    });
    expect([result.code, result.check('review').reason]).toEqual([
      1,
      'part 2 of 2: no job handed in a result',
    ]);
  });

  test('a file that claims a pass for a part that failed opens nothing', async () => {
    const result = await matrix(CHANGE, (results) => {
      for (const name of ['review.1.json', 'review.2.json'])
        results.write({ [name]: { ...JSON.parse(results.read(name)), state: 'passed', findings: [] } });
    });
    expect(result).toMatchObject({ code: 1, states: { review: 'failed' } });
  });
});
