// `gstack browse` beside agent-browser and @playwright/cli, all on the same browser.
// BROWSE_BENCH=small,large-playwright,app-cold,memory picks parts. BROWSE_BENCH_BROWSER names the browser.
import { Sandbox } from '../test/support/sandbox.js';
import { PAGES, servePages } from './browse/pages.mjs';
import { makeTools } from './browse/tools.mjs';
import { compare, installPeers, target } from './harness.mjs';

const wants = (part) => process.env.BROWSE_BENCH?.split(',').includes(part) ?? true;
const modules = installPeers('browse', [
  'agent-browser@0.41.2',
  '@playwright/cli@0.1.22',
  'swagger-ui-dist@5.29.0',
]);
const sandbox = new Sandbox();
const server = await servePages(modules);
const { gstack, native, launcher, playwright } = makeTools(sandbox, modules);

/** goto, snapshot, 8 x (fill, click), snapshot, screenshot. A batch is two calls, since refs are read first. */
async function flow(tool, page, batched) {
  const run = batched ? tool.batch : tool.calls;
  const snapshot = await run([tool.goto(server.url + page.path), tool.snapshot]);
  const actions = Array.from({ length: 8 }, (_, at) => [
    ['fill', tool.refOf(snapshot, page.field(at)), page.text(at)],
    ['click', tool.refOf(snapshot, page.button(at))],
  ]);
  await run([...actions.flat(), tool.snapshot, tool.screenshot]);
}

/** A flow that did nothing measures nothing. Each run is checked, off the clock, before the next. */
async function compareFlows(title, page, tools, batched, rounds) {
  let last;
  const check = async () => {
    if (last && !(await last.evaluate(page.isDone)).includes('true'))
      throw new Error(`${last.name} did not finish the flow.`);
  };
  const cases = tools.map((tool) => {
    const run = async () => {
      await flow(tool, page, batched);
      last = tool;
    };
    return [tool.name, { prepare: check, run }];
  });
  const times = await compare(title, Object.fromEntries(cases), rounds);
  await check();
  return (tool) => times[tool.name] / times[gstack.name];
}

async function flows(name, page) {
  const chained = await compareFlows(`${page.title}, 20 steps as a chain`, page, [gstack, native], true, 7);
  target("agent-browser's batch / ours", chained(native), { atLeast: name === 'large' ? 2 : 1 });
  const called = await compareFlows(`${page.title}, 20 calls`, page, [gstack, launcher, native], false, 5);
  target("agent-browser's npm launcher / ours", called(launcher), { atLeast: 1 });

  // Refs get longer as a session goes on; this counts a new one's.
  await gstack.stop();
  await gstack.calls([gstack.goto(server.url + page.path)]);
  const snapshot = await gstack.calls([gstack.snapshot]);
  const bytes = Buffer.byteLength(snapshot) / snapshot.match(/^ *@e/gm).length;
  if (name === 'app') console.log(`  snapshot -i, bytes an element: ${bytes.toFixed(1)}`);
  else target('snapshot -i, bytes an element', bytes, { atMost: 30 });
}

async function besidePlaywright(page) {
  await playwright.open();
  const ratio = await compareFlows(`${page.title}, 20 calls`, page, [gstack, playwright], false, 2);
  target('@playwright/cli / ours', ratio(playwright), { atLeast: 10 });
  await playwright.stop();
}

async function coldStart(page) {
  const stopAll = async () => {
    await Promise.all([gstack.stop(), native.stop()]);
    await new Promise((resolve) => setTimeout(resolve, 500));
  };
  const cases = [gstack, native].map((tool) => [
    tool.name,
    { prepare: stopAll, run: () => tool.calls([tool.goto(server.url + page.path), tool.snapshot]) },
  ]);
  const times = await compare(
    `${page.title}, cold start to the first snapshot`,
    Object.fromEntries(cases),
    7,
  );
  target('ours / agent-browser', times[gstack.name] / times[native.name], { atMost: 1.3 });
}

async function memory() {
  await gstack.stop();
  console.log('\nThe daemon over 2,000 commands: the flow 100 times, every fifth on the large page');
  const sizes = [];
  for (let round = 1; round <= 100; round++) {
    await flow(gstack, round % 5 === 0 ? PAGES.large : PAGES.small, true);
    if (round % 10 === 0) sizes.push(JSON.parse(await gstack.calls([['status', '--json']])).data.memoryMb);
  }
  console.log(`  MB after each 200 commands: ${sizes.join(' ')}`);
  target('most MB', Math.max(...sizes), { atMost: 130 });
}

async function cleanUp() {
  await Promise.allSettled([gstack, native, playwright].map((tool) => tool.stop()));
  server.close();
  sandbox.remove();
}

// The daemons would outlive an interrupted run.
for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, () => cleanUp().finally(() => process.exit(1)));

try {
  for (const [name, page] of Object.entries(PAGES)) {
    if (wants(name)) await flows(name, page);
    if (wants(`${name}-playwright`)) await besidePlaywright(page);
    if (wants(`${name}-cold`)) await coldStart(page);
  }
  if (wants('memory')) await memory();
} finally {
  await cleanUp();
}
