import { expect, test } from 'vitest';
import { eventually, sharedBrowser } from './support.js';

const { me, server, open } = await sharedBrowser({
  '/whoami': (request, response) =>
    response.setHeader('content-type', 'text/html').end(`<button>Cookie: ${request.headers.cookie}</button>`),
  '/away': (_, response) => response.writeHead(302, { location: `${server.otherUrl}/private` }).end(),
  '/private': 'Private words',
});

async function pair(...flags) {
  const { url, token } = (await me.json('pair', ...flags)).data;
  const send = async (body, headers = { authorization: `Bearer ${token}` }, to = url) => {
    const response = await fetch(to, { method: 'POST', headers, body: JSON.stringify(body) });
    return { status: response.status, ...(await response.json()) };
  };
  return { url, token, send };
}

test("a paired agent works in a tab of its own, without the user's cookies", async () => {
  await open('<h1>Mine</h1>');
  await me.run('cookie', 'login=secret');
  const { send } = await pair();
  expect(await send(['goto', `${server.url}/whoami`])).toMatchObject({ status: 200, ok: true });
  expect((await send(['snapshot', '-i'])).content).toBe('@e1 [button] "Cookie: undefined"');
  expect((await send(['click', '@e1'])).ok).toBe(true);
  expect(await me.run('text')).toContain('Mine');
  expect((await me.json('tabs')).data).toHaveLength(1);
});

test('it cannot reach files, cookies, scripts, the status or other sites', async () => {
  me.folder.write({ 'notes.html': 'Notes' });
  const { send } = await pair();
  const refused = [
    ['cookies'],
    ['status'],
    ['js', '1'],
    ['screenshot'],
    ['upload', 'input', 'notes.html'],
    ['state', 'save', 'x'],
    ['pair'],
    ['stop'],
    ['tabs'],
    ['snapshot', '-o', 'x.png'],
    ['press', 'Control+V'],
    ['goto', `file://${me.folder.path('notes.html')}`],
    ['goto', `${server.otherUrl}/private`],
  ];
  for (const words of refused) expect((await send(words)).error?.code, words.join(' ')).toBe('policy');
  expect((await send({ not: 'a list' })).status).toBe(400);

  expect((await send(['goto', '/away'])).ok).toBe(false);
  expect(JSON.stringify(await send(['text']))).not.toContain('Private');
});

test('it needs the token, and refuses a web page that has it', async () => {
  const { url, token, send } = await pair();
  const health = await send(['url'], {}, new URL('/health', url));
  expect(health).toEqual({
    status: 401,
    ok: false,
    error: { code: 'policy', message: 'A valid token is needed.' },
  });
  expect((await send(['url'], { authorization: `Bearer ${me.state().token}` })).status).toBe(401);
  expect((await send(['url'], { authorization: `Bearer ${token}`, origin: server.url })).status).toBe(403);
  const fromPage = `fetch('${url}', { method: 'POST', headers: { authorization: 'Bearer ${token}' }, body: '["url"]' }).then(() => 'in', () => 'out')`;
  expect(await me.js(fromPage)).toBe('out');
});

test('the token can be revoked, and expires', async () => {
  const first = await pair();
  await me.run('pair', '--revoke');
  await expect(first.send(['url'])).rejects.toThrow();
  await pair('--expires', '300ms');
  await eventually(() => me.run('status')).not.toContain('pairing');
});
