import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findBrowser } from '../../packages/browser/src/index.ts';
import { machine } from '../support/machine.js';
import { button, links, page, script } from './pages.js';
import { flow, json, redirect, serve, status } from './sites.js';

const QUICK = ['--skip', 'axe'];

test.each([
  ['hash', '#/', 'location.hash.slice(2)'],
  ['history', '/', 'location.pathname.slice(1)'],
])('follows %s routes, and knows a dead one in any language', async (_kind, prefix, route) => {
  const views = `{ '': () => 'Start', shop: () => 'Laden', konto: () => ladeKonto() }`;
  const router = `(onhashchange = () => view.textContent = ((${views})[${route}] ?? (() => 'Nichts da'))())()`;
  const menu = links(...['shop', 'konto', 'weg'].map((name) => prefix + name));
  const sandbox = machine().write({ 'app/index.html': page(`${menu}<p id="view">…</p>${script(router)}`) });
  const { findings, pages } = await json(sandbox, 'qa', 'app', ...QUICK);
  expect(findings.map(({ rule, message }) => `${rule}: ${message}`)).toEqual([
    expect.stringMatching(/^dead-route: .*\/weg/),
    expect.stringMatching(/^exception: .*ladeKonto/),
  ]);
  expect(pages).toContainEqual(expect.stringMatching(/shop$/));
});

test('reports a fault that pages share once, and never takes its text for markup', async () => {
  const body = links('/a', '/b', '/gone') + script('throw new Error("<img src=x>\\x1b[2J")');
  const site = await serve({ '/': page(body), '/a': page(body), '/b': page(body) });
  const sandbox = machine();
  const result = await sandbox.gstackAsync('qa', site.url, ...QUICK);
  const { findings } = JSON.parse(sandbox.read('.gstack/reports/qa/report.json'));
  expect(findings.map(({ rule, pages }) => [rule, pages.sort()])).toEqual([
    ['dead-link', ['/', '/a', '/b']],
    ['exception', ['/', '/a', '/b']],
  ]);
  expect(result.stdout).toContain('Uncaught Error: <img src=x>\\u001b[2J');
  expect(result.stderr).toContain('[1/');
  expect(sandbox.read('.gstack/reports/qa/report.html')).not.toContain('<img src=x>');
});

test('an endless calendar ends within the bounds, crowds nothing out, and is named', async () => {
  const site = await serve({
    '/': page(links('/calendar?day=1', '/about')),
    '/about': page(links('/about/team')),
    '/about/team': page(links('/about/team/jobs')),
    '/about/team/jobs': page('Jobs'),
    '/calendar': ({ url }) => {
      const days = Array.from(
        { length: 30 },
        (_, at) => `/calendar?day=${Number(url.split('=')[1]) * 30 + at}`,
      );
      return page(links(...days));
    },
  });
  const result = await json(machine(), 'qa', site.url, '--max-pages', '15', ...QUICK);
  expect(result.pages).toHaveLength(15);
  expect(result.pages).toContain('/about/team/jobs');
  expect(result.notReached[0].reason).toBe('the limit is 15 pages');

  const shallow = await json(machine(), 'qa', site.url, '--max-depth', '1', ...QUICK);
  expect(shallow.pages).toEqual(['/', '/about', '/calendar?day=1']);
  const hurried = await json(machine(), 'qa', site.url, '--time', '1ms', ...QUICK);
  expect(hurried.notReached).toContainEqual({ what: '/about', reason: 'time ran out' });
});

test('never leaves the origin, and never logs out', async () => {
  const other = await serve({ '*': page('Elsewhere') });
  const site = await serve({
    '/': page(`${links(other.url, '/away', '/logout', '/admin/danger')}<a href="/bye">Sign out</a>
      ${button('Go', `location = '${other.url}'`)} ${button('Pop', `window.open('${other.url}').focus()`)}
      <form action="${other.url}" method="post" target="_blank"><label>Name <input></label><button>Send</button></form>
      ${button('Log out', "fetch('/bye')")} ${button('Leave', 'leave()')} ${button('Works', "fetch('/pressed')")}
      ${script("const leave = () => fetch('/api/logout', { method: 'POST' }).then((r) => r.json())")}`),
    '/away': redirect(other.url),
    '/pressed': 'ok',
  });
  const result = await json(machine(), 'qa', site.url, '--avoid', '/admin', ...QUICK);
  expect(other.requests).toEqual([]);
  expect(site.requests.filter((line) => /logout|bye|admin/.test(line))).toEqual([]);
  expect(site.requests).toContain('GET /pressed');
  expect(result.findings).toEqual([]);
  expect(result.notReached).toContainEqual({ what: '"Log out"', reason: 'it logs out' });
});

test('only reads a site that is not on loopback, unless told that it may act', async () => {
  const site = await serve({
    '/': page(links('/next', '/items/3/delete') + button('Order', "fetch('/order', { method: 'POST' })")),
    '*': page('Done'),
  });
  // The browser alone knows this name, as one for the test's own server.
  const sandbox = machine();
  sandbox.write({
    browser: `#!/bin/sh\nexec '${await findBrowser()}' --no-proxy-server --host-resolver-rules='MAP * 127.0.0.1' "$@"\n`,
    'home/.config/gstack/config.yml': `browser: ${sandbox.path('browser')}\n`,
    '.gstack/flows/order.flow.mjs': flow("page.goto('/from-flow')"),
  });
  chmodSync(sandbox.path('browser'), 0o755);
  const url = `http://shop.test:${site.port}`;

  expect(await json(sandbox, 'qa', url, ...QUICK)).toMatchObject({
    code: 0,
    readOnly: true,
    pages: ['/', '/next'],
  });
  expect(site.requests.filter((line) => /POST|delete|flow/.test(line))).toEqual([]);
  await json(sandbox, 'qa', url, '--act', ...QUICK);
  expect(site.requests).toEqual(expect.arrayContaining(['POST /order', 'GET /from-flow']));
});

test('what QA itself deletes is no dead link, and no flow fails for it', async () => {
  const items = new Set(['1', '2']);
  const row = (id) =>
    `${links(`/item?id=${id}`)}${button(`Delete ${id}`, `fetch('/api/items/${id}', { method: 'DELETE' })`)}`;
  const site = await serve({
    '/': () => page(`Items${[...items].map(row).join('')}${links('/gone')}`),
    '/item': (...exchange) => (items.has(exchange[0].url.at(-1)) ? page('Item') : status(404)(...exchange)),
    '*': (request, response) =>
      status(request.method === 'DELETE' && items.delete(request.url.at(-1)) ? 200 : 404)(request, response),
  });
  const sandbox = machine().write({
    '.gstack/flows/open.flow.mjs': flow("page.goto('/')", "page.getByText('To /item?id=1').click()"),
  });
  expect(await json(sandbox, 'qa', site.url, ...QUICK)).toMatchObject({
    findings: [{ rule: 'dead-link', severity: 'high', target: '/gone' }],
    flows: [{ passed: true }],
  });
  expect(items.size).toBe(0);
});

test('shards cover the site between them, each page once', async () => {
  const paths = ['/a', '/b', '/c', '/d'];
  const site = await serve({
    '/': page(links(...paths, '/gone')),
    '/gone': status(404),
    '*': ({ url }) => page(`Text ${url.length}`),
  });
  const shards = await Promise.all(
    ['1/2', '2/2'].map((shard) => json(machine(), 'qa', site.url, '--shard', shard, ...QUICK)),
  );
  expect(shards.flatMap(({ pages }) => pages).sort()).toEqual(['/', ...paths]);
  expect(shards.flatMap(({ findings }) => findings)).toMatchObject([{ rule: 'dead-link' }]);
});

test('saved flows run as regression tests, and the base is no excuse for one', async () => {
  const check = (text) =>
    flow("page.goto('/')", `expect(page.getByText('${text}')).toBeVisible({ timeout: 500 })`);
  const sandbox = machine().write({
    'site/index.html': page('Welcome'),
    '.gstack/flows/good.flow.mjs': check('Welcome'),
    '.gstack/flows/bad.flow.mjs': check('Thanks'),
  });
  expect(await json(sandbox, 'qa', 'site', '--against', 'site', ...QUICK)).toMatchObject({
    code: 1,
    flows: [
      { name: 'bad', passed: false },
      { name: 'good', passed: true },
    ],
    findings: [{ rule: 'flow', steps: ['Run the flow bad', expect.stringMatching(/^Line 5: .*Thanks/)] }],
  });
});

test('fails only on what the base does not have', async () => {
  const files = (hash, more = {}) => ({
    'index.html': page(`${links('/old.html', '/sound.html', '/gone')}${button('Print', 'printAll()')}`),
    'old.html': page(`Old <script src="/app-${hash}.js"></script>`),
    [`app-${hash}.js`]: 'legacy()',
    'sound.html': page('Sound'),
    ...more,
  });
  const sandbox = machine();
  sandbox.at('base').write(files('Bx81kQa2'));
  sandbox.at('same').write(files('C9_zzP0e'));
  sandbox
    .at('worse')
    .write(files('Bx81kQa2', { 'sound.html': page(`${links('/gone')}${script('fresh()')}`) }));

  const same = await json(sandbox, 'qa', 'same', '--against', 'base', ...QUICK);
  expect(same).toMatchObject({ code: 0, findings: [{ new: false }, { new: false }, { new: false }] });
  const worse = await json(sandbox, 'qa', 'worse', '--against', 'base', ...QUICK);
  expect(worse.findings.filter(({ blocking }) => blocking).map(({ message }) => message)).toEqual([
    expect.stringContaining('/gone'),
    expect.stringContaining('fresh'),
  ]);
  expect(worse.code).toBe(1);
});

test('--fail-on moves the line between failing and only reporting', async () => {
  const sandbox = machine().write({ 'site/one.html': page(`Text ${script('console.error("no")')}`) });
  expect(await json(sandbox, 'qa', 'site', ...QUICK)).toMatchObject({ code: 0, pages: ['/one.html'] });
  expect((await json(sandbox, 'qa', 'site', '--fail-on', 'medium', ...QUICK)).code).toBe(1);
});
