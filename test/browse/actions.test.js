import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, sharedBrowser } from './support.js';

const { me, server, open } = await sharedBrowser({
  '/next': '<title>Next</title><h1>Next</h1>',
  '/slow': (_, response) => setTimeout(() => response.writeHead(500).end('no'), 200),
  '/dropped': (request) => request.socket.destroy(),
  '/never': () => {},
  '/file': ({ url }, response) => {
    const name = new URL(url, 'http://x').searchParams.get('name');
    response.writeHead(200, { 'content-disposition': `attachment; filename="${name}"` }).end('a,b');
  },
});
const effects = async (...words) => (await me.json(...words)).effects;

test('an action says what it caused, and nothing when it caused nothing', async () => {
  await open(`<button id=calm>Calm</button><a href=/next>Next</a>
    <button id=bad onclick="fetch('/slow').then(() => { console.error('Saving %s failed', 'cart'); null.x }); fetch('/dropped').catch(() => {})">Bad</button>`);
  expect(await effects('click', '#calm')).toBeUndefined();
  expect((await effects('click', '#bad')).sort()).toEqual([
    'console error: Saving cart failed',
    expect.stringMatching(/^console error: Uncaught \(in promise\) TypeError/),
    `request failed: 500 GET ${server.url}/slow`,
    `request failed: net::ERR_EMPTY_RESPONSE GET ${server.url}/dropped`,
  ]);
  expect(await effects('click', 'a')).toEqual([`navigated: ${server.url}/next`]);
  expect(await me.run('network', '--failed')).toContain('500 GET');
  expect(await me.run('console', '--errors')).toContain('[error] Saving cart failed');
});

test('late and endless effects are told as such, and a flood is counted', async () => {
  await open(`<button id=late onclick="setTimeout(() => console.error('late'), 1500)">a</button><button id=hang onclick="fetch('/never')">b</button>
    <button id=flood onclick="for (let n = 0; n < 2000; n++) console.error(n)">c</button>`);
  const told = [await me.run('click', '#late')];
  await eventually(async () => told.push(await me.run('url')) && told.join()).toContain(
    'console error: late',
  );
  expect(await effects('click', '#hang')).toEqual([`still waiting for GET ${server.url}/never`]);
  expect((await effects('click', '#flood')).slice(4)).toEqual([
    'console error: 4',
    'and 1995 more: see "console"',
  ]);
});

test('a covered button is not clicked, and the cover is named', async () => {
  await open(
    '<button onclick="window.hit = 1">Buy</button><div id=banner style="position: fixed; inset: 0" onclick="window.hit = 2"><p>We use cookies</div>',
  );
  expect(await me.fails(1, 'click', 'button')).toContain('is covered by <div#banner> "We use cookies"');
  expect(await me.js('window.hit')).toBeUndefined();
});

test('a cover that appears as the pointer arrives gets no click either', async () => {
  await open(`<button onmouseover="trap.hidden = false" onclick="window.hit = 1">Buy</button>
    <div id=trap hidden style="position: fixed; inset: 0" onclick="window.hit = 2"></div>`);
  await me.run('hover', 'html');
  expect(await me.fails(1, 'click', 'button')).toContain('is covered by <div#trap>');
  expect(await me.js('window.hit')).toBeUndefined();
});

test('a confirm waits for its answer, and is never accepted unasked', async () => {
  await open(
    '<button onclick="window.answer = confirm(`Delete it?`)">Ask</button><a href=# onclick="window.answer = prompt(`Name?`)">Name</a>',
  );
  expect(await me.run('click', 'button')).toContain('dialog (open): confirm "Delete it?"');
  expect(await me.fails(1, 'snapshot')).toContain('dialog-accept');
  await me.run('dialog-dismiss');
  expect(await me.js('answer')).toBe(false);
  await me.chain([
    ['click', 'a'],
    ['dialog-accept', 'Ann'],
  ]);
  expect(await me.js('answer')).toBe('Ann');

  await me.run('dialog-accept');
  expect(await me.run('click', 'button')).toContain('dialog (accepted)');
  expect(await me.run('click', 'button')).toContain('dialog (open)');
  await me.run('dialog-dismiss');
});

test('an alert is told and closed; answering it does not answer the next confirm', async () => {
  await open('<button onclick="alert(`Saved`)">Tell</button><a href=# onclick="confirm(`Sure?`)">Ask</a>');
  expect(await effects('click', 'button')).toEqual(['dialog (closed): alert "Saved"']);
  await me.run('dialog-accept');
  expect(await me.run('click', 'a')).toContain('dialog (open)');
  await me.run('dialog-accept');
});

test('a leave-page prompt holds the navigation until it is answered', async () => {
  await open('<a href=/next>Leave</a><script>onbeforeunload = (event) => event.preventDefault()</script>');
  expect(await me.run('click', 'a')).toContain('leave-page prompt');
  await me.run('dialog-dismiss');
  expect(await me.run('text')).toContain('Leave');
  expect(await me.run('goto', '/next')).toContain('A dialog is waiting');
  expect(await effects('dialog-accept')).toEqual([`navigated: ${server.url}/next`]);
});

test('fill reads the value back', async () => {
  await open(
    '<input id=stubborn oninput="value = ``"><input id=short maxlength=3><label>Sum <input type=number></label>',
  );
  expect(await me.fails(1, 'fill', '#stubborn', 'x')).toContain('did not keep the text');
  expect(await me.run('fill', '#short', 'abcdef')).toContain('it reads "abc"');
  expect(await me.run('fill', 'text=Sum', '-5')).toContain('[spinbutton] "Sum".');
});

test('keys, options and boxes', async () => {
  await open(`<input id=name value=A><select><option>Red<option value=g>Green</select><input type=checkbox id=locked onclick="return false">
    <input type=checkbox id=styled hidden><label for=styled>Styled</label>`);
  await me.chain([
    ['type', '#name', 'nnx'],
    ['press', 'backspace'],
    ['select', 'select', 'Green'],
    ['check', '#styled'],
  ]);
  expect(
    await me.js(
      '[document.querySelector("#name").value, document.querySelector("select").value, styled.checked]',
    ),
  ).toEqual(['Ann', 'g', true]);
  expect(await me.run('check', '#styled')).toContain('already');
  expect(await me.run('check', '#styled', '--off')).toContain('now unchecked');
  expect(await me.fails(1, 'check', '#locked')).toContain('did not let it');
  expect(await me.fails(1, 'select', 'select', 'Blue')).toContain('Its options are "Red", "Green"');
  expect(await me.fails(2, 'press', 'Control+Entr')).toContain('no key');
  await me.run('type', '#name', 'a');
  expect(await me.run('text', '#name')).toContain('Anna');
});

test('hover, drag and scroll', async () => {
  await open(`<style>#tip { display: none } #menu:hover #tip { display: block }</style><div id=menu>Menu<p id=tip>Tip</div>
    <p id=card draggable=true>Card<p id=bin ondragover="return false" ondrop="textContent = 'Dropped'">Bin
    <div id=pane style="height: 50px; overflow: auto"><p style="height: 500px">Long</div><p style="margin-top: 3000px" id=end>End`);
  await me.run('hover', '#menu');
  expect(await me.run('is', 'visible', '#tip')).toBe('true\n');
  await me.chain([
    ['hover', '#card'],
    ['drag', '#card', '#bin'],
    ['scroll', '#pane', 'bottom'],
    ['scroll', '#end'],
  ]);
  expect(await me.js('[bin.textContent, pane.scrollTop > 400, scrollY > 2000]')).toEqual([
    'Dropped',
    true,
    true,
  ]);
  expect(await me.run('scroll', 'top')).toMatch(/^Scrolled to 0 of/);
});

test('upload takes a field, or the button in front of it', async () => {
  me.folder.write({ 'a.txt': 'A', 'b.txt': 'B' });
  await open('<input type=file id=field multiple hidden><button onclick="field.click()">Attach</button>');
  const names = () => me.js('[...field.files].map((file) => file.name)');
  await me.run('upload', '#field', 'a.txt', 'b.txt');
  expect(await names()).toEqual(['a.txt', 'b.txt']);
  await me.run('upload', 'button', 'b.txt');
  expect(await names()).toEqual(['b.txt']);
  expect(await me.fails(2, 'upload', '#field', 'c.txt')).toContain('no file');
});

test('a page cannot choose where a download goes, or replace a file', async () => {
  await open('<a id=up href="/file?name=../../../up.sh">a</a> <a id=dot href="/file?name=.gitignore">b</a>');
  await me.run('download', '#up');
  await me.run('download', '#up');
  await me.run('click', '#dot');
  const saved = () => readdirSync(me.folder.path('.gstack/browse/downloads')).sort();
  await eventually(saved).toEqual(['gitignore', 'up-2.sh', 'up.sh']);
  await me.run('download', '#up', 'mine/report.csv');
  expect(me.folder.read('mine/report.csv')).toBe('a,b');
});

test('history, tabs and popups', async () => {
  await open(
    '<a href=/next target=_blank>Pop</a><button onclick="window.open(`about:blank`).document.write(`<button onclick=window.close()>Close</button>`)">Window</button>',
  );
  const ref = await me.ref('Pop');
  expect(await effects('click', ref)).toEqual([`opened tab 2: ${server.url}/next`]);
  await me.run('tab', '2');
  expect(await me.fails(1, 'click', ref)).toContain('is in tab 1');
  expect(await me.fails(1, 'back')).toContain('no page');
  expect(await me.run('goto', '/missing')).toContain('(404)');
  expect(await me.run('back')).toContain('/next (200) "Next"');
  expect(await me.run('forward')).toContain('/missing');
  expect(await me.run('reload')).toContain('(404)');
  expect(await me.run('closetab')).toContain('On tab 1');

  await me.chain([
    ['click', 'button'],
    ['tab', '3'],
  ]);
  const told = [await me.run('click', 'button')];
  await eventually(async () => told.push(await me.run('url')) && told.join()).toContain(
    'tab 3 closed; now on tab 1',
  );
  expect(await me.fails(1, 'goto', '/dropped')).toContain('ERR_EMPTY_RESPONSE');
  expect(await me.fails(2, 'goto', 'javascript:alert(1)')).toContain('not a web address');
});

test('wait', async () => {
  await open(
    `<p id=spinner>Loading</p><script>setTimeout(() => { spinner.remove(); document.body.innerHTML = '<h1>Ready</h1>'; location.hash = 'done' }, 500)</script>`,
  );
  const { code, output } = await me.chain([
    ['wait', '#spinner', '--gone'],
    ['wait', 'h1'],
    ['wait', '--text', 'Ready'],
    ['wait', '--url', '#done'],
  ]);
  expect(code, output).toBe(0);
  expect(await me.fails(1, 'wait', '--text', 'Never', '--timeout', '2s')).toContain('in vain');
});

test('a chain stops at the first failure, and a malformed one runs nothing', async () => {
  await open('<button onclick="window.n = (window.n ?? 0) + 1">Add</button>');
  const stopped = await me.chain(
    [
      ['click', 'button'],
      ['is', 'hidden', 'button'],
      ['click', 'button'],
    ],
    '--json',
  );
  expect([stopped.code, stopped.json().results.map((result) => result.ok)]).toEqual([1, [true, false]]);
  for (const bad of [
    '',
    '[["click", "button"]',
    '{}',
    '[["click","button"],["clik"]]',
    '[["click","button"],"url"]',
    '[["stop"]]',
  ]) {
    expect((await me.chain(bad)).code).toBe(2);
  }
  expect((await me.chain('\ufeff[\r\n["wait", 1]]\r\n')).code).toBe(0);
  expect(await me.js('n')).toBe(1);
});
