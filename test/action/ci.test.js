import { describe, expect, test } from 'vitest';
import { policyText } from '../support/project.js';
import { CLI } from '../support/sandbox.js';
import { hub } from './support/hub.js';
import { BROKEN, FILES, GUIDED, LARGE } from './support/policies.js';
import { commandsIn, eventEnvironment, step } from './support/runner.js';

async function ci(folder, env, ...args) {
  const result = await folder.start([process.execPath, CLI, 'ci', '--json', ...args], { env });
  return { ...result, ...result.json() };
}

describe('a shallow clone', () => {
  test('is deepened, for a pull request and for a push', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.stage(LARGE).review().commit();
    site.advance({ 'other.txt': 'other\n' });
    expect(await step(site, site.open(), { depth: 1 })).toMatchObject({
      code: 0,
      states: { review: 'passed' },
    });
    expect(await step(site, site.merge(), { depth: 1 })).toMatchObject({
      code: 0,
      states: { review: 'passed' },
    });
  });

  test('that cannot be deepened names the setting, before any check has run', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.commit(LARGE);
    const event = site.open();
    const checkout = site.checkout(event, { depth: 1 });
    checkout.git('remote', 'set-url', 'origin', site.sandbox.path('gone.git'));
    const result = await step(site, event, { checkout });
    expect([result.code, result.summary]).toEqual([2, expect.stringContaining('fetch-depth: 0')]);
    expect(result.output).not.toContain('running');
  });

  test('of one branch finds the trunk, whatever the branch says the trunk is', async () => {
    const site = await hub(GUIDED, FILES);
    site.dev.commit({ ...BROKEN, 'gstack.yml': policyText({ trunk: 'work', stages: {}, gates: {} }) });
    site.dev.git('push', '-q', '--no-verify', 'origin', 'work');
    const clone = (name) => site.dev.clone(name, '--depth=1', '--branch=work');
    expect(await ci(clone('guessed'))).toMatchObject({ code: 1, policyFrom: 'origin/main' });
    expect(await ci(clone('named'), {}, '--base', 'main')).toMatchObject({
      code: 1,
      policyFrom: 'origin/main',
    });
    expect(await ci(clone('mistyped'), {}, '--base', 'mian')).toMatchObject({
      code: 2,
      error: { message: expect.stringContaining('mian') },
    });
  });
});

describe('on GitLab', () => {
  const GITLAB = { GITLAB_CI: 'true', CI_DEFAULT_BRANCH: 'main' };

  test("a merge request is judged under its target's tip, not the copy that the runner has kept", async () => {
    const site = await hub(GUIDED, FILES);
    const sha = site.dev.stage(LARGE).review().commit();
    site.open();
    const env = {
      ...GITLAB,
      CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main',
      CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: 'work',
    };
    const checkout = site.checkout({ sha }, { depth: 1 });
    expect(await ci(checkout, env, '--reports', 'out')).toMatchObject({ code: 0, policyFrom: 'origin/main' });
    expect(checkout.read('out/junit.xml')).toContain('<testsuite name="unit"');
    site.advance({ '.gstack/signers': '' });
    expect((await ci(checkout, env)).code).toBe(1);
  });

  test("a fork's merge request is judged under the project that it is for", async () => {
    const site = await hub(GUIDED, FILES);
    const sha = site.dev.commit({ ...BROKEN, 'gstack.yml': policyText({ stages: {}, gates: {} }) });
    site.dev.git('init', '-q', '--bare', '../fork.git');
    site.dev.git('push', '-q', '--no-verify', '../fork.git', 'HEAD:refs/heads/main');
    const checkout = site.folder('fork');
    checkout.git('clone', '-q', '--depth=1', `file://${site.sandbox.path('fork.git')}`, '.');
    const result = await ci(checkout, {
      ...GITLAB,
      ...{
        CI_PROJECT_ID: '2',
        CI_MERGE_REQUEST_PROJECT_ID: '1',
        CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main',
      },
      CI_MERGE_REQUEST_PROJECT_URL: `file://${site.sandbox.path('origin')}`,
    });
    expect(result).toMatchObject({ code: 1, commit: sha, base: { commit: site.tip() } });
  });

  test('a push to the trunk is judged from what it was, and a push to a branch from the trunk', async () => {
    const site = await hub(GUIDED, FILES);
    const unreviewed = site.advance(LARGE);
    const small = site.advance({ 'a.txt': 'a' });
    const push = (event, branch) =>
      ci(site.checkout(event, { depth: 1 }), {
        ...GITLAB,
        CI_COMMIT_BRANCH: branch,
        CI_COMMIT_BEFORE_SHA: event.payload.before,
      });
    expect([(await push(unreviewed, 'main')).code, (await push(small, 'main')).code]).toEqual([1, 0]);

    const before = site.dev.commit({ 'large.txt': LARGE['feature.txt'] });
    const sha = site.dev.commit({ 'b.txt': 'b' });
    site.open();
    expect((await push({ sha, payload: { before } }, 'work')).code).toBe(1);
  });
});

test('in a GitHub job, gstack ci gives the verdict that the action gives, and obeys nothing that a test prints', async () => {
  const stages = { ...GUIDED.stages, test: { unit: { run: 'echo "##[add-mask]x"; exit 1' } } };
  const site = await hub({ ...GUIDED, stages }, FILES);
  site.dev.commit(LARGE);
  const event = site.open();
  site.review('maintainer');
  const result = await ci(site.checkout(event), {
    ...eventEnvironment(site, event),
    GITHUB_TOKEN: 'read-token',
  });
  expect(result.json()).toEqual((await step(site, event)).verdict);
  expect(result.checks).toMatchObject([{ id: 'scan' }, { state: 'passed' }, { state: 'failed' }]);
  expect(commandsIn(result.output)).toEqual([]);
});

test('a new branch, a tag and a run by hand are each judged', async () => {
  const site = await hub(GUIDED, FILES);
  const start = site.pushed('0'.repeat(40));
  expect((await step(site, start)).code).toBe(0);
  expect((await step(site, { ...start, name: 'workflow_dispatch' })).states.unit).toBe('passed');
  const sha = site.dev.commit(LARGE);
  site.open();
  for (const ref of ['refs/heads/work', 'refs/tags/v1'])
    expect((await step(site, { ...start, sha, ref, payload: { ...start.payload, ref } })).states.review).toBe(
      'missing',
    );
});
