// Snapshots, clicks, fills and screenshots bypass Playwright for speed. These tests hold them to its results.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { chromium } from 'playwright';
import { PNG } from 'pngjs';
import { afterAll, expect, test } from 'vitest';
import { browserProgram } from '../support/browser-program.js';
import { sharedBrowser } from './support.js';

const { me, server } = await sharedBrowser();
const browser = await chromium.launch({ executablePath: browserProgram() });
afterAll(() => browser.close());
const page = await browser.newPage();

async function openInBoth(html) {
  const url = server.add(html);
  await Promise.all([me.run('goto', url), page.goto(url)]);
}

const NAMED =
  /^(button|link|textbox|searchbox|spinbutton|slider|checkbox|radio|switch|combobox|listbox|tab|menuitem|heading|navigation|region|table|columnheader|rowheader|progressbar)$/;

async function expectSameNames(html) {
  await openInBoth(html);
  const flatten = (nodes = []) => nodes.flatMap((node) => [node, ...flatten(node.children)]);
  const theirs = flatten(await page.ariaSnapshotJSON()).map(({ role, name = '' }) => [role, name]);
  const ours = (await me.lines('--all')).map((line) => {
    const [, role, name = '""'] = /\[(\w+)\](?: ("(?:[^"\\]|\\.)*"))?/.exec(line);
    return [role, JSON.parse(name)];
  });
  const named = (pairs) => pairs.filter(([role]) => NAMED.test(role)).map((pair) => pair.join(': '));
  expect(named(ours).length).toBeGreaterThan(50);
  expect(named(ours)).toEqual(named(theirs));
}

test('roles and names', () =>
  expectSameNames(readFileSync(join(import.meta.dirname, 'fixtures/names.html'), 'utf8')));

test('names from generated markup', () => {
  const word = fc.constantFrom('Save', ' 1', 'é ', ' ', '😀', 'a&amp;b', '<img alt="pic">', '<br>');
  const attribute = fc.constantFrom(
    '',
    'hidden',
    'aria-hidden=true',
    'aria-label=label',
    'title=tip',
    'style=display:block',
    'style=display:inline-block',
  );
  const { content } = fc.letrec((tie) => ({
    content: fc
      .array(fc.oneof({ maxDepth: 3 }, word, tie('element')), { maxLength: 3 })
      .map((parts) => parts.join('')),
    element: fc.tuple(attribute, tie('content')).map(([given, inside]) => `<span ${given}>${inside}</span>`),
  }));
  return expectSameNames(
    fc
      .sample(content, { seed: 7, numRuns: 200 })
      .map((inside) => `<button>${inside}</button>`)
      .join(''),
  );
});

const NOTE_EVENTS = `<script>events = [];
for (const type of ['pointerdown', 'mousedown', 'focusin', 'pointerup', 'mouseup', 'click', 'dblclick', 'contextmenu', 'beforeinput', 'input', 'change']) {
  addEventListener(type, (e) => events.push([type, e.target.localName, e.isTrusted, e.button, e.buttons, e.detail, e.data].join()));
}</script>`;

/** Whether it worked, and what the page saw. */
async function expectSameOutcome(html, [works, ours, theirs]) {
  await openInBoth(html + NOTE_EVENTS);
  const read = '[events, document.querySelector("#it").value ?? document.querySelector("#it").textContent]';
  const [own, reference] = await Promise.all([
    me.try(...ours, '--timeout', works ? '30s' : '1s'),
    theirs(page.locator('#it'), { timeout: works ? 30_000 : 500 }).then(
      () => true,
      () => false,
    ),
  ]);
  expect([own.code === 0, reference], own.output).toEqual([works, works]);
  expect(await me.js(read)).toEqual(await page.evaluate(read));
}

test.each([
  ['a button', true, '<button id=it>Go</button>'],
  ['a checkbox', true, '<input type=checkbox id=it>'],
  ['below the fold', true, '<button id=it style="margin-top: 3000px">Go</button>'],
  [
    'in a scrolled pane',
    true,
    '<div style="height: 80px; overflow: auto"><button id=it style="margin-top: 500px">Go</button></div>',
  ],
  [
    'under a sticky footer',
    true,
    '<p style="height: 660px"></p><button id=it>Go</button><p style="height: 900px"></p><div style="position: fixed; inset: auto 0 0; height: 99px"></div>',
  ],
  ['a link over two lines', true, '<p style="width: 90px">Some text <a id=it href=#>and more of it</a>'],
  ['rotated', true, '<button id=it style="margin: 90px; transform: rotate(45deg)">Go on</button>'],
  [
    'sliding in',
    true,
    '<style>@keyframes in { from { translate: 900px } }</style><button id=it style="animation: in .5s">Go</button>',
  ],
  [
    'an icon that lets clicks through',
    true,
    '<button><span id=it style="pointer-events: none">x</span></button>',
  ],
  ['disabled', false, '<fieldset disabled><button id=it>Go</button></fieldset>'],
  ['said to be disabled', false, '<button id=it aria-disabled=true>Go</button>'],
  ['hidden', false, '<button id=it style="visibility: hidden">Go</button>'],
  ['covered', false, '<button id=it>Go</button><div style="position: fixed; inset: 0"></div>'],
  ['behind a modal', false, '<button id=it>Go</button><dialog id=d></dialog><script>d.showModal()</script>'],
  ['off the screen', false, '<button id=it style="position: fixed; left: -999px">Go</button>'],
])('click: %s', (_, works, html) =>
  expectSameOutcome(html, [works, ['click', '#it'], (it, options) => it.click(options)]),
);

test('double and right clicks', async () => {
  await expectSameOutcome('<button id=it>Go</button>', [
    true,
    ['click', '#it', '--double'],
    (it) => it.dblclick(),
  ]);
  await expectSameOutcome('<button id=it>Go</button>', [
    true,
    ['click', '#it', '--right'],
    (it) => it.click({ button: 'right' }),
  ]);
});

test.each([
  ['<input id=it value=old>', 'new 😀', true],
  ['<input id=it value=old>', '', true],
  ['<textarea id=it>old</textarea>', 'two\nlines', true],
  ['<div id=it contenteditable>old <b>text</b></div>', 'new', true],
  ['<input id=it type=number value=1>', '2.5', true],
  ['<input id=it type=date>', '2020-02-29', true],
  ['<input id=it type=number>', 'many', false],
  ['<input id=it readonly>', 'x', false],
  ['<button id=it>Go</button>', 'x', false],
])('fill %s with %j', (html, text, works) =>
  expectSameOutcome(html, [works, ['fill', '#it', text], (it, options) => it.fill(text, options)]),
);

test('screenshots', async () => {
  await openInBoth(
    '<h1>Title</h1><div style="height: 1500px; background: linear-gradient(red, red 50%, blue 50%)"></div>',
  );
  for (const fullPage of [false, true]) {
    const { path } = (await me.json('screenshot', ...(fullPage ? ['--full'] : []))).data;
    const [ours, theirs] = [readFileSync(path), await page.screenshot({ fullPage })].map(
      (png) => PNG.sync.read(png).data,
    );
    expect(ours.equals(theirs)).toBe(true);
  }
});
