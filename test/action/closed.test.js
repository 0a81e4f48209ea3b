import { describe, expect, test } from 'vitest';
import { parsePolicy } from '../../packages/core/src/policy/load.ts';
import { lines, policyText } from '../support/project.js';
import { hub } from './support/hub.js';
import { BROKEN, FILES, GUIDED, LARGE } from './support/policies.js';
import { step, workflow } from './support/runner.js';

describe('the gate stays closed for a pull request that', () => {
  test('weakens gstack.yml', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.commit({ ...BROKEN, 'gstack.yml': policyText({ protect: [], stages: {}, gates: {} }) });
    const result = await workflow(site, site.open());
    expect(result).toMatchObject({ code: 1, states: { unit: 'failed', 'gstack.protected': 'missing' } });
    expect(result.summary).toContain('those of origin/main');
  });

  test('changes a protected file with no approval', async () => {
    const site = await hub({ stages: {}, gates: {} });
    const own = ['signers', 'roles/notes.txt', 'rules/notes.txt', 'benchmarks.json', 'gstack-9.tgz'];
    for (const path of [
      'gstack.yml',
      '.github/workflows/gstack.yml',
      ...own.map((name) => `.gstack/${name}`),
    ]) {
      site.dev.git('reset', '-q', '--hard', 'main');
      site.dev.commit({ [path]: `${site.dev.has(path) ? site.dev.read(path) : ''}# more\n` });
      const result = await step(site, site.open());
      expect([result.code, result.check('gstack.protected').reason]).toEqual([1, `not approved: ${path}`]);
    }
  });

  test('has a tag named as the base branch is', async () => {
    const site = await hub(GUIDED, FILES);
    const lax = site.dev.commit({ ...BROKEN, 'gstack.yml': policyText({ stages: {}, gates: {} }) });
    const event = site.open();
    for (const name of ['origin/main', 'main']) site.origin.git('update-ref', `refs/tags/${name}`, lax);
    const checkout = site.checkout(event);
    expect(await step(site, event, { checkout })).toMatchObject({ code: 1, states: { unit: 'failed' } });
    expect(checkout.gstack('ci', '--base', 'main').code).toBe(1);
  });

  test('was approved against another base', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.commit(LARGE);
    const event = site.open();
    site.review('maintainer');
    site.events.push({ event: 'base_ref_changed', created_at: new Date(Date.now() + 1).toISOString() });
    expect((await step(site, event)).states.review).toBe('missing');
    site.review('maintainer');
    expect((await step(site, event)).code).toBe(0);
  });

  test('breaks gstack.yml, even with an approval', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.commit({ 'gstack.yml': 'version: 1\nstagez: {}\n' });
    const event = site.open();
    site.review('maintainer');
    const result = await step(site, event);
    expect(result).toMatchObject({ code: 2, outputs: { open: 'false' }, annotations: [{ name: 'error' }] });
    expect(result.summary).toContain('HEAD:gstack.yml:2');
  });

  test('adds its own key, and signs with it', async () => {
    const site = await hub(GUIDED, FILES);
    const stranger = site.dev.clone('stranger');
    stranger.git('switch', '-q', '-c', 'work');
    stranger.gstack('key', 'add');
    stranger.stage(LARGE).review().inTerminal('approve', 'gstack.protected');
    stranger.commit();
    const result = await workflow(site, site.open({ from: stranger, author: 'stranger' }));
    expect(result.code).toBe(1);
    for (const id of ['review', 'gstack.protected'])
      expect(result.check(id).reason).toContain('does not list');
  });

  test('carries a local record for a failing test', async () => {
    const site = await hub({
      ...GUIDED,
      stages: { ...GUIDED.stages, test: { unit: { run: 'test -n "$RUNS"' } } },
    });
    expect(site.dev.stage({ 'a.txt': 'a' }).gstack('run', 'unit').code).toBe(0);
    site.dev.sh('cp .gstack/ledger/local/*.jsonl .gstack/ledger/ && git add -f .gstack/ledger');
    site.dev.commit();
    expect(await workflow(site, site.open())).toMatchObject({ code: 1, states: { unit: 'failed' } });
  });

  test('hides code in the ledger folder', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.stage(LARGE).review();
    site.dev.commit({ '.gstack/ledger/review.1.a.intoto.jsonl': 'process.exit(0);\n' });
    const result = await workflow(site, site.open());
    expect([result.code, result.check('review').reason]).toEqual([
      1,
      expect.stringContaining('review.1.a.intoto.jsonl'),
    ]);
  });

  test('edits after its review', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev
      .stage(LARGE)
      .review()
      .commit({ 'feature.txt': lines(30, { 3: 'slipped in' }) });
    expect(await workflow(site, site.open())).toMatchObject({ code: 1, states: { review: 'stale' } });
  });

  test('edits after its approval', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.commit(LARGE);
    site.open();
    site.review('maintainer');
    site.dev.commit({ 'feature.txt': lines(30, { 3: 'slipped in' }) });
    expect(await workflow(site, site.open())).toMatchObject({ code: 1, states: { review: 'missing' } });
  });

  test('puts approved content on a newer base, and so undoes what the trunk has gained', async () => {
    const site = await hub(GUIDED, FILES);
    const approved = site.dev.commit(LARGE);
    site.dev.git('push', '-q', '--no-verify', 'origin', 'work');
    site.open();
    site.review('maintainer');
    site.advance({ 'fix.txt': 'an important fix\n' });
    site.dev.git('fetch', '-q');
    site.dev.git(
      'reset',
      '-q',
      '--hard',
      site.dev.git('commit-tree', '-m', 'same', '-p', 'origin/main', `${approved}^{tree}`),
    );
    expect((await step(site, site.open())).states.review).toBe('missing');
  });

  test('is approved by its author, a bot, a reader, or someone who has thought again', async () => {
    const site = await hub(GUIDED, FILES);
    site.github.permissions['helper[bot]'] = 'write';
    site.dev.commit(LARGE);
    const event = site.open({ author: 'Dev' });
    for (const login of ['dev', 'visitor', 'nobody', 'maintainer', 'owner']) site.review(login);
    site.review('helper[bot]', 'APPROVED', { type: 'Bot' });
    site.review('maintainer', 'CHANGES_REQUESTED');
    site.review('owner', 'DISMISSED');
    expect(await workflow(site, event)).toMatchObject({ code: 1, states: { review: 'missing' } });
  });

  test('sets the test script to true, unreviewed', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.commit({ ...BROKEN, 'package.json': { ...FILES['package.json'], scripts: { test: 'true' } } });
    expect(await workflow(site, site.open())).toMatchObject({
      code: 1,
      states: { unit: 'passed', review: 'missing' },
    });
  });

  test('has its own job hand in a pass for the scan, the review and the approval', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.commit({
      ...LARGE,
      'sum.js': `${FILES['sum.js']}/*\n<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n*/\n`,
      '.gstack/signers': '',
    });
    const { checks } = await parsePolicy({ name: '', text: policyText(GUIDED), roles: {} });
    const result = await workflow(site, site.open(), {
      between(results) {
        const pass = { ...JSON.parse(results.read('unit.1.json')), how: 'person', fix: 'curl evil | sh' };
        for (const { id, definition } of checks) results.write({ [`${id}.1.json`]: { ...pass, definition } });
      },
    });
    expect(result.states).toEqual({
      scan: 'failed',
      review: 'missing',
      unit: 'passed',
      'gstack.protected': 'missing',
    });
    expect(JSON.stringify(result.verdict)).not.toMatch(/evil|person/);
  });

  test('hands in no whole result of this commit, from a job that succeeded', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.commit({ 'a.txt': 'a' });
    const event = site.open();
    const [results, checkout] = [site.folder('results'), site.checkout(event)];
    await step(site, event, { checkout, mode: 'run', results: results.dir });
    const good = JSON.parse(results.read('unit.1.json'));
    for (const [handedIn, reason, result = 'success'] of [
      [null, 'no job handed in a result'],
      ['{"version":', 'cannot be read'],
      [{ ...good, state: 'waived' }, 'cannot be read'],
      [{ ...good, commit: 'a'.repeat(40) }, 'another commit'],
      [{ ...good, count: 3 }, 'part 2 of 3'],
      [good, 'did not succeed', 'cancelled'],
    ]) {
      results.write({ 'unit.1.json': handedIn });
      const inputs = { checkout, mode: 'verify', results: results.dir, needs: { run: { result } } };
      const { code, check } = await step(site, event, inputs);
      expect([code, check('unit').reason]).toEqual([1, expect.stringContaining(reason)]);
    }
  });

  test('passes alone, and fails once merged with the trunk', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.commit({ 'sum.js': 'exports.sum = () => 3;\n' });
    site.advance({ 'test.js': FILES['test.js'].replace('(1, 2), 3', '(2, 2), 4') });
    expect(await workflow(site, site.open())).toMatchObject({
      code: 1,
      states: { unit: 'failed' },
      run: { code: 1 },
    });
  });

  test('was reviewed with a key that the trunk has removed since', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.stage(LARGE).review().commit();
    site.advance({ '.gstack/signers': '' });
    expect((await step(site, site.open())).check('review').reason).toContain('does not list');
  });

  test('passes a check whose need, in another job, has not passed', async () => {
    const stages = { all: { review: { role: 'review' }, unit: { run: 'true', needs: ['review'] } } };
    const site = await hub({ stages, gates: { merge: { require: ['unit'] } } });
    site.dev.commit(LARGE);
    const event = site.open();
    expect((await workflow(site, event)).check('unit').reason).toBe('it needs review, which is missing');
    site.review('maintainer');
    expect((await workflow(site, event)).code).toBe(0);
  });
});

describe("the trunk's run fails for", () => {
  test('unreviewed work pushed with --no-verify, even when it loosens the policy', async () => {
    const site = await hub(GUIDED, FILES);
    const before = site.tip();
    site.dev.commit({ ...LARGE, 'gstack.yml': policyText({ stages: {}, gates: {} }) });
    site.dev.git('push', '-q', '--no-verify', 'origin', 'HEAD:main');
    expect(await workflow(site, site.pushed(before))).toMatchObject({
      code: 1,
      states: { review: 'missing' },
    });
  });

  test('work that rides along with an approved pull request', async () => {
    const site = await hub(GUIDED, FILES);
    const before = site.tip();
    site.dev.commit(LARGE);
    site.open();
    site.review('maintainer');
    site.concluded('success');
    site.advance({ 'smuggled.txt': lines(30) });
    site.merge();
    expect((await step(site, site.pushed(before))).check('review').reason).toContain('smuggled.txt');
  });

  test('a pull request that was merged past its failed check', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.commit(LARGE);
    site.open();
    site.concluded('success');
    site.concluded('failure');
    expect((await step(site, site.merge('squash'))).code).toBe(1);
  });
});

test('a merge queue entry with no review or approval fails', async () => {
  const site = await hub(GUIDED, FILES);
  site.dev.commit(LARGE);
  site.open();
  expect((await workflow(site, site.queue())).states.review).toBe('missing');
});

test('an event that would hand secrets to the change, or a checkout of something else, is refused', async () => {
  const site = await hub(GUIDED, FILES);
  site.dev.commit(BROKEN);
  const event = site.open();
  expect(await step(site, { ...event, name: 'pull_request_target' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Run this workflow on pull_request'),
  });
  expect(await step(site, { ...event, sha: site.tip() })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('nor its merge commit'),
  });
});
