// Releases with more than one person: forks, rebase merges, other people's deploys and approvals.
import { expect, test } from 'vitest';
import { refusal } from '../support/github.js';
import { lines, policyText, REVIEWED } from '../support/project.js';
import { GREEN, land, onForge, pushAsTeammate, ship, workInFork } from './forge.js';
import { inProduction, ROLLBACK, shipped } from './production.js';

async function standings(repo, ...args) {
  const { changes, unasked } = (await repo.gstackAsync(...args, '--json')).json();
  return [changes.map(({ standing }) => standing), unasked];
}

test('a fork ships against the project, and a maintainer lands it from a branch of any name', async () => {
  const { repo, forge, production } = await inProduction();
  const theirs = pushAsTeammate(repo, { 'other.txt': 'theirs\n' });
  workInFork(repo, forge);
  forge.fork.git('update-ref', 'refs/heads/main', `${theirs}^`);
  repo.commit({ 'app.txt': 'two\n' }, 'feat: two');
  // As in a codespace of the fork.
  const inFork = repo.at('.', { GITHUB_REPOSITORY: 'newcomer/shop' });
  expect((await ship(inFork)).steps[0].detail).toBe('merged 1 commit from upstream/main');
  expect((await ship(inFork)).states['pull request']).toBe('skipped');
  expect(forge.pull).toMatchObject({ number: 1, head: { label: 'newcomer:work' }, base: { ref: 'main' } });
  expect(forge.origin.git('branch', '--list', 'work')).toBe('');

  forge.github.fail('PUT /pulls/1/merge', refusal(404, 'Not Found'));
  expect((await land(inFork)).stop.fix).toContain('Ask a maintainer');

  const maintainer = repo.clone('maintainer');
  maintainer.sh('git fetch -q origin refs/pull/1/head:theirs && git switch -q theirs');
  expect([(await land(maintainer)).code, production.live()]).toEqual([0, 'two\n']);
  const again = await land(inFork);
  expect([again.states, repo.runsOf('deploy')]).toMatchObject([{ merge: 'skipped', deploy: 'skipped' }, 1]);
});

test('a rebase merge keeps its review in the audit, and its revert takes back every commit and no other', async () => {
  const policy = { stages: REVIEWED.stages, gates: { push: { require: ['review'] } } };
  const { repo, forge } = await inProduction({ policy });
  forge.rules = [{ type: 'pull_request', parameters: { allowed_merge_methods: ['merge', 'rebase'] } }];
  forge.rules.push({ type: 'required_linear_history' });
  repo.commit({ 'new.txt': 'new\n' }, 'feat: new');
  repo.commit({ 'app.txt': 'DOWN\n' }, 'fix: down');
  pushAsTeammate(repo.review(), { 'first.txt': 'merged in\n' });
  await ship(repo);
  forge.overrides = { rebaseable: false };
  expect((await land(repo)).stop.fix).toMatch(/^git rebase origin\/main && .*--force-with-lease$/);

  forge.overrides = {};
  let before;
  forge.before = (route) => {
    if (route.startsWith('PUT')) before = pushAsTeammate(repo, { 'second.txt': 'just before\n' });
  };
  const { rollback, stop } = await land(repo);
  expect([stop.step, await standings(repo, 'ledger', 'verify', `${before}..origin/main`)]).toEqual([
    'smoke test',
    [['not-required', 'verified', 'verified'], 0],
  ]);
  await repo.start(['sh', '-c', rollback.command]);
  expect(repo.git('diff', '--stat', before, 'revert-1')).toBe('');
});

test("a rollback goes to a teammate's later deploy, and never to one that failed", async () => {
  const { repo, production } = await shipped({ release: { rollback: ROLLBACK } });
  const landNext = async (clone, branch, app) => {
    clone.sh(`git fetch -q && git switch -q --no-track -c ${branch} origin/main`);
    clone.commit({ 'app.txt': app }, 'feat: next');
    await ship(clone);
    return land(clone);
  };
  await land(repo);
  expect((await landNext(repo.clone('mate'), 'theirs', 'three\n')).code).toBe(0);
  for (const branch of ['broken', 'still-broken']) {
    const { rollback } = await landNext(repo, branch, `DOWN ${branch}\n`);
    repo.sh(rollback.command);
    expect(production.live()).toBe('three\n');
  }
});

test('the audit asks GitHub about a change that passed there, and says when it has not', async () => {
  const policy = { stages: REVIEWED.stages, gates: { merge: { require: ['review'] } } };
  const { repo, forge } = await onForge(policy, {});
  forge.github.permissions.ana = 'write';
  const merge = async (branch, method, submitted_at) => {
    repo.sh(`git fetch -q && git switch -q --no-track -c ${branch} origin/main`);
    repo.commit({ [`${branch}.txt`]: lines(3) }, 'feat: one');
    const commit_id = repo.commit({ 'gstack.yml': `${policyText(policy)}# ${branch}\n` }, 'feat: two');
    expect((await ship(repo)).steps[2].detail).toContain('waits for review, gstack.protected');
    forge.pull.reviews.push({ state: 'APPROVED', commit_id, user: { login: 'ana' }, submitted_at });
    forge.merge(forge.pull, method);
  };
  await merge('approved', 'rebase', '2020-01-01T00:00:00Z');
  await merge('afterwards', 'squash', '2999-01-01T00:00:00Z');
  pushAsTeammate(repo, { 'direct.txt': 'direct\n' });
  repo.git('fetch', '-q');
  const [range, none] = ['main..origin/main', 'no-evidence'];

  forge.checks = [];
  expect(await standings(repo, 'report')).toEqual([[none, none, 'on-github', 'on-github'], 0]);
  expect(repo.read('.gstack/reports/audit/report.html')).toContain('Pull request 1, by dev: approved by ana');
  forge.checks = GREEN;
  expect((await standings(repo, 'ledger', 'verify', range, '--github'))[0][1]).toBe('on-github');

  const unasked = [[none, none, none, none], 4];
  expect(await standings(repo, 'ledger', 'verify', range)).toEqual(unasked);
  expect(await standings(repo.at('.', { GITHUB_TOKEN: 'expired' }), 'report')).toEqual(unasked);
  expect(repo.read('.gstack/reports/audit/report.html')).toContain('GitHub was not asked about 4 commits');
});
