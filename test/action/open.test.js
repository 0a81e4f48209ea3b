import { describe, expect, test } from 'vitest';
import { reply } from '../support/github.js';
import { lines, policyText } from '../support/project.js';
import { hub } from './support/hub.js';
import { BROKEN, FILES, GUIDED, LARGE } from './support/policies.js';
import { step, workflow } from './support/runner.js';

describe('the gate opens for', () => {
  test('reviewed work, after the trunk has changed the same file, after a clean rebase, and after a squash', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev
      .stage({ ...LARGE, 'notes.txt': lines(60, { 2: 'ours' }) })
      .review()
      .commit();
    site.dev.stage({ 'more.txt': 'more\n' }).review().commit();
    site.advance({ 'notes.txt': lines(60, { 50: 'theirs' }) });
    const behind = await workflow(site, site.open());
    expect([behind.code, behind.summary]).toEqual([0, expect.stringContaining('attested, not rerun')]);

    site.dev.git('pull', '-q', '--rebase', 'origin', 'main');
    expect((await step(site, site.open())).code).toBe(0);
    site.dev.git('reset', '-q', '--soft', 'origin/main');
    site.dev.commit({}, 'Squashed');
    expect((await step(site, site.open())).code).toBe(0);
    expect((await step(site, site.merge('squash'))).code).toBe(0);
  });

  test("a fork with a maintainer's approval, in at most 10 calls, and with no comment", async () => {
    const site = await hub(GUIDED, FILES);
    const fork = site.dev.clone('newcomer');
    fork.commit(LARGE);
    const event = site.open({ from: fork, author: 'newcomer' });
    site.review('maintainer');
    site.review('maintainer', 'COMMENTED');
    const result = await workflow(site, { ...event, name: 'pull_request_review' }, { token: 'read-token' });
    expect(result).toMatchObject({ code: 0, outputs: { open: 'true', blocking: '[]' }, annotations: [] });
    expect(result.check('review')).toMatchObject({ how: 'person', reason: 'approved by maintainer' });
    expect(site.github.comments).toEqual([]);
    expect(site.github.requests.length).toBeLessThanOrEqual(10);
  });

  test('approved work that has gained only a record', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.commit({ ...LARGE, '.github/workflows/gstack.yml': '' });
    site.open();
    site.review('maintainer');
    site.dev.review().commit();
    expect(await step(site, site.open())).toMatchObject({
      code: 0,
      states: { 'gstack.protected': 'passed' },
    });
  });

  test('approved work with a new message, and an edit of its description after the merge', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.commit(LARGE);
    site.open();
    site.review('maintainer');
    site.dev.git('commit', '-q', '--amend', '--no-verify', '-m', 'Reworded');
    const opened = site.open();
    expect((await step(site, opened)).code).toBe(0);
    expect((await step(site, { ...opened, sha: site.merge('squash').sha })).code).toBe(0);
  });

  test('an approval, and the run that failed without it is run again, unless the head has moved', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.commit(LARGE);
    const event = { ...site.open(), name: 'pull_request_review' };
    site.review('maintainer');
    const workflow_runs = [
      { id: 8, workflow_id: 1, event: 'pull_request_review', conclusion: null },
      { id: 7, workflow_id: 2, event: 'pull_request', conclusion: 'failure' },
      { id: 6, workflow_id: 1, event: 'pull_request', conclusion: 'failure', html_url: 'RUN' },
    ];
    site.github
      .route('GET /actions/runs', () => ({ total_count: 3, workflow_runs }))
      .route('POST /actions/runs/6/rerun-failed-jobs', () => reply(201, {}));
    const log = async (token) => (await step(site, event, { token, env: { GITHUB_RUN_ID: '8' } })).stdout;
    expect(await log('write-token')).toContain('runs again: RUN');
    expect(await log('read-token')).toContain('re-run it: RUN');
    site.dev.commit({ 'later.txt': 'later\n' });
    site.open();
    expect(await log('write-token')).not.toContain('RUN');
  });

  test('a merge queue entry', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.commit(LARGE);
    site.open();
    site.review('maintainer');
    site.advance({ 'other.txt': lines(40) });
    expect(await workflow(site, site.queue())).toMatchObject({
      code: 0,
      states: { review: 'passed', unit: 'passed' },
    });
  });

  test('a Dependabot bump with passing tests', async () => {
    const lock = (version) => ({
      lockfileVersion: 3,
      packages: {
        '': { dependencies: { pad: version } },
        'node_modules/pad': {
          version,
          files: lines(50)
            .split('\n')
            .map((line) => line + version),
        },
      },
    });
    const site = await hub(GUIDED, { ...FILES, 'package-lock.json': lock('1.0.0') });
    site.dev.commit({
      'package.json': { ...FILES['package.json'], dependencies: { pad: '1.1.0' } },
      'package-lock.json': lock('1.1.0'),
    });
    const result = await workflow(site, site.open({ author: 'dependabot[bot]' }), { token: 'read-token' });
    expect(result).toMatchObject({ code: 0, states: { scan: 'passed', review: 'skipped', unit: 'passed' } });
  });

  test.each(['merge', 'squash', 'rebase'])("the trunk's own run after an approved %s", async (method) => {
    const site = await hub(GUIDED, FILES);
    site.dev.commit(LARGE);
    site.dev.commit({ 'gstack.yml': `${policyText(GUIDED)}# more\n` });
    site.open();
    site.review('maintainer');
    site.advance({ 'other.txt': lines(40) });
    expect(await workflow(site, site.merge(method))).toMatchObject({
      code: 0,
      states: { review: 'passed', unit: 'passed' },
    });
  });

  test('a push of several pull requests that passed their check', async () => {
    const site = await hub(GUIDED, FILES);
    const before = site.tip();
    for (const number of [1, 2]) {
      site.dev.git('reset', '-q', '--hard', before);
      site.dev.commit({ [`feature-${number}.txt`]: lines(30) });
      site.open({ number });
      site.concluded('success', number);
      site.merge('squash', number);
    }
    const result = await step(site, site.pushed(before));
    expect([result.code, result.check('review').reason]).toEqual([0, 'checked in pull request 2, 1']);
  });

  test('a waiver that was made on the head, on the merge commit and on the trunk', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.stage(BROKEN).inTerminal('waive', 'unit', '--reason', 'Known to fail');
    site.dev.commit();
    site.advance({ 'other.txt': 'other\n' });
    expect(await workflow(site, site.open())).toMatchObject({ code: 0, states: { unit: 'waived' } });
    expect((await step(site, site.merge('squash'))).states.unit).toBe('waived');
  });

  test('a predicate on the author and the branch, on the pull request and on the trunk alike', async () => {
    const when = '!(author == "release-bot" && branch == "work")';
    const site = await hub({
      stages: GUIDED.stages,
      gates: { merge: { require: [{ check: 'review', when }] } },
    });
    site.dev.commit(LARGE);
    expect((await step(site, site.open())).code).toBe(1);
    expect((await step(site, site.open({ author: 'release-bot' }))).code).toBe(0);
    expect((await step(site, site.merge())).code).toBe(0);
  });

  test('a check that only warns, and one that hangs on the result of another', async () => {
    const stages = { test: { style: { run: 'false' }, deep: { run: 'true' } } };
    const require = [
      { check: 'style', warn: true },
      { check: 'deep', when: 'checks.style.state == "failed"' },
    ];
    const site = await hub({ stages, gates: { merge: { require } } });
    site.dev.commit(LARGE);
    const result = await workflow(site, site.open());
    expect(result).toMatchObject({
      code: 0,
      run: { code: 0 },
      states: { style: 'failed', deep: 'passed' },
      annotations: [{ name: 'warning' }],
    });
  });
});

describe('a change to the policy', () => {
  test('is cleared, for someone who works alone, by the command that the refusal prints', async () => {
    const site = await hub({ stages: {}, gates: {} });
    site.dev.commit({ 'gstack.yml': policyText({ stages: { test: { unit: { run: 'true' } } }, gates: {} }) });
    const { fix } = (await step(site, site.open())).check('gstack.protected');
    site.dev.inTerminal(...fix.slice(fix.indexOf('approve')).split(' '));
    site.dev.commit();
    expect((await step(site, site.open())).code).toBe(0);
  });

  test('is asked for one approval only when the policy has its own, and for none when it protects nothing', async () => {
    const signOff = {
      stages: { ship: { 'sign-off': { uses: 'approval' } } },
      gates: { merge: { require: ['sign-off'] } },
    };
    for (const [policy, states] of [
      [signOff, { 'sign-off': 'missing' }],
      [{ protect: [], stages: {}, gates: {} }, {}],
    ]) {
      const site = await hub(policy);
      site.dev.commit({ 'gstack.yml': `${policyText(policy)}# more\n` });
      expect((await step(site, site.open())).states).toEqual(states);
    }
  });

  test('that first adds it is judged by itself, and is not charged for what the trunk has gained', async () => {
    const site = await hub(GUIDED, FILES);
    const signers = site.dev.read('.gstack/signers');
    site.advance({ 'gstack.yml': null, '.gstack': null });
    site.dev.git('pull', '-q', 'origin', 'main');
    site.dev.commit({ 'gstack.yml': policyText(GUIDED), '.gstack/signers': signers });
    site.advance(LARGE);
    const result = await workflow(site, site.open());
    expect(result).toMatchObject({
      code: 0,
      states: { unit: 'passed', review: 'skipped' },
      verdict: { policyFrom: 'HEAD' },
    });
    expect(result.summary).toContain('There is no policy on origin/main');
    expect((await step(site, site.merge())).code).toBe(0);
  });

  test('that repairs it gets through with an approval, and other changes wait', async () => {
    const site = await hub(GUIDED, FILES);
    site.advance({ 'gstack.yml': 'version: 1\nstagez: {}\n' });
    site.dev.git('pull', '-q', 'origin', 'main');
    site.dev.commit({ 'a.txt': 'a' });
    expect(await step(site, site.open())).toMatchObject({
      code: 2,
      summary: expect.stringContaining('stagez'),
    });

    site.dev.commit({ 'gstack.yml': policyText({ protect: [], stages: {}, gates: {} }) });
    const event = site.open();
    expect(await workflow(site, event)).toMatchObject({ code: 1, states: { 'gstack.protected': 'missing' } });
    site.review('maintainer');
    expect(await workflow(site, event)).toMatchObject({
      code: 0,
      summary: expect.stringContaining('the one that it repairs'),
    });
    expect((await step(site, site.merge())).code).toBe(0);
  });
});
