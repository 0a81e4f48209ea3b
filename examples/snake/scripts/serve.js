// Browsers load modules only over HTTP.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';

const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' };

const server = createServer(async (request, response) => {
  const path = new URL(request.url, 'http://localhost').pathname.replace(/\/$/, '/index.html');
  const type = TYPES[extname(path)];
  const body = type && (await readFile(join(import.meta.dirname, '..', path)).catch(() => undefined));
  response.writeHead(body ? 200 : 404, { 'content-type': type ?? 'text/plain' }).end(body);
});
server.listen(process.env.PORT ?? 8080, '127.0.0.1', () => {
  console.log(`http://localhost:${server.address().port}`);
});
