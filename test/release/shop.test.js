// The example app, from a branch to a production that is served on loopback and watched in a real browser.
import { chmodSync, symlinkSync } from 'node:fs';
import { delimiter, extname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { shopFiles } from '../qa/shop.js';
import { counted } from '../support/project.js';
import { PROJECT } from '../support/sandbox.js';
import { GREEN, land, onForge, pushAsTeammate, QUICKLY, ship } from './forge.js';
import { serve } from './production.js';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };
const BUILD = 'node_modules/.bin/vite build --emptyOutDir --outDir "$RUNS/site"';
const LONG = 600_000;

/** Starts a command. While the test holds it, it says so and waits. */
const gated = (name) => `while test -e "$RUNS/hold-${name}"; do touch "$RUNS/held-${name}"; sleep 0.05; done`;

// gstack is killed as soon as the git command that it runs has ended.
const KILLER = `#!/bin/sh
PATH=$REAL_PATH git "$@"; status=$?
case "$*" in $KILL_AFTER) kill -9 $PPID;; esac
exit $status
`;

/** The shop under its own policy, with a review at the push, a deploy gate and a release. */
async function shopInProduction() {
  const shop = { onVisit() {} };
  const url = await serve(({ url: path, headers }, response) => {
    shop.onVisit(/Chrome/.test(headers['user-agent']) ? 'browser' : 'request');
    const file = `../runs/site${extname(path) ? path : '/index.html'}`;
    if (repo.has(file))
      response.writeHead(200, { 'content-type': TYPES[extname(file)] }).end(repo.read(file));
    else response.writeHead(404).end();
  });
  const { 'gstack.yml': text, ...files } = shopFiles();
  const policy = parse(text);
  // Other tests share the machine, so only sizes are compared.
  Object.assign(policy.stages.test.benchmark, { thresholds: { timing: '100000%' }, time: '1ms' });
  policy.stages.test.unit.run = `${gated('unit')}; ${policy.stages.test.unit.run}`;
  policy.stages.ship = { review: { role: 'review' }, audit: { run: gated('audit') } };
  policy.gates.push.require.push('review');
  policy.gates.deploy = { require: ['audit'] };
  const keep = 'cp -R "$RUNS/site" "$RUNS/site-$GSTACK_PREVIOUS"';
  const restore = 'rm -r "$RUNS/site" && cp -R "$RUNS/site-$GSTACK_PREVIOUS" "$RUNS/site"';
  policy.release = {
    deploy: `${gated('deploy')}; ${counted('deploy', `${keep} && ${BUILD} && sh "$RUNS/after-deploy"`)}`,
    rollback: `${gated('rollback')}; ${counted('rollback', restore)}`,
    ...{ url, canary: '1s', autoRollback: true },
  };

  const { repo, forge } = await onForge(policy, { ...files, 'CHANGELOG.md': '# Changelog\n' });
  repo.write({ '../runs/after-deploy': '', '../bin/git': KILLER }).at('node_modules/.bin');
  chmodSync(repo.path('../bin/git'), 0o755);
  symlinkSync(join(PROJECT, 'node_modules/vite/bin/vite.js'), repo.path('node_modules/.bin/vite'));
  repo.sh(BUILD);
  return Object.assign(shop, {
    repo,
    forge,
    title: async () => /<title>(.*)<\/title>/.exec(await (await fetch(url)).text())[1],
    titled: (title) => ({ 'index.html': files['index.html'].replace(/<title>.*</, `<title>${title}<`) }),
  });
}

/** Runs gstack until a moment, and kills it there: after a git command or a request, at a visit, or in a held command. */
async function killed(shop, args, { git = '', route, visit, held }) {
  const { repo, forge } = shop;
  const { PATH } = repo.env;
  const env = { PATH: `${repo.path('../bin')}${delimiter}${PATH}`, REAL_PATH: PATH, KILL_AFTER: git };
  if (held) repo.write({ [`../runs/hold-${held}`]: '' });
  const run = repo.at('.', git ? env : {}).gstackAsync(...args);
  const kill = () => run.child.kill('SIGKILL');
  forge.after = (each) => each === route && kill();
  shop.onVisit = (by) => by === visit && kill();
  const isHeld = () => repo.has(`../runs/held-${held}`) || run.child.exitCode !== null;
  if (held) await vi.waitUntil(isHeld, { timeout: LONG }).then(kill);
  const { code, output } = await run;
  expect(code, `${git || route || visit || held}\n${output}`).toBe(null);
  repo.write({ [`../runs/hold-${held}`]: null });
}

test(
  'the good path; then a deploy that only a browser can tell is broken, rolled back once over a kill',
  async () => {
    const shop = await shopInProduction();
    const { repo, forge, title, titled } = shop;
    repo.commit(titled('Tea and more'), 'feat: a wider range');
    const shipped = await ship(repo.review());
    expect(shipped, shipped.output).toMatchObject({ code: 0, version: '1.1.0' });
    expect(forge.pull.body).toMatch(/\| unit \| passed.*\n\| qa \| passed[\s\S]*\| benchmark \| passed/);
    const landed = await land(repo);
    expect(landed, landed.output).toMatchObject({
      code: 0,
      states: { deploy: 'done', 'smoke test': 'done', canary: 'done' },
    });
    expect(await title()).toBe('Tea and more');
    const { files, changes } = repo.gstack('report', '--offline', '--json').json();
    expect(changes).toMatchObject([{ standing: 'verified' }]);
    expect(repo.sh(`cat '${files.html}'`).stdout).toMatch(
      /qa passed[\s\S]*qa: findings[\s\S]*benchmark: bytes/,
    );

    repo.git('switch', '-q', '-c', 'next');
    repo.commit(titled('Only tea'), 'fix: a narrower range');
    expect((await ship(repo.review())).version).toBe('1.1.1');
    repo.write({ '../runs/after-deploy': 'rm "$RUNS"/site/assets/*.js' });
    await killed(shop, ['land', ...QUICKLY], { held: 'rollback' });
    expect(await land(repo)).toMatchObject({ code: 1, stop: { step: 'canary' }, rollback: { ran: true } });
    expect([await title(), forge.merges, repo.runsOf('deploy'), repo.runsOf('rollback')]).toEqual([
      'Tea and more',
      ...[2, 2, 1],
    ]);
  },
  LONG,
);

test(
  'a conflict, a red check here and on GitHub, and a head that moves: none reaches production',
  async () => {
    const { repo, forge, title, titled } = await shopInProduction();
    const live = await title();
    const pushedHead = () => repo.git('ls-remote', 'origin', 'refs/heads/work').slice(0, 40);
    repo.commit(titled('Ours'), 'feat: our title');
    pushAsTeammate(repo, titled('Theirs'));
    const { stop } = await ship(repo);
    expect(stop).toMatchObject({
      step: 'trunk',
      reason: '1 conflict: index.html',
      undo: 'git merge --abort',
    });
    repo.sh(stop.undo);
    expect([repo.read('index.html'), repo.git('status', '--porcelain')]).toEqual([
      titled('Ours')['index.html'],
      '',
    ]);
    await ship(repo);
    expect((await ship(repo.stage())).stop.reason).toBe('1 conflict: index.html');

    const red = await ship(
      repo.stage({ ...titled('Both'), 'test/red.test.js': "throw new Error('Red');\n" }),
    );
    expect([red.stop.verdict.checks, pushedHead()]).toMatchObject([[{ id: 'unit', state: 'failed' }], '']);
    expect((await ship(repo.stage({ 'test/red.test.js': null }).review())).code).toBe(0);
    expect(repo.git('show', 'origin/work:index.html')).toContain('<title>Both');

    forge.checks = [{ ...GREEN[0], conclusion: 'failure' }];
    expect(await land(repo)).toMatchObject({ code: 1, stop: { reason: 'failed: gstack' } });

    forge.checks = GREEN;
    const verified = pushedHead();
    for (const moment of ['GET /commits/{sha}/statuses', 'PUT /pulls/{number}/merge']) {
      forge.origin.git('update-ref', 'refs/heads/work', verified);
      forge.before = (route) => route === moment && pushAsTeammate(repo, titled(moment), 'work');
      expect(await land(repo)).toMatchObject({
        code: 1,
        stop: { reason: expect.stringContaining('head moved') },
      });
    }
    expect((await land(repo)).stop.fix).toContain('git pull');
    expect([forge.merges, repo.runsOf('deploy'), await title()]).toEqual([0, 0, live]);
  },
  LONG,
);

test(
  'killed at each step, and run again each time, ship and land end as one run of each does',
  async () => {
    const shop = await shopInProduction();
    const { repo, forge, title, titled } = shop;
    repo.commit(titled('Tea and more'), 'feat: a wider range');
    pushAsTeammate(repo.review(), { 'notes.txt': 'theirs\n' });
    // Each run has to pick up where the last one died in order to reach its own moment.
    for (const moment of [
      { git: 'commit *' },
      { git: 'merge *' },
      { git: 'update-index --add --remove *' },
      { git: 'add --update -- *' },
      { held: 'unit' },
      { git: 'commit *release*' },
      { git: 'push *' },
      { route: 'POST /pulls' },
    ])
      await killed(shop, ['ship'], moment);
    const shipped = await ship(repo);
    expect([shipped.code, shipped.version, forge.github.pulls.size], shipped.output).toEqual([0, '1.1.0', 1]);
    expect([forge.pull.head.sha, repo.git('status', '--porcelain')]).toEqual([
      repo.git('rev-parse', 'HEAD'),
      '',
    ]);
    expect([repo.read('CHANGELOG.md').match(/wider range/g).length, repo.records().length]).toEqual([1, 2]);

    for (const moment of [
      { route: 'GET /commits/{sha}/check-runs' },
      { visit: 'browser' },
      { route: 'PUT /pulls/{number}/merge' },
      { git: 'switch *' },
      { held: 'audit' },
      { held: 'deploy' },
      { visit: 'request' },
      { visit: 'browser' },
    ])
      await killed(shop, ['land', ...QUICKLY], moment);
    const landed = await land(repo);
    expect([landed.code, forge.merges, repo.runsOf('deploy'), await title()], landed.output).toEqual([
      ...[0, 1, 1],
      'Tea and more',
    ]);
  },
  LONG,
);
