import { expect, test } from 'vitest';
import { refusal } from '../support/github.js';
import { CLI } from '../support/sandbox.js';
import { WORKFLOW } from './support/act.js';
import { withWorkflow } from './support/pinned.js';
import { FILES, GUIDED } from './support/policies.js';

const REQUIRED = {
  type: 'required_status_checks',
  parameters: { required_status_checks: [{ context: 'gstack' }] },
};
const REVIEWS = {
  type: 'pull_request',
  parameters: { require_code_owner_review: true, dismiss_stale_reviews_on_push: true },
};
const ON_GITHUB = ['required-check', 'code-owners', 'owner-review', 'stale-approvals'];

async function doctor(
  site,
  { rules = [], branch = { protected: false }, owners, errors = [], token = 'read-token' } = {},
) {
  site.github
    .route('GET /rules/branches/{branch}', () => rules)
    .route('GET /branches/main', () => branch)
    .route('GET /codeowners/errors', () => ({ errors }))
    .route(
      'GET /contents/CODEOWNERS',
      () => owners && { type: 'file', encoding: 'base64', content: btoa(owners) },
    );
  const result = await site.dev.start([process.execPath, CLI, 'doctor', '--json'], {
    env: site.github.env(token),
  });
  const lines = Object.fromEntries(result.json().checks.map((line) => [line.id, line]));
  return { lines, states: ON_GITHUB.map((id) => lines[id]?.state) };
}

test('says whether the check is required and code owners cover the rules, and what to set', async () => {
  const site = await withWorkflow(GUIDED, FILES);
  const bare = await doctor(site);
  expect(bare.states).toEqual(['warning', 'warning', 'warning', 'warning']);
  expect(bare.lines['required-check'].fix).toContain('Require status checks to pass');
  expect(bare.lines['code-owners'].fix).toContain('/gstack.yml @OWNER');

  const rules = [REQUIRED, REVIEWS];
  expect((await doctor(site, { rules, owners: '* @owner\n' })).states).toEqual([
    'passed',
    'passed',
    'passed',
    'passed',
  ]);
  const partly = await doctor(site, {
    rules,
    owners: '/.github/ @owner\n/gstack.yml @gone\n',
    errors: [{ line: 2 }],
  });
  expect(partly.lines['code-owners'].reason).toContain('covers gstack.yml, CODEOWNERS.');
});

test('reads classic protection too, and admits what the token cannot see', async () => {
  const site = await withWorkflow(GUIDED, FILES);
  const branch = {
    protected: true,
    protection: {
      enabled: true,
      required_status_checks: { enforcement_level: 'everyone', contexts: ['gstack'] },
    },
  };
  const rules = refusal(403, 'Upgrade to GitHub Pro');
  const { lines } = await doctor(site, { branch, rules });
  expect([lines['required-check'].state, lines['owner-review'].reason]).toEqual([
    'passed',
    expect.stringContaining('administrator'),
  ]);
  site.github.route('GET /branches/main/protection', () => ({
    required_pull_request_reviews: { require_code_owner_reviews: true },
  }));
  expect((await doctor(site, { branch, rules })).states).toEqual(['passed', 'warning', 'passed', 'warning']);

  expect((await doctor(site, { token: '' })).lines.github.fix).toContain('GH_TOKEN');
  expect((await doctor(site, { token: 'expired' })).lines.github.reason).toContain('401');
});

test('says when only the scan is rerun, and names the secret', async () => {
  expect((await doctor(await withWorkflow(GUIDED, FILES))).lines['ci-reviewer']).toMatchObject({
    reason: expect.stringContaining('only the scan is rerun'),
    fix: expect.stringContaining('ANTHROPIC_API_KEY'),
  });
  const site = await withWorkflow(
    {
      ...GUIDED,
      stages: {
        ...GUIDED.stages,
        review: { ...GUIDED.stages.review, review: { role: 'review', reviewer: 'anthropic' } },
      },
    },
    FILES,
  );
  const secrets = [];
  site.github.route('GET /actions/secrets', () => ({ total_count: secrets.length, secrets }));
  expect((await doctor(site)).lines['ci-reviewer'].fix).toBe('gh secret set ANTHROPIC_API_KEY');
  secrets.push({ name: 'ANTHROPIC_API_KEY' });
  expect((await doctor(site)).lines['ci-reviewer'].state).toBe('passed');
});

test('notices a workflow that is gone or runs another gstack, and its printed command brings one back', async () => {
  const site = await withWorkflow(GUIDED, FILES);
  site.dev.write({ [WORKFLOW]: site.dev.read(WORKFLOW).replaceAll('@aaaa', '@bbbb') });
  expect((await doctor(site)).lines.workflow.reason).toContain('another gstack');
  site.dev.write({ '.github': null });
  site.dev.sh((await doctor(site)).lines.workflow.fix);
  expect((await doctor(site)).lines.workflow.state).toBe('passed');
});
