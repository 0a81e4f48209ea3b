// QA's speed and memory, and how often the benchmark is wrong while another core is busy.
// All of it takes about half an hour. QA_BENCH picks parts and run counts: QA_BENCH=speed,identical:10
import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { blockFor, button, links, padding, page, script } from '../test/qa/pages.js';
import { Sandbox } from '../test/support/sandbox.js';
import { expectCode, target } from './harness.mjs';

const sandbox = new Sandbox();

/** Each page has a menu, a table, a dialog and a form, so each costs about six actions. */
function siteOf(count) {
  const paths = Array.from({ length: count }, (_, at) => (at === 0 ? 'index.html' : `page-${at}.html`));
  const rows = Array.from({ length: 40 }, (_, at) => `<tr><td>Item ${at}</td><td>$${at}.00</td></tr>`).join(
    '',
  );
  const body = (
    path,
    at,
  ) => `<h1>${path}</h1><table>${rows}</table>${links(...paths.slice(at * 6 + 1, at * 6 + 7))}
    ${button('Details', 'box.showModal()')}<dialog id="box">${button('Close', 'box.close()')}</dialog>
    ${button('Like', "this.textContent = 'Liked'")}
    <form onsubmit="event.preventDefault(); said.textContent = 'Sent'"><label>Name <input required></label>
    <label>Email <input type="email" required></label><button>Send</button></form><p id="said"></p>`;
  const frame = `<nav>${links(...paths.slice(0, 5))}</nav>`;
  return Object.fromEntries(paths.map((path, at) => [path, page(body(path, at), { frame })]));
}

/** A page that renders a thousand rows from 200 kB of script. */
function appWith({ bytes = 200_000, blockMs = 0 }) {
  const render = `list.innerHTML = Array.from({ length: 1000 }, (_, at) => '<li>Row ' + at + '</li>').join('');`;
  return {
    'index.html': page(
      `<h1>Shop</h1><ul id="list"></ul><script src="/app.js"></script>${script(blockFor(blockMs))}`,
    ),
    'app.js': padding(bytes) + render,
  };
}

/** The memory of a process and all that it started, with shared pages counted once. Linux only. */
function treeMegabytes(pid) {
  try {
    const own = Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]) / 1024;
    const childrenOf = (task) =>
      readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [];
    return readdirSync(`/proc/${pid}/task`)
      .flatMap(childrenOf)
      .reduce((sum, child) => sum + treeMegabytes(child), own);
  } catch {
    // It has just ended.
    return 0;
  }
}

async function timed(...args) {
  const started = performance.now();
  const running = sandbox.gstackAsync(...args, '--json');
  let megabytes = 0;
  const watch = setInterval(() => {
    megabytes = Math.max(megabytes, treeMegabytes(running.child.pid));
  }, 500);
  const result = await running.finally(() => clearInterval(watch));
  return { seconds: (performance.now() - started) / 1000, megabytes, ...expectCode(result).json() };
}

async function speed() {
  console.log('\nSpeed, one run each');
  for (const count of [7, 70]) sandbox.at(`site-${count}`).write(siteOf(count));
  const [small, large] = [await timed('qa', 'site-7'), await timed('qa', 'site-70')];
  target(`qa, ${small.pages.length} pages and ${small.actions} actions, seconds`, small.seconds, {
    atMost: 30,
  });
  target(`qa, ${large.pages.length} pages and ${large.actions} actions, seconds`, large.seconds, {
    atMost: 300,
  });
  target('70 pages over 7 pages', large.seconds / small.seconds, { atMost: 10 });
  target('peak memory with the browser, MB', large.megabytes, { atMost: 1000 });
  target('benchmark of one page, seconds', (await timed('benchmark', 'base', '--against', 'base')).seconds, {
    atMost: 30,
  });
}

async function flaggedShare(name, change, runs) {
  sandbox.at(name).write(appWith(change));
  const spinner = spawn(process.execPath, [
    '-e',
    'for (const parent = process.ppid; process.ppid === parent; );',
  ]);
  let [flagged, longest] = [0, 0];
  try {
    for (let run = 0; run < runs; run++) {
      const result = await sandbox.gstackAsync('benchmark', name, '--against', 'base', '--json');
      const { passed, inconclusive, durationMs } = result.json();
      if (!inconclusive) expectCode(result, Number(!passed));
      flagged += Number(!passed);
      longest = Math.max(longest, durationMs / 1000);
    }
  } finally {
    spinner.kill();
  }
  console.log(`\n${name}: flagged ${flagged} of ${runs}; the longest run took ${longest.toFixed(1)} s`);
  return flagged / runs;
}

const PARTS = {
  speed,
  identical: async (runs = 50) =>
    target('share', await flaggedShare('identical', {}, runs), { atMost: 0.02 }),
  blocking: async (runs = 20) =>
    target('share', await flaggedShare('blocking', { blockMs: 150 }, runs), { atLeast: 0.95 }),
  bytes: async (runs = 20) =>
    target('share', await flaggedShare('bytes', { bytes: 230_000 }, runs), { atLeast: 0.95 }),
};

try {
  sandbox.at('base').write(appWith({}));
  for (const part of process.env.QA_BENCH?.split(',') ?? Object.keys(PARTS)) {
    const [name, runs] = part.split(':');
    await PARTS[name](runs && Number(runs));
  }
} finally {
  sandbox.remove();
}
