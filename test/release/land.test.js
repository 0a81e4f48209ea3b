import { describe, expect, test, vi } from 'vitest';
import { refusal, reply } from '../support/github.js';
import { counted, REVIEWED } from '../support/project.js';
import { GREEN, land, pushAsTeammate, QUICKLY, ship } from './forge.js';
import { ROLLBACK, shipped } from './production.js';

const PATIENTLY = { timeout: 60_000 };

describe('the merge', () => {
  test('waits for checks and approvals, merges the verified head, deploys it, and does none of it twice', async () => {
    const { repo, forge, production } = await shipped({ release: { approvals: 1 } });
    const head = repo.commit({
      'gstack.yml': repo.read('gstack.yml').replace('approvals: 1', 'approvals: 0'),
    });
    await ship(repo);
    forge.github.permissions.ana = 'write';
    let polls = 0;
    forge.checks = () => {
      if (++polls === 5)
        forge.pull.reviews.push({ state: 'APPROVED', commit_id: head, user: { login: 'ana' } });
      return polls < 3 ? [{ name: 'gstack', status: 'in_progress' }] : GREEN;
    };
    expect((await land(repo, '--dry-run')).states).toMatchObject({ merge: 'planned', deploy: 'planned' });
    const result = await land(repo);
    expect(result, result.output).toMatchObject({
      code: 0,
      landed: true,
      deployed: forge.pull.merge_commit_sha,
    });
    expect(result.output).toMatch(/waiting for gstack[\s\S]*waiting for 1 approval[\s\S]*\| deployed \w{40}/);
    expect(forge.github.requests.find(({ method }) => method === 'PUT').body).toEqual({
      sha: head,
      merge_method: 'squash',
    });
    expect([
      production.live(),
      repo.git('branch', '--show-current'),
      repo.git('rev-parse', 'refs/gstack/deployed'),
    ]).toEqual(['two\n', 'main', result.merged]);

    expect((await land(repo)).code).toBe(0);
    repo.git('switch', '-q', 'work');
    expect([(await land(repo)).code, forge.merges, repo.runsOf('deploy')]).toEqual([0, 1, 1]);
  });

  test('does not happen on a red check, a request for changes, a draft, a conflict or a dirty tree', async () => {
    const { repo, forge } = await shipped();
    const refused = async (reason) =>
      expect(await land(repo)).toMatchObject({ code: 1, stop: { reason: expect.stringContaining(reason) } });
    forge.checks = [...GREEN, { name: 'e2e', status: 'completed', conclusion: 'failure' }];
    await refused('failed: e2e');
    forge.checks = [{ ...GREEN[0], conclusion: 'failure' }, ...GREEN];
    forge.statuses = [
      { context: 'jenkins', state: 'error' },
      { context: 'jenkins', state: 'success' },
    ];
    await refused('failed: jenkins');
    forge.statuses = [];
    forge.github.permissions.ana = 'write';
    forge.pull.reviews = ['passer-by', 'ana'].map((login) => ({
      state: 'CHANGES_REQUESTED',
      user: { login },
    }));
    await refused('ana has asked for changes');
    forge.pull.reviews = [];
    for (const [overrides, reason] of [
      [{ draft: true }, 'draft'],
      [{ mergeable_state: 'dirty' }, 'conflicts'],
    ]) {
      forge.overrides = overrides;
      await refused(reason);
    }
    forge.overrides = { mergeable_state: 'blocked' };
    expect(await land(repo, '--timeout', '50ms')).toMatchObject({
      code: 2,
      error: { message: expect.stringContaining('Still waiting') },
    });
    forge.overrides = {};
    repo.write({ 'app.txt': 'unsaved\n' });
    await refused('deploy gate is closed');
    expect([forge.merges, repo.runsOf('deploy')]).toEqual([0, 0]);
  });

  test("with no gstack check on GitHub, asks the merge gate here, where GitHub's approvals count", async () => {
    const { repo, forge } = await shipped({
      policy: { stages: REVIEWED.stages, gates: { merge: { require: ['review'] } } },
    });
    forge.checks = [{ ...GREEN[0], conclusion: 'skipped' }];
    expect((await land(repo)).stop.reason).toBe('the merge gate is closed');
    forge.github.permissions.ana = 'write';
    forge.pull.reviews = [
      { state: 'APPROVED', commit_id: repo.git('rev-parse', 'HEAD'), user: { login: 'ana' } },
    ];
    expect((await land(repo)).code).toBe(0);
  });

  test('goes through a merge queue once, also over a kill, and says when the queue drops it', async () => {
    const { repo, forge } = await shipped();
    Object.assign(forge, { hasQueue: true, overrides: { mergeable_state: 'behind' } });
    forge.before = () => forge.queue.pop();
    expect((await land(repo)).stop.reason).toBe('the merge queue dropped it');

    forge.overrides = { mergeable_state: 'blocked' };
    const run = repo.gstackAsync('land', ...QUICKLY);
    forge.before = () => forge.queue.length > 0 && run.child.kill('SIGKILL');
    await run;
    let calls = 0;
    forge.before = () => {
      expect(forge.queue.length).toBeLessThan(2);
      if (++calls === 8) forge.merge(forge.pull);
    };
    expect([(await land(repo)).code, forge.merges, repo.runsOf('deploy')]).toEqual([0, 1, 1]);
  });

  test('waits out a cancelled run, a held workflow and a want of approval, and reruns the run that lacked it', async () => {
    const { repo, forge } = await shipped({ policy: { stages: REVIEWED.stages, gates: {} } });
    const run = (id, event, conclusion) => ({
      ...{ id, event, conclusion, workflow_id: 1, check_suite_id: id, name: 'CI' },
      status: conclusion ? 'completed' : 'in_progress',
    });
    const check = (id, name, conclusion) => ({ ...GREEN[0], name, conclusion, check_suite: { id } });
    const cancelled = [run(1, 'pull_request', 'cancelled')];
    const failed = [run(2, 'pull_request', 'failure'), ...cancelled];
    const early = [check(1, 'run (qa)', 'cancelled'), check(1, 'gstack', 'failure')];
    const red = [...early, check(2, 'gstack', 'failure')];
    const moments = [
      [[run(1, 'pull_request', 'action_required')], []],
      [[run(2, 'pull_request'), ...cancelled], early],
      [failed, red],
      [[run(3, 'pull_request_review'), ...failed], red],
      [
        [run(3, 'pull_request_review', 'success'), ...failed],
        [...red, check(3, 'gstack', 'success')],
      ],
    ];
    const annotated = (...titles) => titles.map((title) => ({ annotation_level: 'failure', title }));
    Object.assign(forge, {
      runs: failed,
      checks: red,
      annotations: annotated('review: missing', 'unit: failed'),
    });
    expect((await land(repo)).stop.reason).toBe('failed: gstack');

    forge.annotations = annotated('review: missing', '');
    forge.overrides = { mergeable_state: 'blocked' };
    forge.checks = () => {
      const [runs, checks] = moments.length > 1 ? moments.shift() : moments[0];
      forge.runs = runs;
      return checks;
    };
    forge.route('POST /actions/runs/2/rerun-failed-jobs', () => {
      forge.overrides = {};
      return reply(201, {});
    });
    const { code, output } = await land(repo);
    expect([code, output]).toEqual([
      0,
      expect.stringMatching(/to let CI run[\s\S]*an approval, for review[\s\S]*failed before the approval/),
    ]);
  });

  test("of a stack goes from the bottom, through GitHub's asynchronous API", async () => {
    const { repo, forge } = await shipped();
    forge.overrides = { stack: { base: { ref: 'below' } } };
    expect((await land(repo)).stop.reason).toBe('#1 is stacked on main');
    forge.overrides = { stack: { base: { ref: 'main' } } };
    forge.route('PUT /pulls/1/merge', () => refusal(405, 'Stacked pull requests are not supported'));
    forge.route('PUT /pulls/1/merge-async', ({ body }) =>
      reply(202, { status: 'pending', details: { uuid: body.sha } }),
    );
    forge.route(`GET /pulls/1/merge-async/${forge.pull.head.sha}`, () => ({
      status: 'merged',
      details: { sha: forge.merge(forge.pull) },
    }));
    expect([(await land(repo)).code, forge.merges]).toEqual([0, 1]);
  });

  test('whose answer is lost is not taken for a failure', async () => {
    const { repo, forge } = await shipped();
    forge.route('PUT /pulls/{number}/merge', () =>
      forge.pull.merged
        ? refusal(405, 'Pull Request is not mergeable')
        : forge.merge(forge.pull) && refusal(502, 'Bad gateway'),
    );
    expect([(await land(repo)).code, forge.merges]).toEqual([0, 1]);
  });
});

describe('the deploy', () => {
  test('waits for its gate, and then takes the tip of the trunk', async () => {
    const policy = {
      stages: { test: { audit: { run: 'test ! -e "$RUNS/closed"' } } },
      gates: { deploy: { require: ['audit'] } },
    };
    const { repo, forge } = await shipped({ policy });
    repo.write({ '../runs/closed': '' });
    expect([(await land(repo)).stop.step, forge.merges, repo.runsOf('deploy')]).toEqual([
      'deploy gate',
      1,
      0,
    ]);
    const later = pushAsTeammate(repo, { 'other.txt': 'later\n' });
    expect(await land(repo.write({ '../runs/closed': null }))).toMatchObject({ code: 0, deployed: later });
  });

  test('does not follow a merge into a branch that is not production', async () => {
    const { repo, forge } = await shipped();
    forge.origin.git('branch', 'develop', 'main');
    forge.pull.base.ref = 'develop';
    expect([(await land(repo)).states, repo.runsOf('deploy')]).toEqual([
      { checks: 'done', merge: 'done', deploy: 'skipped' },
      0,
    ]);
  });

  test('that breaks production prints a rollback that works, and does not run it', async () => {
    const { repo, production } = await shipped({ app: 'DOWN\n', release: { rollback: ROLLBACK } });
    const { code, stdout } = await repo.gstackAsync('land', ...QUICKLY);
    expect([code, stdout, repo.runsOf('rollback')]).toEqual([1, expect.stringContaining('answers 500'), 0]);
    repo.sh(/^To roll back: (.*)/m.exec(stdout)[1]);
    expect([production.live(), (await land(repo)).code, repo.runsOf('deploy')]).toEqual(['one\n', 1, 1]);
  });

  test('is rolled back, once, where the policy says so', async () => {
    const release = { rollback: ROLLBACK, autoRollback: true, smoke: '! grep WRONG "$RUNS/live"' };
    const { repo, production } = await shipped({ app: 'WRONG\n', release });
    const before = repo.git('rev-parse', 'main');
    for (const _ of [1, 2])
      expect(await land(repo)).toMatchObject({
        code: 1,
        stop: { step: 'smoke test' },
        rollback: { ran: true },
      });
    expect([production.live(), repo.runsOf('rollback'), repo.runsOf('deploy')]).toEqual(['one\n', 1, 1]);
    expect(repo.git('rev-parse', 'refs/gstack/deployed')).toBe(before);
  });

  test('whose command fails runs again only when asked; with no rollback, a revert is offered', async () => {
    const { repo, forge } = await shipped({
      release: { deploy: counted('deploy', 'test -e "$RUNS/mended"') },
    });
    const { rollback, code } = await land(repo);
    repo.write({ '../runs/mended': '' });
    expect([code, (await land(repo)).code, repo.runsOf('deploy')]).toEqual([1, 1, 1]);
    expect([(await land(repo, '--redeploy')).code, repo.runsOf('deploy')]).toEqual([0, 2]);
    expect((await repo.start(['sh', '-c', rollback.command])).code).toBe(0);
    expect([forge.pull.head.ref, repo.read('app.txt')]).toEqual(['revert-1', 'one\n']);
  });

  test('by a platform is waited for: a deployment, a workflow, or a page that names the commit', async () => {
    const byDeployment = await shipped({ release: { deploy: { environment: 'production' } } });
    const states = ['queued', 'in_progress', 'failure'];
    byDeployment.forge.route('GET /deployments', ({ query }) =>
      query.sha === byDeployment.forge.pull.merge_commit_sha ? [{ id: 7 }] : [],
    );
    byDeployment.forge.route('GET /deployments/7/statuses', () => [
      { state: states.shift(), description: 'no disk' },
    ]);
    const failed = await land(byDeployment.repo);
    expect(failed.steps.map(({ name }) => name)).toEqual(['checks', 'deploy gate', 'merge', 'deploy']);
    expect(failed).toMatchObject({
      code: 1,
      stop: { reason: expect.stringContaining('no disk') },
      rollback: { ran: false },
    });

    const byWorkflow = await shipped({ release: { deploy: { workflow: 'deploy.yml' } } });
    const runs = [[], [{ status: 'queued' }], [{ status: 'completed', conclusion: 'success' }]];
    byWorkflow.forge.route('GET /actions/workflows/deploy.yml/runs', () => ({ workflow_runs: runs.shift() }));
    expect([(await land(byWorkflow.repo)).code, runs]).toEqual([0, []]);

    const { repo, forge, production } = await shipped({
      release: (versionUrl) => ({ deploy: { versionUrl } }),
    });
    let visits = 0;
    production.onVisit = () => ++visits === 3 && repo.write({ '../runs/live': forge.pull.merge_commit_sha });
    expect([(await land(repo)).code, visits]).toEqual([0, 4]);
  });
});

describe('a kill', () => {
  const HELD = 'echo $PPID > "$RUNS/pid"; until test -e "$RUNS/go"; do sleep 0.05; done';

  test('of the deploy itself leaves the decision to a person', async () => {
    const { repo } = await shipped({ release: { deploy: counted('deploy', HELD) } });
    const run = land(repo);
    await vi.waitUntil(() => repo.has('../runs/pid') && repo.read('../runs/pid'), PATIENTLY);
    process.kill(-Number(repo.read('../runs/pid')), 'SIGKILL');
    for (const result of [await run, await land(repo)])
      expect(result).toMatchObject({ code: 2, error: { fix: expect.stringContaining('--assume-deployed') } });
    expect([(await land(repo, '--assume-deployed')).code, repo.runsOf('deploy')]).toEqual([0, 1]);
  });
});
