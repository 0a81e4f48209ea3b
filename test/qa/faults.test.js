import { beforeAll, describe, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';
import { button, links, page, script } from './pages.js';

const form = (code, fields = '<label>Email <input type="email" required></label>') =>
  `<form onsubmit="event.preventDefault(); ${code}">${fields}<button>Send</button></form>`;

// Each is a page of one site: what it holds, the rule that must fire there, and at what severity.
const FAULTS = {
  thrown: [script('null.boom'), 'exception', 'high'],
  delayed: [script('setTimeout(() => setTimeout(() => lateFailure(), 4000), 5000)'), 'exception', 'high'],
  rejected: [script('Promise.reject(new Error("no stock"))'), 'unhandled-rejection', 'high'],
  logged: [script('console.error("Could not load prices")'), 'console-error', 'medium'],
  caught: [script('try { undefined.total } catch (error) { console.error(error) }'), 'console-error', 'high'],
  request: [script('fetch("/api/prices")'), 'failed-request', 'high'],
  asset: ['<link rel="stylesheet" href="/gone.css">', 'missing-asset', 'high'],
  link: [links('/gone'), 'dead-link', 'high'],
  file: [links('/terms.pdf'), 'dead-link', 'high'],
  anchor: [links('#nowhere'), 'dead-anchor', 'medium'],
  image: [
    '<div style="height:4000px"></div><img loading="lazy" alt="Logo" src="/gone.png">',
    'broken-image',
    'high',
  ],
  'to-blank': [links('/blank.html'), 'blank-page', 'high'],
  'to-oops': [links('/oops.html'), 'error-page', 'high'],
  nan: [`<p>Total: $<b id="sum"></b></p>${script('sum.append(0 / 0)')}`, 'leaked-value', 'high'],
  byline: ['<p class="byline">2 January · NaN min read</p>', 'leaked-value', 'high'],
  greeting: ['<p class="hello">Signed in as undefined</p>', 'leaked-value', 'high'],
  object: [`<p id="owner"></p>${script('owner.append("Sold by " + {})')}`, 'leaked-value', 'high'],
  covered: ['<button>Buy</button><div style="position:absolute;inset:0"></div>', 'covered-control', 'high'],
  disabled: [
    '<form><label>Name <input required></label><button disabled>Join</button></form>',
    'never-enabled',
    'high',
  ],
  clipped: [
    '<p style="width:90px;overflow:hidden;white-space:nowrap">A rather long product name</p>',
    'clipped-text',
    'medium',
  ],
  wide: ['<div style="width:600px">Fits a tablet, but no phone</div>', 'sideways-scroll', 'medium'],
  unlabelled: ['<input>', 'axe/label', 'medium'],
  click: [button('First', '') + button('Export', 'exportAll()'), 'exception', 'high'],
  dialog: [
    `${button('Open', 'box.showModal()')}<dialog id="box">${button('Save', 'saveAll()')}</dialog>`,
    'exception',
    'high',
  ],
  namesake: [
    `<div><h2>Name</h2>${button('Edit')}</div><div><p>Bio</p>${button('Edit')}</div><div><b>Address</b>${button('Edit', 'editAddress()')}</div>`,
    'exception',
    'high',
  ],
  filled: [form('sendMail()'), 'exception', 'high'],
  empty: [
    form('this.tags.value.match(/.+/).length', '<label>Tags <input name="tags"></label>'),
    'exception',
    'high',
  ],
  listener: [
    `<span id="plain">Restart</span>${script("plain.addEventListener('click', () => restart())")}`,
    'exception',
    'high',
  ],
  'to-hidden': [links('/hidden.html'), 'blank-page', 'high'],
  wipe: [button('Reset', 'document.body.replaceChildren()'), 'blank-page', 'high'],
  shadow: [
    `<div id="host"></div>${script(`host.attachShadow({ mode: 'open' }).innerHTML = '${button('In', 'inShadow()')}'`)}`,
    'exception',
    'high',
  ],
  'frame-text': [
    '<iframe title="Sum" srcdoc="<p class=framed>Total: $NaN"></iframe>',
    'leaked-value',
    'high',
  ],
  'frame-form': [
    '<div style="height:2000px"></div><iframe title="Sign-up" style="margin:40px" src="/widget.html"></iframe>',
    'exception',
    'high',
  ],
  'frame-link': [`<iframe title="Help" srcdoc='${links('/no-help')}'></iframe>`, 'dead-link', 'high'],
  'frame-timer': [
    `<iframe title="Clock" srcdoc="${script('setTimeout(() => tock(), 9000)')}"></iframe>`,
    'exception',
    'high',
  ],
  carried: [button('Add', "localStorage.cart = 'tea'") + links('/cart.html'), 'leaked-value', 'high'],
};

describe('a site with one fault on each page', () => {
  let sandbox;
  let result;
  const on = (name) => result.json().findings.filter(({ pages }) => pages.includes(`/${name}.html`));

  beforeAll(() => {
    sandbox = new Sandbox();
    const pages = Object.entries(FAULTS).map(([name, [body]]) => [
      `${name}.html`,
      page(`<h1>Page</h1>${body}`),
    ]);
    sandbox.at('site').write({
      ...Object.fromEntries(pages),
      'index.html': page(links(...pages.map(([file]) => `/${file}`))),
      'widget.html': page(form('joinList()')),
      'blank.html': page(''),
      'hidden.html': page('Text', { head: '<style>body { display: none }</style>' }),
      'oops.html': page('<h1>Something went wrong</h1>'),
      'cart.html': page(
        `<p id="due">Cart</p>${script('if (localStorage.cart) due.append(": $" + localStorage.cart * 2)')}`,
      ),
    });
    result = sandbox.gstack('qa', 'site', '--json');
    return () => sandbox.remove();
  });

  test.each(Object.entries(FAULTS))('finds: %s', (name, [, rule, severity]) => {
    expect(on(name)).toContainEqual(expect.objectContaining({ rule, severity }));
  });

  test('fails, and blames no page that is sound', () => {
    expect(result.code).toBe(1);
    expect(result.json().findings.filter(({ pages }) => pages.includes('/'))).toEqual([]);
  });

  test('gives each finding its URL, steps and screenshot', () => {
    for (const { url, steps, screenshot } of result.json().findings) {
      expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
      expect(steps[0]).toMatch(/^Open \//);
      expect(sandbox.has(`.gstack/reports/qa/${screenshot}`)).toBe(true);
    }
    expect(on('nan')[0].selector).toBe('#sum');
    expect(on('frame-text')[0].selector).toBe('main > iframe >> body > p');
  });

  test('keeps only the steps that matter', () => {
    expect(on('click')[0].steps).toEqual(['Open /click.html', 'Click "Export"']);
    expect(on('dialog')[0].steps).toEqual(['Open /dialog.html', 'Click "Open"', 'Click "Save"']);
    expect(on('filled')[0].steps).toEqual([
      'Open /filled.html',
      'Fill "Email" with "qa@example.com"',
      'Click "Send"',
    ]);
    expect(on('carried')[0].steps).toEqual(['Open /carried.html', 'Click "Add"', 'Click "To /cart.html"']);
  });

  test('writes JUnit with a failure for each finding that blocks', () => {
    const blocking = result.json().findings.filter((finding) => finding.blocking);
    expect(sandbox.read('.gstack/reports/qa/junit.xml').match(/<failure /g)).toHaveLength(blocking.length);
  });

  test('writes an HTML report that stands alone, and in which it finds nothing', () => {
    sandbox.write({ 'alone/index.html': sandbox.read('.gstack/reports/qa/report.html') });
    expect(sandbox.read('alone/index.html')).toContain('src="data:image/jpeg;base64,');
    const again = sandbox.gstack('qa', 'alone', '--json', '--out', 'second');
    expect(again.json()).toMatchObject({ findings: [], pages: ['/'] });
  });
});
