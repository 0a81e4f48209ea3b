import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { button, links, page, script } from './pages.js';
import { json, serve, status } from './sites.js';

// What sound sites do that looks like a fault.
const HABITS = {
  'prose about values': '<p>Dividing zero by zero is NaN, and the result is undefined behaviour.</p>',
  'reference docs':
    '<p>Use <code>x ?? undefined</code>.</p><table><tr><th>Default</th><td>undefined</td></tr></table>',
  'an article about errors': `<h1>Page not found</h1><p>${'How to write a good one. '.repeat(30)}</p>`,
  'a late catch': script('const late = Promise.reject(1); setTimeout(() => late.catch(() => {}))'),
  'a request with a timeout': script(`setTimeout(async () => {
    const timer = setTimeout(() => { throw new Error('too slow') }, 5000);
    await fetch('/slow');
    clearTimeout(timer);
  }, 2000)`),
  'a cancelled request': script(
    `const c = new AbortController(); fetch('/slow', c).catch(() => {}); c.abort()`,
  ),
  'asking who is logged in': script('fetch("/api/me")'),
  'a form that refuses made-up values': `<form onsubmit="event.preventDefault(); fetch('/api/join', { method: 'POST' })">
    <label>Email <input type="email"></label><button>Join</button></form>`,
  'a button that waits for its form': `<form onsubmit="return false" oninput="go.disabled = !this.checkValidity()">
    <label>Code <input required pattern="\\d{4}"></label><label><input type="checkbox" required> Agree</label>
    <button id="go" disabled>Go</button></form>`,
  'a pager on its first page': '<button disabled>Previous</button>',
  'a cookie banner': `${button('Buy')}<div style="position:fixed;inset:0;background:#fff">${button('Accept', 'this.parentNode.remove()')}</div>`,
  'an ellipsis':
    '<p style="width:90px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis">A rather long name</p>',
  'text for screen readers':
    '<p style="width:9px;height:9px;overflow:hidden;clip-path:inset(50%)">Skip to content</p>',
  'a table that scrolls': '<div tabindex="0" style="overflow:auto"><div style="width:900px">Wide</div></div>',
  'fragments that scripts read': `${links('#top', '#L10-L20', '#tab=2', '#caf%C3%A9')}<p id="café">Here</p>`,
  'a tiny router': `${links('#about')}<p id="view"></p>${script('onhashchange = () => view.textContent = location.hash')}`,
  'patched built-ins': script(
    'Document.prototype.querySelectorAll = () => ({}); Array.from = JSON.stringify = null',
  ),
  'frames that are hidden, inert or need their page': `<iframe hidden title="A" srcdoc="<p>$NaN"></iframe>
    <iframe title="B" sandbox="allow-same-origin" srcdoc="<p>Mail"></iframe><iframe title="C"></iframe>
    <iframe title="D" srcdoc='${links('/part')}'></iframe>`,
  'the tools of a dev server': `<nextjs-portal><template shadowrootmode="open">${button('Restart', 'restart()')}<input></template></nextjs-portal>`,
  'a download': links('/export'),
  'a page for members': links('/members'),
};

test('raises nothing above low on what sound sites do', async () => {
  const pages = Object.entries(HABITS).map(([name, body]) => [
    `/${name.replaceAll(' ', '-')}`,
    page(`<p>Text</p>${body}`),
  ]);
  const site = await serve({
    ...Object.fromEntries(pages),
    '/': page(links(...pages.map(([path]) => path))),
    '/slow': () => new Promise((resolve) => setTimeout(resolve, 300, 'done')),
    '/part': page(script('parent.frames[0].name')),
    '/api/me': status(401),
    '/api/join': status(422),
    '/members': status(403),
    '/export': status(200, 'a,b', { 'content-disposition': 'attachment' }),
  });
  const result = await json(machine(), 'qa', site.url);
  expect(result.findings.filter(({ severity }) => severity !== 'low')).toEqual([]);
  expect(result.pages).toEqual(expect.arrayContaining(pages.map(([path]) => path)));
  expect(result.notReached).toContainEqual({ what: '/members', reason: 'it is forbidden' });
  expect(site.requests).toContain('POST /api/join');
  expect(result.code).toBe(0);
});

test('an optional file that is missing does not block', async () => {
  const site = await serve({ '/': page(`<p>Docs</p>${script('fetch("/versions.json")')}`) });
  expect(await json(machine(), 'qa', site.url)).toMatchObject({
    code: 0,
    findings: [{ rule: 'failed-request', severity: 'medium' }],
  });
});

test('filters on an empty list are not dead routes', async () => {
  const site = await serve({ '/': page(links('#/active', '#/done')) });
  expect(await json(machine(), 'qa', site.url)).toMatchObject({ code: 0, findings: [] });
});

test('a dependency that Vite is bundling anew is no fault, unless it never comes', async () => {
  const outdatedFor = (times) => (_, response) => {
    if (times-- > 0) response.writeHead(504, 'Outdated Optimize Dep');
    return '';
  };
  const site = await serve({
    '/': page(`${links('/stuck')}<script src="/once.js"></script>`),
    '/stuck': page('Text<script src="/always.js"></script>'),
    '/once.js': outdatedFor(1),
    '/always.js': outdatedFor(Infinity),
  });
  expect((await json(machine(), 'qa', site.url)).findings).toMatchObject([{ pages: ['/stuck'] }]);
});
