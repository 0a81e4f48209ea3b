// The manual's examples that drive a browser, against a small app of the test's own.
import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { desk, site } from '../browse/support.js';
import { policyText } from '../support/project.js';
import { CLI, PROJECT } from '../support/sandbox.js';
import { blocksIn } from './pages.js';

const CART = `<html lang="en"><meta name="viewport" content="width=device-width"><title>Cart</title>
<link rel="icon" href="data:,"><main><h1>Cart</h1>
<button style="padding: 1em" onclick="this.after('Thank you')">Checkout</button></main></html>`;
const SERVE = `require('node:http').createServer((_, response) => response.setHeader('content-type', 'text/html')
  .end(require('node:fs').readFileSync('dist/index.html'))).listen(process.argv.at(-1), '127.0.0.1');`;
const server = await site({ '/': CART, '/cart': CART });

function app() {
  const { sandbox, user } = desk();
  const { folder } = user();
  const scripts = { build: 'true', dev: 'node serve.cjs' };
  folder.write({
    'package.json': { scripts },
    'serve.cjs': SERVE,
    'dist/index.html': `<!doctype html>${CART}`,
  });
  folder.write({
    '.gitignore': 'node_modules\n',
    'gstack.yml': policyText({ app: { static: 'dist' }, stages: {}, gates: {} }),
  });
  symlinkSync(join(PROJECT, 'node_modules'), folder.path('node_modules'));
  symlinkSync(CLI, sandbox.at('bin').path('gstack'));
  return folder.at('.', {
    PATH: sandbox.path('bin') + delimiter + folder.env.PATH,
    npm_config_offline: 'true',
  });
}

/** A benchmark may be undecided on a busy machine, and a canary would watch for ten minutes. */
function shortened(code) {
  return code
    .replace(/^gstack benchmark .*/gm, '')
    .replace(/^gstack canary \S+(?!.*--baseline)(?= |$)/gm, '$& --duration 1s')
    .replace(/localhost:3000|https:\/\/example\.com/g, server.url);
}

const BLOCKS = blocksIn(['docs/browser.md', 'docs/qa-and-benchmark.md'], 'sh').filter(
  ({ code }) => !code.includes('@e'),
);

test.each(BLOCKS)('the example at $place runs', async ({ code }) => {
  const script = shortened(code);
  expect(script.replaceAll(server.url, '')).not.toMatch(/https?:|localhost/);
  const { code: exit, output } = await app().start(['sh', '-exc', script]);
  expect(exit, output).toBe(0);
});
