import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { sharedBrowser } from './support.js';

const NOTE_CLICKS =
  '<script>clicked = []; addEventListener("click", (e) => clicked.push(e.composedPath()[0].textContent))</script>';
const { me, server, open } = await sharedBrowser({
  '/sandboxed': (_, response) => {
    response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': 'sandbox' });
    response.end('<input type=checkbox aria-label=Far style="margin-top: 2000px">');
  },
  '/late': (_, response) => setTimeout(() => response.end('Late'), 3000),
  '/form':
    '<input aria-label="Card"><button onclick="this.textContent = `Paid ${document.querySelector(`input`).value}`">Pay</button>',
});

test('"Save 1" and "Save 10" are told apart, and a ref stays with its element', async () => {
  await open(`<button>Save 10</button><button>Save 1</button>${NOTE_CLICKS}`);
  const [one, ten] = [await me.ref('Save 1'), await me.ref('Save 10')];
  await me.js('document.body.insertAdjacentHTML("afterbegin", "<button>New</button>")');
  expect([one, ten]).not.toContain(await me.ref('New'));
  expect(await me.run('click', one)).toBe(`Clicked ${one} [button] "Save 1".\n`);
  await me.run('click', ten);
  expect(await me.js('clicked')).toEqual(['Save 1', 'Save 10']);
});

test('refs leave no trace in the page', async () => {
  await open(`<button>Go</button><script>changes = 0; before = Object.keys(window).length + 1;
    new MutationObserver((all) => changes += all.length).observe(document, { subtree: true, attributes: true, childList: true })</script>`);
  await me.run('snapshot', '-a', '-C');
  await me.run('click', await me.ref('Go'));
  expect(await me.js('[changes, Object.keys(window).length - before]')).toEqual([0, 0]);
});

test('a new document makes every ref stale, even on the same page', async () => {
  await open('<a href="">Again</a><button>Go</button>');
  const old = await me.ref('Go');
  expect(await me.run('click', await me.ref('Again'))).toContain('loaded again');
  expect(await me.ref('Go')).not.toBe(old);
  expect(await me.fails(1, 'click', old)).toMatch(/is stale.*\nFix: Take a new snapshot/);
  expect(await me.fails(1, 'click', '@e999999')).toContain('No snapshot has shown');
});

test('a click that opens a tab answers once that tab can be switched to', async () => {
  await open('<a href=/late target=_blank>Pop</a>');
  const [, tab] = /opened tab (\d+)/.exec(await me.run('click', 'a')) ?? [];
  await me.run('closetab', String(tab));
});

test('a re-rendered element is found again, and that is said', async () => {
  await open(`<div id=box><button>Save</button></div>${NOTE_CLICKS}`);
  const ref = await me.ref('Save');
  await me.js('box.innerHTML = box.innerHTML');
  expect(await me.run('click', ref)).toContain('had been re-rendered');
  expect(await me.js('clicked')).toEqual(['Save']);
});

const row = (name) => `<li>${name} <button>Delete</button></li>`;
test.each([
  ['the other of two', row('Ann') + row('Bob'), 'box.firstChild.remove()'],
  ['one in another row', row('Ann'), `box.innerHTML = '${row('Bob')}'`],
  ['two in place of one', row('Ann'), 'box.innerHTML += box.innerHTML'],
  ['one on another route', row('Ann'), 'history.pushState(null, "", "/bob"); box.innerHTML = box.innerHTML'],
])('a look-alike is not taken for it: %s', async (_, html, change) => {
  await open(`<ul id=box>${html}</ul>${NOTE_CLICKS}`);
  const ref = await me.ref('Delete');
  await me.js(change);
  expect(await me.fails(1, 'click', ref)).toContain('stale');
  expect(await me.js('clicked')).toEqual([]);
});

test.each([
  ['cross-origin', () => `<iframe src="${server.otherUrl}/form"></iframe>`],
  ['presentational', () => '<iframe role=presentation src="/form"></iframe>'],
  [
    'nested',
    () =>
      `<iframe width=500 src="${server.add('<iframe src="/form"></iframe>').replace(server.url, server.otherUrl)}"></iframe>`,
  ],
])('a %s frame has refs that work', async (_, html) => {
  await open(`<div style="height: 2000px"></div>${html()}`);
  await me.run('wait');
  await me.run('fill', await me.ref('Card'), '42');
  await me.run('type', '43');
  await me.run('click', await me.ref('Pay'));
  await me.ref('Paid 4243');
});

test('documents that may run no script can be acted on, with no false error', async () => {
  await open('<iframe sandbox srcdoc="<input aria-label=Inner>"></iframe>');
  expect((await me.json('fill', await me.ref('Inner'), 'x')).effects).toBeUndefined();
  await me.run('goto', '/sandboxed');
  expect((await me.json('check', await me.ref('Far'))).effects).toBeUndefined();
  await me.run('snapshot', '-a');
});

test('frame moves selectors and scripts into a frame until main', async () => {
  await open(`<h1>Outer</h1><iframe src="${server.otherUrl}/form"></iframe>`);
  await me.run('wait');
  expect(await me.fails(1, 'frame', 'h1')).toContain('not a frame');
  await me.chain([
    ['frame', 'iframe'],
    ['fill', 'input', '7'],
    ['click', 'button'],
  ]);
  expect(await me.js('[location.pathname, document.body.textContent]')).toEqual(['/form', 'Paid 7']);
  await me.run('frame', 'main');
  expect(await me.run('text')).toContain('Outer');
});

test('open shadow roots are listed, read and clicked', async () => {
  await open(`<div><template shadowrootmode=open><p>Inside</p><button onclick="window.hit = 1"><slot></slot></button></template>Slotted</div>
    <div><template shadowrootmode=closed><button>Closed</button></template></div>`);
  await me.run('click', await me.ref('Slotted'));
  expect(await me.js('hit')).toBe(1);
  expect((await me.json('text')).content).toBe('Inside\nSlotted');
  expect(await me.run('snapshot')).not.toContain('Closed');
});

test('the flags narrow a snapshot', async () => {
  await open(`<nav><ul><li><a href=/>Home</a></ul></nav><main><h2>Title</h2><p>Words</p><label>Name <input value=Ann disabled></label>
    <div style="cursor: pointer"><b>Card</b></div><span id=plain>Listens</span></main><script>plain.addEventListener('click', () => {})</script>`);
  const lines = async (...flags) => (await me.lines(...flags)).map((line) => line.replace(/@e\d+ /, ''));
  const [link, field] = ['[link] "Home"', '[textbox] "Name" = "Ann" [disabled]'];
  expect(await lines()).toEqual([
    '[navigation]',
    '  [list]',
    '    [listitem]',
    `      ${link}`,
    '[main]',
    '  [heading] "Title" [level=2]',
    '  [paragraph] "Words"',
    `  ${field}`,
    '  [text] "Card"',
    '  [text] "Listens"',
  ]);
  expect(await lines('-i')).toEqual([link, field]);
  expect(await lines('-iC')).toEqual([link, field, '[clickable] "Card"', '[clickable] "Listens"']);
  expect(await lines('-c', '-s', 'nav')).toEqual([link]);
  expect(await me.json('snapshot', '-d', '1')).toMatchObject({
    cut: expect.stringContaining('8 deeper lines'),
  });

  await me.js('document.querySelector("a").textContent = "Start"');
  expect(await lines('-i', '-D')).toEqual([`- ${link}`, '+ [link] "Start"']);
  expect(await me.run('snapshot', '-iD')).toBe('Nothing has changed.\n');
});

test('controls with the same name are listed with their row', async () => {
  await open(`<ul>${row('Ann')}${row('Bob')}</ul>`);
  expect((await me.lines('-i')).map((line) => line.replace(/@e\d+ /, ''))).toEqual([
    '[button] "Delete" in "Ann"',
    '[button] "Delete" in "Bob"',
  ]);
});

test('an annotated screenshot outlines each element', async () => {
  await open(
    '<button style="position: absolute; left: 100px; top: 100px; width: 200px; height: 100px">Go</button>',
  );
  await me.run('snapshot', '-i', '-a', '-o', 'marked.png');
  const { data, width } = PNG.sync.read(readFileSync(me.folder.path('marked.png')));
  const [red, green] = data.subarray(4 * (150 * width + 300));
  expect(red - green).toBeGreaterThan(60);
});

test('a huge page is cut, with a way to the rest, and actions on it answer briefly', async () => {
  await open(
    `<table>${Array.from({ length: 5000 }, (_, at) => `<tr><td>Row ${at}<td><button>Edit ${at}</button>`).join('')}</table>`,
  );
  const first = await me.json('snapshot', '-i');
  expect(first.content.length).toBeLessThanOrEqual(24_000);
  expect(first.cut).toMatch(/^Cut: \d+ more lines.*--all.*browse more$/);
  const parts = [first];
  while (parts.at(-1).cut) parts.push(await me.json('more'));
  const whole = await me.lines('-i', '--all');
  expect(parts.flatMap((part) => part.content.split('\n'))).toEqual(whole);
  expect(whole).toHaveLength(5000);
  expect((await me.run('wait', '--text', 'Row 4999')).length).toBeLessThan(100);
  expect((await me.run('click', whole.at(-1).split(' ')[0])).length).toBeLessThan(100);
});

test('a selector has to mean one element', async () => {
  await open('<button>A</button><button>B</button><a href=#x>Shown</a><a href=#y hidden>Hidden</a>');
  expect(await me.fails(1, 'click', 'button')).toMatch(
    /matches 2 elements: @e\d+ \[button\] "A", @e\d+ \[button\] "B"/,
  );
  expect(await me.run('click', 'a')).toContain('"Shown"');
  expect(await me.fails(1, 'click', 'e3', '--timeout', '1s')).toContain('A ref starts with @');
  expect(await me.fails(2, 'click', 'button[')).toContain('neither a ref nor a selector');
});
