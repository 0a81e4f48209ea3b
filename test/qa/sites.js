// Small sites for the browser to visit, written in the test that uses them.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/**
 * Serves `{ path: html or (request, response) => html }` on loopback for the current test.
 * `*` answers what nothing else does. `requests` lists what was asked, as `GET /path`.
 */
export async function serve(routes) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(`${request.method} ${request.url}`);
    const route = routes[request.url.split('?')[0]] ?? routes['*'] ?? status(404);
    response.setHeader('content-type', request.url.endsWith('.js') ? 'text/javascript' : 'text/html');
    const body = typeof route === 'function' ? await route(request, response) : route;
    if (body !== undefined) response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  const { port } = server.address();
  return { url: `http://127.0.0.1:${port}`, port, requests, routes, stop };
}

export function status(code, body = `Status ${code}`, headers = {}) {
  return (_request, response) => {
    response.writeHead(code, headers);
    return body;
  };
}

export function redirect(location) {
  return status(302, '', { location });
}

/** A saved flow, as `browse record` writes one. */
export function flow(...steps) {
  const body = steps.map((step) => `  await ${step};\n`).join('');
  return `import { expect, test } from 'playwright/test';\n\ntest('flow', async ({ page }) => {\n${body}});\n`;
}

/** Runs a command with `--json` and gives its exit code and document as one object. */
export async function json(folder, ...args) {
  const result = await folder.gstackAsync(...args, '--json');
  return { code: result.code, ...result.json() };
}
