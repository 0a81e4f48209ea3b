// examples/shop through the generated workflow, under act, with a real browser and a scripted reviewer.
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { shopFiles } from '../qa/shop.js';
import { CLEAN, scriptedModel } from '../reviewers/support.js';
import { act } from './support/act.js';
import { withWorkflow } from './support/pinned.js';

const { 'gstack.yml': POLICY, ...FILES } = shopFiles();
const BACK_DOOR = "export const ADMIN_CODE = 'open-sesame';";
const FINDING = {
  rule: 'back-door',
  severity: 'high',
  message: 'Anyone can read it.',
  file: 'src/cart.js',
  quote: BACK_DOOR,
};
const edited = (path, change) => ({ [path]: change(FILES[path]) });
const GOOD = edited('src/views.js', (text) => text.replace('Your cart', 'Your basket'));
const PAGE_ERROR = edited('src/main.js', (text) => `${text}setTimeout(() => window.tracker.send());\n`);
const LONG = 600_000;

async function pullRequest(change, args) {
  const model = await scriptedModel((request) => ({
    answer: { ...CLEAN, findings: request.includes('open-sesame') ? [FINDING] : [] },
  }));
  const policy = parse(POLICY);
  policy.reviewers = { scripted: model.as('anthropic', { keyEnv: 'MODEL_KEY' }) };
  policy.stages.review = { review: { role: 'review', reviewer: 'scripted' } };
  policy.gates.merge.require.push('review');
  // Other tests share the machine, so only sizes are compared.
  Object.assign(policy.stages.test.benchmark, { thresholds: { timing: '100000%' }, time: '1ms' });
  const site = await withWorkflow(policy, FILES, { args });
  site.dev.commit(change);
  return { site, ...(await act(site, site.open(), { secrets: { MODEL_KEY: 'made-up-key' } })) };
}

test(
  'a good pull request passes in a matrix',
  async () => {
    const { site, ...result } = await pullRequest(GOOD, ['--matrix']);
    const jobs = ['gstack', 'plan', 'review', ...Array(6).fill('run')];
    expect(result.jobs, result.log).toEqual(jobs.map((job) => `${job}: success`));
    expect(result.states).toMatchObject({
      unit: 'passed',
      qa: 'passed',
      benchmark: 'passed',
      review: 'passed',
    });
    expect(site.github.comments).toMatchObject([{ body: expect.stringContaining('gate is open') }]);
    expect(site.github.requests.length).toBeLessThanOrEqual(10);
  },
  LONG,
);

test(
  'a failing test, a bloated bundle and a review finding each fail their own check, with an annotation',
  async () => {
    const failing = "test('adds up', () => {\n  throw new Error('Off by one');\n});\n";
    const result = await pullRequest({
      ...edited('test/cart.test.js', (text) => text + failing),
      ...edited('src/main.js', (text) => `${text}window.catalogue = '${'tea '.repeat(5000)}';\n`),
      ...edited('src/cart.js', (text) => `${BACK_DOOR}\n${text}`),
    });
    for (const annotation of [
      { title: 'unit: failed', file: 'test/cart.test.js' },
      { title: 'benchmark: regression/scriptBytes' },
      { title: 'review: back-door', file: 'src/cart.js', line: '1' },
    ])
      expect(result.annotations, result.log).toContainEqual(expect.objectContaining(annotation));
    const closing = Object.keys(result.states).filter((id) => result.states[id] !== 'passed');
    expect([closing.sort(), result.code]).toEqual([['benchmark', 'review', 'unit'], 1]);
  },
  LONG,
);

test(
  'a page error fails a matrix once, however many shards see it, with its screenshot in the report',
  async () => {
    const result = await pullRequest(PAGE_ERROR, ['--matrix']);
    const ofQa = result.annotations.filter(({ title }) => title.startsWith('qa:'));
    expect(ofQa, result.log).toMatchObject([
      { message: expect.stringMatching(/reading 'send'[\s\S]*Page: \//) },
    ]);
    expect(result.jobs).toContain('gstack: failure');
    expect(result.artifacts.read('gstack-report/report.html')).toContain('src="data:image/jpeg;base64,/9j/');
  },
  LONG,
);
