import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

const numbers = (count) => Array.from({ length: count }, (_, at) => at + 1);

function orders(rows) {
  const row = (n) => `<tr><td><a href="#o${n}">Order ${n}.</a><td>Description of order number ${n}
<td><input aria-label="Note ${n}."><td><input type=checkbox aria-label="Pick ${n}."><td><button>Save ${n}.</button>`;
  return {
    title: `${rows * 4} interactive elements`,
    path: `/orders-${rows}`,
    html: `<!doctype html><main><h1>Orders</h1><p role=status>clicks 0</p><table>${numbers(rows).map(row).join('')}</table></main>
<script>let clicks = 0; addEventListener('click', (event) => {
  if (event.target.matches('button')) document.querySelector('p').textContent = 'clicks ' + ++clicks;
})</script>`,
    field: (at) => `Note ${at + 1}.`,
    text: (at) => `note ${at}`,
    button: (at) => `Save ${at + 1}.`,
    isDone: `clicks === 8 && document.querySelector('[aria-label="Note 8."]').value === 'note 7'`,
  };
}

// Swagger UI is a React app that someone else wrote. The flow sets a server variable and opens eight operations.
function swagger() {
  const operation = (n) => [
    `/things/t${n}`,
    {
      get: { tags: ['everything'], summary: `Thing ${n}`, responses: { 200: { description: 'The thing' } } },
    },
  ];
  const spec = {
    openapi: '3.0.0',
    info: { title: 'Things', version: '1' },
    servers: [{ url: '/{version}', variables: { version: { default: 'v' } } }],
    paths: Object.fromEntries(numbers(40).map(operation)),
  };
  return {
    title: 'Swagger UI',
    path: '/swagger',
    html: `<!doctype html><meta charset=utf-8><link rel=stylesheet href=/swagger-ui.css><div id=app></div><script src=/swagger-ui-bundle.js></script>
<script>SwaggerUIBundle({ dom_id: '#app',  validatorUrl: null, spec: ${JSON.stringify(spec)} })</script>`,
    field: () => 'textbox',
    text: (at) => `v${at}`,

    button: (at) => `Thing ${at + 1}"`,
    isDone: `document.querySelectorAll('.opblock.is-open').length === 8`,
  };
}

export const PAGES = { small: orders(15), large: orders(500), app: swagger() };

export async function servePages(modules) {
  const server = createServer(({ url }, response) => {
    const page = Object.values(PAGES).find(({ path }) => path === url);
    if (page) return response.setHeader('content-type', 'text/html').end(page.html);
    if (!/^\/swagger-ui[\w-]*\.(js|css)$/.test(url)) return response.writeHead(204).end();
    response.setHeader('content-type', url.endsWith('.css') ? 'text/css' : 'text/javascript');
    response
      .setHeader('cache-control', 'max-age=3600')
      .end(readFileSync(join(modules, 'swagger-ui-dist', url)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}
