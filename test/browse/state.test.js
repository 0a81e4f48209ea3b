import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sharedBrowser } from './support.js';

const { me, server, open } = await sharedBrowser({
  '/away': (_, response) => response.writeHead(302, { location: `${server.otherUrl}/landed` }).end(),
});
const headersOf = (path) => server.requests.findLast(({ url }) => url === path).headers;

test('state is saved privately, and replaces what is there when loaded', async () => {
  await open('');
  await me.chain([
    ['cookie', 'login=a=b'],
    ['storage', 'cart', '3'],
  ]);
  const { path } = (await me.json('state', 'save', 'admin')).data;
  expect(statSync(path).mode & 0o777).toBe(0o600);
  await me.chain([
    ['cookies', '--clear'],
    ['cookie', 'other=1'],
    ['storage', 'cart', '0'],
    ['state', 'load', 'admin'],
    ['reload'],
  ]);
  expect(await me.js('[document.cookie, localStorage.cart]')).toEqual(['login=a=b', '3']);
  expect((await me.json('tabs')).data).toHaveLength(1);
  expect(await me.fails(2, 'state', 'load', 'admn')).toContain('Did you mean "admin"?');
  me.folder.write({ 'broken.json': '{"cookies": 1}' });
  expect(await me.fails(2, 'state', 'load', 'broken.json')).toContain('not a saved state');
  expect(await me.js('document.cookie')).toBe('login=a=b');
});

test('imported cookies reach the server', async () => {
  me.folder.write({
    'cookies.txt':
      '\ufeff# Netscape HTTP Cookie File\r\n#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\tone\r\n127.0.0.1\tFALSE\t/\tFALSE\t5\told\tx\r\n',
    'cookies.json': [
      { name: 'pref', value: 'two', domain: '127.0.0.1', sameSite: 'no_restriction', hostOnly: true },
    ],
  });
  await me.run('cookies', '--clear');
  expect(await me.run('cookie-import', 'cookies.txt')).toBe('Added 1 cookie for 127.0.0.1. 1 had expired.\n');
  await me.chain([
    ['cookie-import', 'cookies.json'],
    ['goto', `${server.url}/check`],
  ]);
  expect(headersOf('/check').cookie).toBe('sid=one; pref=two');
  expect(await me.run('cookies')).toContain('sid=one (127.0.0.1/, httpOnly)');
});

test('a header goes to the hosts that were opened, and not on through an image or a redirect', async () => {
  expect(await me.run('header', 'Authorization: Bearer abc')).not.toContain('abc');
  await me.run('useragent', 'Bot/1');
  await open(`<img src=/own><img src="${server.otherUrl}/third"><img src=/away>`);
  await me.run('wait');
  expect(['/own', '/away', '/third', '/landed'].map((path) => headersOf(path).authorization)).toEqual([
    'Bearer abc',
    'Bearer abc',
    undefined,
    undefined,
  ]);
  await me.chain([['newtab', '/in-new-tab'], ['closetab']]);
  expect(headersOf('/in-new-tab')).toMatchObject({ authorization: 'Bearer abc', 'user-agent': 'Bot/1' });

  await me.chain([
    ['header', 'X-Team: red'],
    ['goto', `${server.otherUrl}/elsewhere`],
  ]);
  expect([headersOf('/elsewhere').authorization, headersOf('/elsewhere')['x-team']]).toEqual([
    undefined,
    'red',
  ]);

  await me.chain([
    ['header', '--clear'],
    ['useragent', ''],
    ['goto', '/after'],
  ]);
  expect([headersOf('/after').authorization, headersOf('/after')['user-agent']]).toEqual([
    undefined,
    expect.stringContaining('Chrome'),
  ]);
  expect(await me.fails(2, 'header', 'A: b\r\nC: d')).toContain('one line');
});

test('route answers in place of the server', async () => {
  await open('');
  const get = (path) =>
    me.js(`fetch('${path}').then(async (reply) => [reply.status, await reply.text()], () => 'failed')`);
  await me.chain([
    ['route', '/api/cart', '--status', '500', '--body', '{"error":1}'],
    ['route', '**/down/*', '--abort'],
  ]);
  expect([
    await get('/api/cart'),
    await get('/api/cart?next=/a'),
    await get('/api/carts'),
    await get('/down/x'),
  ]).toEqual([[500, '{"error":1}'], [500, '{"error":1}'], [404, 'Not found'], 'failed']);
  await me.run('route', '/api/cart', '--clear');
  expect([await get('/api/cart'), await get('/down/x')]).toEqual([[404, 'Not found'], 'failed']);
});
