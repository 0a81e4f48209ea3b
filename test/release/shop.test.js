// The example app, from a branch to a production that is served on loopback and watched in a real browser.
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { shopFiles } from '../qa/shop.js';
import { counted } from '../support/project.js';
import { PROJECT } from '../support/sandbox.js';
import { land, onForge, ship } from './forge.js';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };
const BUILD = 'node_modules/.bin/vite build --emptyOutDir --outDir "$RUNS/site"';

async function shopInProduction() {
  const server = createServer(({ url }, response) => {
    const file = `../runs/site${extname(url) ? url : '/index.html'}`;
    if (repo.has(file))
      response.writeHead(200, { 'content-type': TYPES[extname(file)] }).end(repo.read(file));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/`;
  const { 'gstack.yml': policy, ...files } = shopFiles();
  const release = {
    deploy: counted(
      'deploy',
      `cp -R "$RUNS/site" "$RUNS/site-$GSTACK_PREVIOUS" && ${BUILD} && sh "$RUNS/after-deploy"`,
    ),
    rollback: 'rm -r "$RUNS/site" && cp -R "$RUNS/site-$GSTACK_PREVIOUS" "$RUNS/site"',
    ...{ url, canary: '1s', autoRollback: true },
  };
  const { repo, forge } = await onForge({ ...parse(policy), release }, files);
  repo.write({ '../runs/after-deploy': '' }).at('node_modules/.bin');
  symlinkSync(join(PROJECT, 'node_modules/vite/bin/vite.js'), repo.path('node_modules/.bin/vite'));
  repo.sh(BUILD);
  return { repo, forge, title: async () => /<title>(.*)<\/title>/.exec(await (await fetch(url)).text())[1] };
}

test('the shop is shipped, landed and verified; a deploy that only a browser can tell is broken is rolled back', async () => {
  const { repo, forge, title } = await shopInProduction();
  const retitle = (text) => ({
    'index.html': repo.read('index.html').replace(/<title>.*</, `<title>${text}<`),
  });
  repo.commit(retitle('Tea and more'), 'feat: a wider range');
  const shipped = await ship(repo);
  expect(shipped, shipped.output).toMatchObject({ code: 0, version: '1.1.0' });
  expect(forge.pull.body).toMatch(/\| unit \| passed.*\n\| qa \| passed.*\n\| benchmark \| passed/);
  const landed = await land(repo);
  expect(landed, landed.output).toMatchObject({
    code: 0,
    states: { deploy: 'done', 'smoke test': 'done', canary: 'done' },
  });
  expect(await title()).toBe('Tea and more');
  const { html } = repo.gstack('report', '--json').json().files;
  expect(repo.sh(`cat '${html}'`).stdout).toMatch(/qa passed[\s\S]*qa: findings[\s\S]*benchmark: bytes/);

  repo.git('switch', '-q', '-c', 'next');
  repo.commit(retitle('Only tea'), 'fix: a narrower range');
  expect((await ship(repo)).version).toBe('1.1.1');
  repo.write({ '../runs/after-deploy': 'rm "$RUNS"/site/assets/*.js' });
  expect(await land(repo)).toMatchObject({ code: 1, stop: { step: 'canary' }, rollback: { ran: true } });
  expect([await title(), forge.merges, repo.runsOf('deploy')]).toEqual(['Tea and more', 2, 2]);
}, 600_000);
