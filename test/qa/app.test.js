import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findBrowser } from '../../packages/browser/src/index.ts';
import { isAlive } from '../../packages/core/src/index.ts';
import { machine } from '../support/machine.js';
import { links, page } from './pages.js';
import { flow, json, redirect, serve, status } from './sites.js';

const QUICK = ['--skip', 'axe'];
const SERVER = `const { readFileSync, writeFileSync } = require('node:fs');
writeFileSync('pid', String(process.pid));
console.log('ready, or so it says');
let asked = 0;
const server = require('node:http').createServer((request, response) => {
  response.writeHead(++asked < 3 ? 503 : 200, { 'content-type': 'text/html' }).end(readFileSync('built.html'));
});
setTimeout(() => server.listen(process.argv[2], '127.0.0.1'), 300);`;

test('builds, starts the app on a port of its choice, waits until it really answers, and stops it', async () => {
  const sandbox = machine().write({ 'server.cjs': SERVER, 'source.html': page('Hello') });
  const app = ['--build', 'cp source.html built.html', '--start', 'node server.cjs $PORT'];
  expect(await json(sandbox, 'qa', ...app, ...QUICK)).toMatchObject({ code: 0, pages: ['/'] });
  await expect.poll(() => isAlive(Number(sandbox.read('pid'))), { timeout: 30_000 }).toBe(false);
});

test('stops the app on Ctrl-C', async () => {
  const sandbox = machine();
  const running = sandbox.gstackAsync('qa', '--start', 'echo $$ > draft; mv draft pid; exec sleep 600');
  await expect.poll(() => sandbox.has('pid'), { timeout: 60_000 }).toBe(true);
  running.child.kill('SIGINT');
  expect((await running).code).toBe(130);
  await expect.poll(() => isAlive(Number(sandbox.read('pid'))), { timeout: 30_000 }).toBe(false);
});

test.each([
  [
    'never answers',
    ['--start', 'echo waiting for the database; sleep 600', '--ready', '1s'],
    /did not answer.*\n {2}waiting for the database/s,
  ],
  ['exits', ['--start', 'echo no such module >&2; exit 3'], /exited with 3.*\n {2}no such module/s],
  [
    'does not build',
    ['.', '--build', 'echo syntax error; false'],
    /build .* exited with 1.*\n {2}syntax error/s,
  ],
  ['has no such folder', ['dist'], /no folder at .*dist/],
  ['has no such state', ['.', '--state', 'admin'], /no saved state/],
  ['has no such flow', ['.', '--login', 'admin'], /no saved flow called "admin"/],
  ['is not named', [], /Found no web app here/],
  ['is given twice', ['.', '--start', 'true'], /not both/],
])('cannot decide, and says why, when the app %s', async (_name, args, message) => {
  const result = await machine().gstackAsync('qa', ...args);
  expect(result.stderr).toMatch(message);
  expect(result.code).toBe(2);
});

test('no page reached is an error, not a pass', async () => {
  const site = await serve({ '/': status(502) });
  const failure = (message) => ({ code: 2, error: { message: expect.stringMatching(message) } });
  expect(await json(machine(), 'qa', site.url)).toMatchObject(failure(/No page .* answers 502/));
  site.stop();
  expect(await json(machine(), 'qa', site.url)).toMatchObject(failure(/No page .*CONNECTION_REFUSED/));
});

test('a browser that dies is tried once more; twice is exit 2, never a finding', async () => {
  const sandbox = machine();
  sandbox.write({
    browser: `#!/bin/sh\necho $$ > '${sandbox.path('pid')}'\nexec '${await findBrowser()}' "$@"\n`,
    'home/.config/gstack/config.yml': `browser: ${sandbox.path('browser')}\n`,
  });
  chmodSync(sandbox.path('browser'), 0o755);
  let deaths = 1;
  const killed = new Set();
  const site = await serve({
    '/': () => {
      const pid = Number(sandbox.read('pid'));
      if (!killed.has(pid) && killed.size < deaths) {
        killed.add(pid);
        process.kill(-pid, 'SIGKILL');
      }
      return page('Hello');
    },
  });
  expect(await json(sandbox, 'qa', site.url, ...QUICK)).toMatchObject({ code: 0, findings: [] });
  deaths = 3;
  expect(await json(sandbox, 'benchmark', site.url)).toMatchObject({ code: 2, error: { code: 'tool' } });
});

test('serves a folder as static hosts do, and keeps its dotfiles to itself', async () => {
  const sandbox = machine().write({
    'out/index.html': page(links('/docs/guide', '/docs/guide/start', 'api', '/docs/.env')),
    'out/guide.html': page('Guide'),
    'out/guide/start.html': page('Start'),
    'out/api/index.html': page('API'),
    'out/.env': 'KEY=1',
  });
  expect(await json(sandbox, 'qa', 'out', '--mount', 'docs', ...QUICK)).toMatchObject({
    pages: ['/docs/', '/docs/api/', '/docs/guide', '/docs/guide/start'],
    findings: [{ rule: 'dead-link', target: '/docs/.env' }],
  });
});

test('a route of a single-page app may share its name with a folder of assets', async () => {
  const sandbox = machine().write({
    'dist/index.html': page(`${links('/images')}<script>document.write(location.pathname)</script>`),
    'dist/images/notes.txt': '',
  });
  expect((await json(sandbox, 'qa', 'dist', '--pages', '/images', ...QUICK)).pages).toEqual(['/images']);
});

test('reaches pages behind a login with a flow or a saved state, and says so without one', async () => {
  const site = await serve({
    '/': page(links('/account')),
    '/account': (request, response) =>
      request.headers.cookie === 'user=1' ? page('Account') : redirect('/login')(request, response),
    '/login': page(
      '<form action="/enter" method="post"><label>Password <input type="password"></label><button>Enter</button></form>',
    ),
    '/enter': status(302, '', { location: '/', 'set-cookie': 'user=1' }),
  });
  const cookie = { name: 'user', value: '1', domain: 'localhost', path: '/', expires: -1 };
  const sandbox = machine().write({
    '.gstack/flows/enter.flow.mjs': flow("page.goto('/login')", "page.getByRole('button').click()"),
    '.gstack/browse/states/me.json': `\ufeff${JSON.stringify({ version: 1, cookies: [cookie], origins: [] })}`,
  });
  const qa = (...args) => json(sandbox, 'qa', site.url, '--no-act', ...QUICK, ...args);
  expect((await qa()).notReached).toContainEqual({ what: '/account', reason: 'it needs a login' });
  expect((await qa('--login', 'enter')).pages).toEqual(['/', '/account']);
  expect((await qa('--state', 'me')).pages).toEqual(['/', '/account']);
});
