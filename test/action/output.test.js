import { describe, expect, test } from 'vitest';
import { refusal } from '../support/github.js';
import { hub } from './support/hub.js';
import { BROKEN, FILES, GUIDED, LARGE } from './support/policies.js';
import { step, workflow } from './support/runner.js';

test('a failing test is annotated on its line, and is in every report', async () => {
  const site = await hub(GUIDED, FILES);
  site.dev.commit(BROKEN);
  const result = await workflow(site, site.open());
  expect(result.annotations).toMatchObject([
    { name: 'error', title: 'unit: failed', file: 'test.js', line: '2' },
  ]);
  expect(result.annotations[0].message).toContain('-1 == 3');
  expect(result.outputs).toMatchObject({
    open: 'false',
    blocking: '["unit"]',
    html: expect.stringMatching(/report\.html$/),
  });
  for (const text of [
    result.summary,
    site.github.comments[0].body,
    result.report('junit.xml'),
    result.report('report.html'),
  ])
    expect(text).toContain('AssertionError');
});

describe('the comment', () => {
  test("is updated in place, behind many others, and never in someone else's", async () => {
    const site = await hub(GUIDED, FILES);
    const { comments } = site.github;
    for (let id = 1; id <= 150; id++)
      comments.push({
        id,
        issue: 1,
        user: { login: 'visitor', type: 'User' },
        body: id === 1 ? '<!-- gstack verdict -->' : 'Hi',
      });
    site.dev.commit(BROKEN);
    await workflow(site, site.open());
    expect(comments.at(-1).body).toContain('gate is closed');
    site.dev.commit({ 'sum.js': FILES['sum.js'], 'a.txt': 'a' });
    await workflow(site, site.open());
    expect([comments.length, comments[0].body]).toEqual([151, '<!-- gstack verdict -->']);
    expect(comments.at(-1).body).toContain('gate is open');
  });

  test('never changes the verdict: not with a read-only token, not when GitHub fails', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.commit({ 'a.txt': 'a' });
    const event = site.open();
    const readOnly = await step(site, event);
    site.github.fail('POST /issues/1/comments', refusal(502, 'Bad gateway'));
    const failed = await step(site, event, { token: 'write-token' });
    await step(site, event, { token: 'write-token', comment: 'false' });
    expect([readOnly.code, failed.code, site.github.comments]).toEqual([0, 0, []]);
    expect(readOnly.summary).toBe(failed.summary);
  });
});

describe('approvals', () => {
  test('are found on a late page, through rate limits and server errors', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.commit(LARGE);
    const event = site.open();
    for (let count = 0; count < 120; count++) site.review('visitor', 'COMMENTED');
    site.review('maintainer');
    site.github
      .fail(
        'GET /pulls/1/reviews',
        refusal(429, 'Too many requests', { 'retry-after': '1' }),
        refusal(503, 'Unavailable'),
      )
      .fail(
        'GET /collaborators/maintainer/permission',
        refusal(403, 'Secondary rate limit', { 'retry-after': '0' }),
      );
    expect((await step(site, event)).code).toBe(0);
  });

  test('that cannot be read leave undecided only what hangs on them', async () => {
    const site = await hub(GUIDED, FILES);
    site.github.route('GET /pulls/1/reviews', () => refusal(500, 'Oops', { 'retry-after': '0' }));
    site.dev.commit({ 'a.txt': 'a' });
    expect((await step(site, site.open())).code).toBe(0);
    site.dev.commit(LARGE);
    expect(await step(site, site.open())).toMatchObject({ code: 2, states: { review: 'error' } });
  });
});

const HOSTILE =
  '::error::forged ##[add-mask]x <img src=x onerror=alert(1)> @octocat #12 [click](https://evil.test) `a` | b';

test('file names and test output stay text in the log, the summary, the comment and the report', async () => {
  const site = await hub({
    ...GUIDED,
    stages: { ...GUIDED.stages, test: { unit: { run: 'cat loud.txt; exit 1' } } },
  });
  const name = `${HOSTILE.replace('//', '')}\n::warning::forged.js`;
  site.dev.commit({
    ...LARGE,
    [name]: 'debugger;\n',
    'loud.txt': `${HOSTILE}\n  ${HOSTILE}\r${HOSTILE}\n</pre></details>\n\n@octocat\n`,
  });
  const result = await workflow(site, site.open());
  expect(result.run.annotations).toEqual([]);
  expect(result.annotations.map(({ title }) => title.split(':')[0]).sort()).toEqual([
    'review',
    'scan',
    'unit',
  ]);
  expect(result.output).not.toContain('##[');
  for (const text of [result.summary, site.github.comments[0].body]) {
    expect(text).toContain('octocat');
    expect(text).not.toMatch(/<img|@octocat|(?<!&)#12\b|(?<!\\)\]\(|https:\/\/evil/);
    expect(text.match(/<\/pre>/g)).toHaveLength(1);
  }
  expect(result.report('report.html')).not.toContain('<img src=x');
});

test("the change's code sees no token, and none of the files that steer later steps", async () => {
  const site = await hub({
    stages: { test: { unit: { run: 'env; exit 1' } } },
    gates: { merge: { require: ['unit'] } },
  });
  site.dev.commit(LARGE);
  const { stderr, outputs } = await step(site, site.open(), {
    env: { GITHUB_TOKEN: 'read-token', GITHUB_ENV: '/dev/null' },
  });
  expect(stderr).toContain('GITHUB_SHA=');
  expect(stderr).not.toMatch(/read-token|GITHUB_(ENV|OUTPUT|STEP_SUMMARY)=/);
  expect(outputs.open).toBe('false');
});

test("5,000 findings stay within GitHub's limits, and hide no other failure", async () => {
  const site = await hub(GUIDED, FILES);
  const folder = `${'é<>'.repeat(30)}`;
  const files = Array.from({ length: 500 }, (_, at) => [`${folder}/${at}.js`, 'debugger;\n'.repeat(10)]);
  site.dev.commit({ ...BROKEN, ...Object.fromEntries(files) });
  const result = await workflow(site, site.open());
  expect(result.check('scan').findings).toHaveLength(5000);
  expect(result.annotations.filter(({ name }) => name === 'error')).toHaveLength(10);
  expect(result.annotations.map(({ title }) => title)).toContain('unit: failed');
  expect(Buffer.byteLength(result.summary)).toBeLessThan(2 ** 20);
  expect(site.github.comments[0].body).toMatch(/And \d+ more[\s\S]*AssertionError/);

  const [{ results, tool }] = JSON.parse(result.report('gstack.sarif')).runs;
  expect(new Set(results.map((each) => each.partialFingerprints['gstack/v1'])).size).toBe(5000);
  expect(tool.driver.rules).toEqual([{ id: results[0].ruleId }]);
  expect(decodeURI(results[0].locations[0].physicalLocation.artifactLocation.uri)).toContain(folder);
});

test.each([
  [{ mode: 'verfy' }, 'Did you mean "verify"?'],
  [{ mode: 'verify' }, 'toJSON(needs)'],
  [{ mode: 'plan', shards: '0' }, 'from 1 to 256'],
  [{ mode: 'run', piece: 'unit.3of2' }, 'not a piece of work'],
  [{ mode: 'run', piece: 'unti' }, 'Did you mean "unit"?'],
  [{ mode: 'run', piece: 'unit review' }, 'either checks'],
])('the inputs %j are refused with the cause', async (inputs, words) => {
  const site = await hub(GUIDED, FILES);
  site.dev.commit(LARGE);
  expect(await step(site, site.open(), inputs)).toMatchObject({
    code: 2,
    annotations: [{ message: expect.stringContaining(words) }],
  });
});
