import { spawn } from 'node:child_process';
import { chmodSync, cpSync, existsSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, PROJECT } from '../support/sandbox.js';
import { desk, eventually, processesOf, site } from './support.js';

const server = await site({ '/': '<button>Hello</button>', '/never': () => {} });

test('the browser outlives the shell that started it, and its state is private and ignored', async () => {
  const me = desk().user();
  const shell = me.folder.start(['sh', '-c', `"${process.execPath}" "${CLI}" browse goto ${server.url}`], {
    detached: true,
  });
  expect((await shell).code).toBe(0);
  expect(() => process.kill(-shell.child.pid, 'SIGHUP')).toThrow(/ESRCH/);
  // Longer than the daemon's own round of checks.
  await me.run('wait', '5500');
  expect(await me.run('url')).toBe(`${server.url}/\n`);

  await me.run('screenshot');
  expect(me.folder.git('status', '--porcelain')).toBe('');
  expect(statSync(me.folder.path('.gstack/browse.json')).mode & 0o777).toBe(0o600);
  expect(statSync(me.state().folder).mode & 0o777).toBe(0o700);
});

test('stop leaves no process or file, and status starts nothing', async () => {
  const me = desk().user();
  expect((await me.json('status')).data).toEqual({ running: false });
  expect(me.folder.has('.gstack')).toBe(false);
  await me.run('goto', server.url);
  const state = me.state();
  expect(processesOf(state).length).toBeGreaterThan(1);
  expect(await me.run('stop')).toBe('Stopped.\n');
  await eventually(() => processesOf(state)).toEqual([]);
  expect(existsSync(state.folder) || me.folder.has('.gstack/browse.json')).toBe(false);
  expect(await me.run('stop')).toBe('Not running.\n');
});

test.each([
  ['killed', 'SIGKILL'],
  ['frozen', 'SIGSTOP'],
])('a %s daemon is replaced, with no orphan, and the loss is told', async (word, signal) => {
  const me = desk().user();
  await me.run('goto', server.url);
  await me.run('viewport', '500x600');
  await me.run('header', 'X-Team: red');
  const oldRef = await me.ref('Hello');
  const old = me.state();
  // A frozen browser would not notice that its daemon has gone.
  process.kill(-(await me.json('status')).data.browser.pid, 'SIGSTOP');
  process.kill(old.pid, signal);

  const { code, stderr } = await me.try('goto', server.url);
  expect(code).toBe(0);
  expect(stderr).toContain(`${word}. Lost: 1 tab (${server.url}/); any cookies, storage and refs; 1 header.`);
  await eventually(() => processesOf(old)).toEqual([]);
  expect(await me.js('innerWidth')).toBe(500);
  expect(await me.ref('Hello')).not.toBe(oldRef);
  expect(await me.fails(1, 'click', oldRef)).toContain('stale');
});

test('a daemon killed during a command does not run it again', async () => {
  const me = desk().user();
  await me.run('goto', server.url);
  const old = me.state();
  const count = () => server.requests.filter(({ url }) => url === '/never?once').length;
  const going = me.try('goto', '/never?once');
  await eventually(count).toBe(1);
  process.kill(old.pid, 'SIGKILL');
  expect(await going).toMatchObject({ code: 1, stderr: expect.stringContaining('was not run again') });
  expect(count()).toBe(1);
  await eventually(() => processesOf(old)).toEqual([]);
});

test('a killed browser is replaced, keeping routes and size', async () => {
  const me = desk().user();
  await me.chain([
    ['goto', server.url],
    ['viewport', '500x600'],
    ['route', '/mock', '--body', 'mocked'],
  ]);
  const { pid } = (await me.json('status')).data.browser;
  process.kill(-pid, 'SIGKILL');
  await eventually(() => me.run('status')).toContain('it has died');
  const { code, stderr } = await me.try('goto', `${server.url}/mock`);
  expect([code, stderr]).toEqual([0, expect.stringContaining(`been killed. Lost: 1 tab (${server.url}/)`)]);
  expect(await me.js('[innerWidth, document.body.textContent]')).toEqual([500, 'mocked']);
  expect((await me.json('status')).data.browser.pid).not.toBe(pid);
});

test('a frozen browser costs one deadline, and is then replaced', async () => {
  const me = desk().user();
  await me.run('goto', server.url);
  process.kill(-(await me.json('status')).data.browser.pid, 'SIGSTOP');
  expect(await me.fails(1, 'snapshot', '--timeout', '100ms')).toContain('had frozen');
  expect(await me.try('goto', server.url)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Lost: 1 tab'),
  });
});

test('a crashed page gets a new tab and keeps its cookies', async () => {
  const me = desk().user();
  await me.chain([
    ['goto', server.url],
    ['cookie', 'login=1'],
  ]);
  for (const line of processesOf(me.state()).filter((each) => each.includes('--type=renderer'))) {
    process.kill(Number.parseInt(line, 10), 'SIGKILL');
  }
  await eventually(async () => (await me.try('url')).stderr).toContain('had crashed');
  await me.run('goto', server.url);
  expect(await me.js('document.cookie')).toBe('login=1');
});

test('an idle daemon ends, and the next command says so', async () => {
  const { sandbox, user } = desk();
  await user(sandbox.repo().at('.', { GSTACK_BROWSE_IDLE: '500ms' })).run('goto', server.url);
  const me = user(sandbox.at('repo'));
  const old = me.state();
  await eventually(() => processesOf(old)).toEqual([]);
  expect((await me.try('url')).stderr).toContain('idle. Lost: 1 tab');
});

test('five commands at once, on the remains of a killed start, share one daemon', async () => {
  const { sandbox, user } = desk();
  const me = user();
  await me.run('goto', server.url);
  process.kill(me.state().pid, 'SIGKILL');
  me.folder.write({ '.gstack/browse/sessions/.lock': String(2 ** 22 + 1) });
  const results = await Promise.all(
    Array.from({ length: 5 }, () => me.try('js', 'window.n = (window.n ?? 0) + 1', '--json')),
  );
  expect(results.map((result) => result.json().data).sort()).toEqual([1, 2, 3, 4, 5]);
  expect(processesOf({ folder: sandbox.dir }).filter((line) => line.includes('browse-daemon'))).toHaveLength(
    1,
  );
});

test('an upgrade restarts the daemon, and says so', async () => {
  const { sandbox, user } = desk();
  const me = user();
  for (const name of ['dist', 'LICENSE', 'package.json'])
    cpSync(join(PROJECT, name), sandbox.path('newer', name), { recursive: true });
  symlinkSync(join(PROJECT, 'node_modules'), sandbox.path('newer/node_modules'));
  await me.run('goto', server.url);
  const old = me.state();
  const { code, stderr } = await me.folder.start([
    process.execPath,
    sandbox.path('newer/dist/gstack.cjs'),
    'browse',
    'url',
  ]);
  expect([code, stderr]).toEqual([0, expect.stringContaining('another build of gstack. Lost: 1 tab')]);
  await eventually(() => processesOf(old)).toEqual([]);
});

test('restart says what it dropped, and keeps the user agent', async () => {
  const me = desk().user();
  await me.chain([
    ['goto', server.url],
    ['useragent', 'Bot/1'],
    ['cookie', 'a=b'],
  ]);
  expect((await me.try('restart')).stderr).toContain('Lost: 1 tab');
  await me.run('goto', server.url);
  expect(await me.js('[navigator.userAgent, document.cookie]')).toEqual(['Bot/1', '']);
});

test('worktrees and named sessions share nothing, and stopping one spares the others', async () => {
  const { sandbox, user } = desk();
  const repo = sandbox.repo({ 'src/a.txt': 'a' });
  repo.git('worktree', 'add', '-q', '../second');
  const users = [user(repo), user(sandbox.at('second')), user(repo, '--session', 'admin')];
  await Promise.all(
    users.map((each, at) =>
      each.chain([
        ['goto', server.url],
        ['cookie', `user${at}=1`],
      ]),
    ),
  );
  expect(await Promise.all(users.map((each) => each.js('document.cookie')))).toEqual([
    'user0=1',
    'user1=1',
    'user2=1',
  ]);
  expect(await users[2].fails(1, 'click', '@e99')).toContain('browse --session admin snapshot');

  // A copy of a project has its state file too.
  cpSync(repo.dir, sandbox.path('copy'), { recursive: true });
  expect(await user(sandbox.at('copy')).run('stop')).toBe('Not running.\n');
  await users[1].run('stop');
  expect(await user(repo.at('src')).js('document.cookie')).toBe('user0=1');
  expect(await users[2].js('document.cookie')).toBe('user2=1');
});

test("a process that has the dead daemon's id is left alone", async () => {
  const me = desk().user();
  await me.run('url');
  const state = me.state();
  const bystander = spawn('sleep', ['300'], { detached: true });
  onTestFinished(() => bystander.kill());
  process.kill(state.pid, 'SIGKILL');
  writeFileSync(me.folder.path('.gstack/browse.json'), JSON.stringify({ ...state, pid: bystander.pid }));
  await me.run('url');
  await me.run('stop');
  expect([bystander.exitCode, bystander.signalCode]).toEqual([null, null]);
});

test('it works outside a repository, from a subfolder, and past a damaged state file', async () => {
  const { sandbox, user } = desk();
  const me = user(
    sandbox.at('plain').write({ '.gstack/browse.json': '{"pid":', 'page.html': '<h1>Local</h1>' }),
  );
  chmodSync(me.folder.path('.gstack/browse.json'), 0o600);
  await me.run('goto', 'page.html');
  expect(await user(me.folder.at('deeper')).run('text')).toContain('Local');
  me.folder.git('init', '-q');
  expect(me.folder.git('status', '--porcelain', '-uall')).not.toContain('browse');
  expect(dirname(me.state().folder)).not.toContain('plain');
});

test('the socket says nothing without the token', async () => {
  const me = desk().user();
  await me.run('goto', server.url);
  const steps = [{ name: 'status', args: [], flags: {} }];
  for (const request of [
    'GET /health HTTP/1.1\r\n\r\n',
    `${JSON.stringify({ steps, token: 'guess' })}\n`,
    'null\n',
  ]) {
    const socket = connect(join(me.state().folder, 'socket'));
    socket.write(request);
    expect(await text(socket)).toBe('');
  }
  expect(await me.run('status')).not.toContain(me.state().token);
});

test('a busy page is waited for, and its login is kept', async () => {
  const me = desk().user();
  await me.chain([
    ['goto', server.url],
    ['cookie', 'login=1'],
  ]);
  const { pid } = me.state();
  const busy = me.run(
    'js',
    "navigator.sendBeacon('/busy'); for (const end = Date.now() + 4000; Date.now() < end; );",
  );
  await eventually(() => server.requests.some(({ url }) => url === '/busy')).toBe(true);
  const next = await me.try('js', 'document.cookie');
  expect([next.code, next.stderr, next.stdout]).toEqual([0, '', expect.stringContaining('login=1')]);
  await busy;
  expect(me.state().pid).toBe(pid);
});

test('an endless loop costs one deadline; status, leaving and stop still work', async () => {
  const me = desk().user();
  const looping = server.add("<button onclick='setInterval(() => { for (;;); })'>Spin</button>");
  const spin = async () => {
    await me.run('goto', looping);
    await me.try('click', 'button', '--timeout', '3s');
    await eventually(async () => (await me.try('snapshot', '--timeout', '500ms')).stderr).toContain(
      'does not respond',
    );
  };
  await spin();
  expect(await me.run('goto', server.url)).toContain('its script was stopped');
  expect(await me.js('new Promise((resolve) => setTimeout(resolve, 1, 7))')).toBe(7);

  await spin();
  const stuck = me.try('snapshot', '--timeout', '2m');
  await eventually(async () => (await me.json('status')).data.busy).toBe(true);
  const state = me.state();
  await me.run('stop');
  expect((await stuck).code).toBe(1);
  await eventually(() => processesOf(state)).toEqual([]);
});

test('a server that never answers does not hold up the next page', async () => {
  const me = desk().user();
  expect(await me.fails(1, 'goto', `${server.url}/never`, '--timeout', '1s')).toContain('still loading');
  expect(await me.run('goto', server.url)).toContain('(200)');
});
