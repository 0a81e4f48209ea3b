// A small project with a pull request, and a production on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished } from 'vitest';
import { counted, LINTED } from '../support/project.js';
import { onForge, ship } from './forge.js';

const DEPLOY = counted('deploy', 'cp app.txt "$RUNS/live" && echo "deployed $GSTACK_COMMIT"');
export const ROLLBACK = counted('rollback', 'git show "$GSTACK_PREVIOUS:app.txt" > "$RUNS/live"');

/** Gives the address, for the length of the current test. */
export async function serve(listener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Production serves the deployed copy of `app.txt`, or fails if that says DOWN. */
export async function inProduction({ release = {}, policy = LINTED } = {}) {
  const production = { live: () => repo.read('../runs/live'), onVisit() {} };
  const url = await serve((_, response) => {
    production.onVisit();
    response.writeHead(production.live().includes('DOWN') ? 500 : 200).end(production.live());
  });
  const own = typeof release === 'function' ? release(url) : release;
  const { repo, forge } = await onForge(
    { ...policy, release: { deploy: DEPLOY, url, canary: false, ...own } },
    { 'app.txt': 'one\n' },
  );
  return { repo: repo.write({ '../runs/live': 'one\n' }), forge, production };
}

/** The same, with a pull request for `app.txt`. */
export async function shipped({ app = 'two\n', ...options } = {}) {
  const site = await inProduction(options);
  site.repo.commit({ 'app.txt': app }, 'feat: two');
  expect((await ship(site.repo)).code).toBe(0);
  return site;
}
