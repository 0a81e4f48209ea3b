import { chmodSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { browserProgram } from '../support/browser-program.js';
import { PROJECT } from '../support/sandbox.js';
import { desk, nameBrowser, site } from './support.js';

const server = await site({
  '/login':
    '<button onclick="document.cookie = `login=1`; localStorage.a = 1; sessionStorage.b = 2">Log in</button>',
});

function script(sandbox, path, body) {
  sandbox.write({ [path]: `#!/bin/sh\n${body}\n` });
  chmodSync(sandbox.path(path), 0o755);
  return sandbox.path(path);
}

/** The real browser, never with a window, behind a script that notes how it was asked for. */
function spyBrowser(sandbox) {
  const log = sandbox.path('launches');
  nameBrowser(
    sandbox,
    script(sandbox, 'spy', `echo "$*" >> "${log}"\nexec "${browserProgram()}" --headless "$@"`),
  );
  return () => sandbox.read('launches').trim().split('\n');
}

test('the browser in the settings is used, with no background networking, and sandboxed unless root', async () => {
  const { sandbox, user } = desk();
  const launches = spyBrowser(sandbox);
  const { code, stderr } = await user().try('url');
  const isRoot = process.getuid() === 0;
  expect(code).toBe(0);
  expect(launches()[0]).toContain('--disable-background-networking');
  expect(launches()[0].includes('--no-sandbox')).toBe(isRoot);
  expect(stderr.includes('sandbox is off')).toBe(isRoot);
});

test('a sandbox that cannot start is recognised, and the next try reads the settings again', async () => {
  const { sandbox, user } = desk();
  const me = user();
  nameBrowser(
    sandbox,
    script(sandbox, 'broken', 'echo "FATAL: No usable sandbox! Update your kernel" >&2; exit 1'),
  );
  expect(await me.fails(2, 'url')).toMatch(/could not start its sandbox.*\nFix: Install/);
  nameBrowser(sandbox, sandbox.path('missing'));
  expect(await me.fails(2, 'url')).toContain('is not a program');
  nameBrowser(sandbox, browserProgram());
  await me.run('url');
});

test.skipIf(process.platform !== 'linux')(
  'with no browser, it names the path sought and its own installer',
  async () => {
    const { sandbox, user } = desk();
    const repo = sandbox.repo({
      'node_modules/playwright/package.json': { name: 'playwright', version: '1.0.0' },
    });
    sandbox.write({ 'home/.config': null }).at('bin');
    symlinkSync(repo.sh('command -v git').stdout.trim(), sandbox.path('bin/git'));
    const output = await user(repo.at('.', { PATH: sandbox.path('bin') })).fails(2, 'url');
    expect(output).toContain(`no browser at ${sandbox.path('home/.cache/ms-playwright')}`);
    expect(output).toContain(`Fix: node ${PROJECT}/node_modules/playwright/cli.js install`);
  },
);

test('handoff and resume carry tabs, cookies and storage, and a crash keeps the mode', async () => {
  const { sandbox, user } = desk();
  const launches = spyBrowser(sandbox);
  const me = user();
  expect(await me.fails(1, 'resume')).toContain('no handoff');
  await me.chain([
    ['goto', `${server.url}/login?first`],
    ['cookie', 'before=1'],
    ['newtab', '/login'],
  ]);
  expect(await me.run('handoff')).toContain('resume');
  await me.run('click', 'button');
  expect(await me.run('resume')).toContain(`At ${server.url}/login`);
  expect(await me.js('[document.cookie, localStorage.a, sessionStorage.b]')).toEqual([
    'before=1; login=1',
    '1',
    '2',
  ]);
  expect((await me.json('tabs')).data.map((tab) => tab.url)).toEqual([
    `${server.url}/login?first`,
    `${server.url}/login`,
  ]);

  await me.run('handoff');
  process.kill(me.state().pid, 'SIGKILL');
  await me.run('url');
  expect(launches().map((line) => line.includes('--headless'))).toEqual([true, false, true, false, false]);
});

test('a handoff with no display loses nothing', async () => {
  const { sandbox, user } = desk();
  const body = `case "$*" in *--headless*) exec "${browserProgram()}" "$@";; esac; echo "Missing X server or DISPLAY" >&2`;
  nameBrowser(sandbox, script(sandbox, 'no-display', body));
  const me = user();
  await me.chain([
    ['goto', `${server.url}/login`],
    ['click', 'button'],
  ]);
  expect(await me.fails(2, 'handoff')).toContain('cookie-import');
  expect(await me.js('document.cookie')).toBe('login=1');
});
