import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { blockFor, button, padding, page, script } from './pages.js';
import { flow, json, serve, status } from './sites.js';

// Timings are judged in these tests only where the difference dwarfs any machine's noise. bench/ has the rates.
const SIZES_ONLY = ['--threshold', 'timing=100000', '--time', '1ms'];
const site = (hash, code) => ({
  'index.html': page(`<h1>Shop</h1><script src="/app-${hash}.js"></script>`),
  [`app-${hash}.js`]: code,
});

test('compares bytes exactly, and names what grew across content hashes', async () => {
  const sandbox = machine();
  sandbox.at('base').write(site('Bx81kQa2', padding(100_000)));
  sandbox.at('head').write(site('C9_zzP0e', padding(115_000)));
  const result = await json(sandbox, 'benchmark', 'head', '--against', 'base', ...SIZES_ONLY);
  expect(result.findings.map(({ rule }) => rule)).toContain('regression/scriptBytes');
  expect(result.pages[0].grew).toEqual([{ resource: '/app.js', before: 100_004, after: 115_004 }]);
  expect(result.metrics).toMatchObject({ requests: 2, scriptBytes: 115_004, cls: 0 });
  for (const timing of ['ttfb', 'fcp', 'lcp']) expect(result.metrics[timing]).toBeGreaterThan(0);
  expect(result.code).toBe(1);
  expect(sandbox.read('.gstack/reports/benchmark/report.html')).toContain('<svg class="plot"');
  expect((await json(sandbox, 'qa', '.gstack/reports/benchmark/report.html')).findings).toEqual([]);
});

test('samples base and head in turn, and fails on a timing that is clearly worse', async () => {
  const order = [];
  const side = (name, body) => serve({ '/': () => order.push(name) && page(body) });
  const [base, head] = [await side('b', 'Shop'), await side('h', `Shop${script(blockFor(500))}`)];
  const result = await json(machine(), 'benchmark', head.url, '--against', base.url, '--time', '1ms');
  expect(order.join('')).toMatch(/^hb(bhhb){4,}(bh)?$/);
  expect(result.findings.map(({ rule }) => rule)).toContain('regression/tbt');
  expect(result.code).toBe(1);
});

test('--save keeps a baseline that later runs are held to, and budgets hold without one', async () => {
  const sandbox = machine();
  sandbox.at('site').write(site('Bx81kQa2', padding(20_000)));
  expect(await json(sandbox, 'benchmark', 'site', '--save', '--budget', 'bytes=25kb,lcp=100s')).toMatchObject(
    { code: 0, comparedWith: 'nothing' },
  );
  sandbox.at('site').write(site('Bx81kQa2', padding(30_000)));
  const result = await sandbox.gstackAsync('benchmark', 'site', '--save', '--budget', 'requests=1');
  expect(result.stdout).toMatch(/Scripts +20\.0 kB +30\.0 kB +\+10\.0 kB +regressed/);
  expect(result.stdout).toContain('Requests of /: 2 is over the budget of 1.');
  expect(result.code).toBe(1);
  expect(JSON.parse(sandbox.read('.gstack/benchmarks.json')).runs).toHaveLength(2);
  expect(sandbox.read('.gstack/reports/benchmark/report.html')).toContain('All bytes of /, saved runs');
});

test('measures INP over a flow, and layout shifts', async () => {
  const shift = "requestAnimationFrame(() => setTimeout(() => document.body.style.marginTop = '300px', 100))";
  const sandbox = machine().write({
    'site/index.html': page(`<h1>Shop</h1>${button('Sort', blockFor(120))}${script(shift)}`),
    '.gstack/flows/sort.flow.mjs': flow("page.goto('/')", "page.getByRole('button').click()"),
  });
  const result = await json(sandbox, 'benchmark', 'site', '--flow', 'sort', '--budget', 'inp=100');
  expect(result.metrics.cls).toBeGreaterThan(0);
  expect(result).toMatchObject({ code: 1, findings: [{ rule: 'budget/inp' }] });
});

test('a bad status, a lost script or a missing measurement fails; it is never a fast page', async () => {
  const { url } = await serve({
    '/down': status(502),
    '/blank': page(''),
    '/light': page('Shop<script src="/app.js"></script>'),
  });
  const sandbox = machine();
  const result = await json(sandbox, 'benchmark', url, '--pages', '/down,/blank,/light', '--save');
  expect(result.findings.map(({ message }) => message)).toEqual([
    '/down answers 502.',
    '/blank painted nothing, so it has no FCP or LCP.',
    '/light does not load /app.js.',
  ]);
  expect(result.code).toBe(1);
  expect(sandbox.has('.gstack/benchmarks.json')).toBe(false);
});

test('a base that is down is not a pass', async () => {
  const [head, base] = [await serve({ '/': page('Shop') }), await serve({ '/': status(502) })];
  const result = await json(machine(), 'benchmark', head.url, '--against', base.url);
  expect(result).toMatchObject({ code: 1, findings: [{ message: '/ answers 502 in the base.' }] });
});

test.each([
  [['--budget', 'lpc=2s'], 'Did you mean "lcp"?'],
  [['--budget', 'lcp=300kb'], '"300kb" is not an amount for lcp'],
  [['--budget', 'inp=200'], 'no flow to measure it over'],
  [['--time', '20'], 'with its unit'],
])('refuses %j', (args, message) => {
  const result = machine().gstack('benchmark', '.', ...args);
  expect(result.stderr).toContain(message);
  expect(result.code).toBe(2);
});
