import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { links, page, script } from './pages.js';
import { json, serve, status } from './sites.js';

// One round, and a second only when the first saw something.
const BRIEF = ['--duration', '1ms', '--interval', '10ms'];
const OLD_ERROR = script('console.error("old news")');

test('alerts on each kind of problem that is new and lasts, by exit code, JSON and a command', async () => {
  const paths = ['/down', '/blank', '/throws', '/lost', '/slow'];
  const site = await serve({
    '/': page(`Home${OLD_ERROR}`, { frame: `<nav>${links('/logout', ...paths)}</nav>` }),
    '*': page('Fine'),
  });
  const sandbox = machine();
  const baseline = await json(sandbox, 'canary', site.url, '--baseline');
  expect(baseline.pages.map(({ path }) => path)).toEqual(['/', ...paths]);

  Object.assign(site.routes, {
    '/down': status(503),
    '/blank': page(''),
    '/throws': page(`Text${script('boot()')}`),
    '/lost': page('Text<script src="/app.js"></script>'),
    '/app.js': status(404),
    '/slow': () => sleep(baseline.pages.at(-1).loadMs * 2 + 400, page('Fine')),
  });
  const result = await json(sandbox, 'canary', site.url, ...BRIEF, '--on-alert', 'cat > alerts.json');
  // On a busy machine any page may be slow.
  const alerts = result.alerts.filter(({ kind, page }) => kind !== 'slow' || page === '/slow');
  expect(alerts.map(({ page, kind, round }) => [page, kind, round])).toEqual([
    ['/down', 'load-failure', 2],
    ['/blank', 'blank-page', 2],
    ['/throws', 'console-error', 2],
    ['/lost', 'not-found', 2],
    ['/slow', 'slow', 2],
  ]);
  expect(result).toMatchObject({ code: 1, healthy: false });
  expect(JSON.parse(sandbox.read('alerts.json')).alerts).toEqual(result.alerts);
  expect(site.requests).not.toContain('GET /logout');
});

test('a problem in one round only is noted, and no alert', async () => {
  let visits = 0;
  const site = await serve({
    '/': (...exchange) => (++visits === 1 ? status(500)(...exchange) : page('Fine')),
  });
  expect(await json(machine(), 'canary', site.url, '--pages', '/', ...BRIEF)).toMatchObject({
    code: 0,
    healthy: true,
    rounds: 2,
    alerts: [],
    transient: [{ kind: 'load-failure', round: 1 }],
  });
});

test('a site that is down alerts without a baseline, and gives none', async () => {
  const site = await serve({});
  site.stop();
  expect(await json(machine(), 'canary', site.url, ...BRIEF)).toMatchObject({
    code: 1,
    alerts: [{ kind: 'load-failure' }],
  });
  expect((await json(machine(), 'canary', site.url, '--baseline')).code).toBe(2);
});

test.each([
  ['between rounds', page('Fine'), '10m', 2],
  ['after an alert has run its command', status(500), '10ms', 1],
])('Ctrl-C %s still gives the report', async (_when, answer, interval, code) => {
  const site = await serve({ '/': answer });
  const running = machine().gstackAsync(
    'canary',
    site.url,
    '--interval',
    interval,
    '--on-alert',
    'true',
    '--json',
  );
  running.child.stderr.on('data', function stop(line) {
    if (!line.includes(code === 1 ? 'Round 3' : 'Round 1')) return;
    running.child.stderr.off('data', stop);
    running.child.kill('SIGINT');
  });
  const result = await running;
  expect(result.json()).toMatchObject({ interrupted: true, healthy: false, pages: [{ path: '/' }] });
  expect(result.code).toBe(code);
});
