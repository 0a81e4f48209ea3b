import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { listFlows, replayFlow } from '@gstack/browser';
import { buildSync } from 'esbuild';
import { chromium } from 'playwright';
import { expect, onTestFinished, test, vi } from 'vitest';
import { browserProgram } from '../support/browser-program.js';
import { PROJECT } from '../support/sandbox.js';
import { sharedBrowser } from './support.js';

const [bundle] = buildSync({
  entryPoints: [join(import.meta.dirname, 'fixtures/app.jsx')],
  bundle: true,
  jsx: 'automatic',
  write: false,
}).outputFiles;
const orders = [];
const { me, server, open } = await sharedBrowser({
  '/': '<div id=root></div><script src=/app.js></script>',
  '/app.js': (_, response) => response.end(bundle.text),
  '/api/orders': async (request, response) => response.end(String(orders.push(await json(request)))),
  '/frame': '<button onclick="textContent = `Paid`">Pay</button>',
});
const ORDER = { name: "Ann O'Neil", password: 'correct horse', size: 'l', gift: true };

async function placeOrder() {
  await me.chain([
    ['goto', server.url],
    ['wait', 'a'],
  ]);
  const link = await me.ref('New order');
  expect(await me.run('click', link)).toContain(`navigated: ${server.url}/new`);
  await me.run('wait', 'form');
  expect(await me.fails(1, 'click', link)).toContain('stale');
  await me.run('fill', await me.ref('Name'), ORDER.name);
  await me.run('fill', await me.ref('Password'), ORDER.password);
  await me.run('select', await me.ref('Size'), 'Large');
  await me.run('check', await me.ref('Gift'));
  expect(await me.fails(1, 'fill', await me.ref('Frozen'), 'water')).toContain('reads "ice"');
  expect(await me.run('html')).not.toContain(ORDER.password);
  await me.run('click', await me.ref('Place order'));
  await me.run('wait', '--text', `Thanks, ${ORDER.name}`);
}

function runPlaywright(env, ...args) {
  if (!me.folder.has('node_modules'))
    symlinkSync(join(PROJECT, 'node_modules'), me.folder.path('node_modules'));
  return me.folder.start(
    [process.execPath, 'node_modules/playwright/cli.js', 'test', '-c', '.gstack/flows', ...args],
    { env },
  );
}

test("a React app's state follows what is filled, and its router is followed", async () => {
  await placeOrder();
  expect(orders).toEqual([ORDER]);
  expect(await me.run('back')).toContain('/new');
});

test('a recording is a Playwright test that passes, and that replays on any page', async () => {
  await me.chain([
    ['goto', 'about:blank'],
    ['record', 'start'],
  ]);
  await placeOrder();
  await me.chain([['click', 'button >> nth=1'], ['dialog-accept'], ['wait', '--text', 'Cancelled']]);
  expect(await me.fails(2, 'record', 'stop')).toContain('Recording goes on');
  expect(await me.run('record', 'stop', 'order')).toContain('GSTACK_PASSWORD=');

  const source = me.folder.read('.gstack/flows/order.flow.mjs');
  expect(source).toContain("await page.getByRole('button', { name: 'Place order', exact: true }).click();");
  expect(source).not.toMatch(/correct horse|Frozen|gstack=/);
  orders.length = 0;
  const { code, output } = await runPlaywright({ GSTACK_PASSWORD: ORDER.password }, 'order.flow.mjs');
  expect(code, output + source).toBe(0);

  const browser = await chromium.launch({ executablePath: browserProgram() });
  onTestFinished(() => browser.close());
  onTestFinished(() => vi.unstubAllEnvs());
  const [flow] = listFlows(me.folder.dir);
  const replay = async () => replayFlow(flow, await browser.newPage(), { baseUrl: server.otherUrl });
  expect(await replay()).toMatchObject({ passed: false, step: expect.stringContaining('GSTACK_PASSWORD') });
  vi.stubEnv('GSTACK_PASSWORD', ORDER.password);
  expect(await replay()).toEqual({ passed: true });
  expect(orders).toEqual([ORDER, ORDER]);
});

test('frames, tabs, keys, files and mocks are recorded too', async () => {
  me.folder.write({ 'a.txt': 'A' });
  await open(`<iframe title=Payment src=/frame></iframe><a href=/frame target=_blank>Pop</a><input type=file aria-label=File><input id=q value=a>
    <input type=checkbox id=styled hidden><label for=styled>Styled</label><p id=out></p>`);
  const { code, output } = await me.chain([
    ['record', 'start', 'rest'],
    ['frame', 'iframe'],
    ['click', 'button'],
    ['wait', '--text', 'Paid'],
    ['frame', 'main'],
    ['upload', '[type=file]', 'a.txt'],
    ['type', '#q', 'b'],
    ['press', 'End'],
    ['check', '#styled'],
    ['is', 'checked', '#styled'],
    ['scroll', 'down'],
    ['route', '/api/x', '--body', 'mocked'],
    ['js', 'out.textContent = q.value + await (await fetch("/api/x")).text()'],
    ['wait', '--text', 'abmocked'],
    ['click', 'a'],
    ['tab', '2'],
    ['click', 'button'],
    ['closetab'],
    ['newtab', '/frame'],
    ['is', 'visible', 'button'],
    ['cookie', 'a=b'],
    ['record', 'stop'],
  ]);
  expect([code, output]).toEqual([0, expect.stringContaining('Not in the test: cookie.')]);
  const run = await runPlaywright({}, 'rest.flow.mjs');
  expect(run.code, run.output + me.folder.read('.gstack/flows/rest.flow.mjs')).toBe(0);
});
