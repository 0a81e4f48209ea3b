import { once } from 'node:events';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, dirname, join, resolve } from 'node:path';
import { GstackError, readText } from '@gstack/core';
import serveStatic from 'serve-static';
import type { AppSpec, Server } from './types.ts';

/** Serves a folder, or the folder of one HTML file, as static hosts do: clean URLs, and 404.html. */
export async function serveFolder(path: string, app: AppSpec): Promise<Server> {
  const target = resolve(app.folder, path);
  if (!existsSync(target)) {
    throw new GstackError('input', `There is no folder at ${target}.`, {
      fix: 'Name the folder that the build writes, and the command that builds it.',
    });
  }
  const isFile = statSync(target).isFile();
  const root = isFile ? dirname(target) : target;
  const mount = `/${app.mount ?? ''}/`.replace(/\/+/g, '/');
  const server = createServer(handlerFor(root, mount, app.spa ?? (!isFile && isSinglePage(root))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${port}${mount}${isFile ? encodeURIComponent(basename(target)) : ''}`,
    assertAlive() {},
    async stop() {
      server.close().closeAllConnections();
    },
  };
}

function handlerFor(root: string, mount: string, spa: boolean) {
  const files = serveStatic(root, { extensions: ['html'] });
  return (request: IncomingMessage, response: ServerResponse) => {
    const asked = request.url ?? '/';
    const [path = ''] = asked.split('?');
    const mounted = `${path}/`.startsWith(mount);
    const missing = () => {
      const wantsPage = request.headers.accept?.includes('text/html') ?? false;
      const routed = spa && mounted && wantsPage && !/\.[a-z]\w{1,4}$/i.test(path);
      response.writeHead(routed ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' });
      response.end((wantsPage && readText(join(root, routed ? 'index.html' : '404.html'))) || 'Not found');
    };
    if (!mounted) return missing();
    const inner = `/${path.slice(mount.length)}`;
    // Generators write guide.html beside guide/, and link to it as /guide.
    const url = existsSync(join(root, `${inner}.html`)) ? `${inner}.html` : inner;
    // A route may share its name with a folder of assets, and must not be sent to /images/.
    if (isFolderWithoutPage(join(root, url))) return missing();
    // A host that takes forms shows the page that they name.
    files(Object.assign(request, { originalUrl: asked, url, method: 'GET' }), response, missing);
  };
}

function isFolderWithoutPage(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory() && !existsSync(join(path, 'index.html'));
}

// Answering every path with the index page would hide the dead links of a site that has no router.
function isSinglePage(root: string): boolean {
  if (!/<script/i.test(readText(join(root, 'index.html')) ?? '')) return false;
  return !readdirSync(root, { withFileTypes: true }).some((entry) =>
    entry.isDirectory()
      ? existsSync(join(root, entry.name, 'index.html'))
      : /^(?!index|404|200|offline).*\.html$/.test(entry.name),
  );
}
