// The scan's speed and memory. Its accuracy on real history is in scan-replay.mjs.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { project } from '../test/support/project.js';
import { CLI, PROJECT, Sandbox } from '../test/support/sandbox.js';
import { compare, expectCode, target } from './harness.mjs';

const POLICY = { stages: { review: { scan: { uses: 'scan' } } }, gates: { commit: { require: ['scan'] } } };
const PRINT_MEMORY = "process.on('exit', () => console.error(process.resourceUsage().maxRSS));";

// Real code that the rules were not tuned on: the sources of an installed library.
const library = join(PROJECT, 'node_modules/ai/src');
const texts = readdirSync(library, { recursive: true })
  .filter((name) => name.endsWith('.ts'))
  .map((name) => readFileSync(join(library, name), 'utf8'))
  .filter((text) => text.length > 2000);

function sources(count) {
  const file = (_, at) => [`src/${at % 50}/file${at}.ts`, `${texts[(at * 7) % texts.length]}// ${at}\n`];
  return Object.fromEntries(Array.from({ length: count }, file));
}

const sandbox = new Sandbox();
try {
  const small = project(sandbox, POLICY).stage(sources(10));
  const times = await compare('A change of 10 files', {
    'empty Node': { run: () => small.run([process.execPath, '-e', '']) },
    'scan --staged': { run: () => expectCode(small.gstack('scan', '--staged')) },
    scan: { run: () => expectCode(small.gstack('scan')) },
    'pre-commit hook that has to scan': {
      prepare: () => small.write({ '.gstack/ledger/local': null }),
      run: () => expectCode(small.gstack('hook', 'pre-commit')),
    },
  });
  for (const name of Object.keys(times).slice(1))
    target(`${name}, in empty Node starts`, times[name] / times['empty Node'], { atMost: 8 });

  const files = sources(5000);
  const large = project(sandbox, POLICY, {}, { name: 'large', remote: false }).stage(files);
  sandbox.write({ 'memory.cjs': PRINT_MEMORY });
  const start = performance.now();
  const { stderr, stdout } = large.run([
    process.execPath,
    '-r',
    sandbox.path('memory.cjs'),
    CLI,
    'scan',
    '--staged',
  ]);
  console.log(`\n5,000 files, ${(Object.values(files).join('').length / 1e6).toFixed(0)} MB`);
  if (!stdout.includes('5000 files')) throw new Error(stdout + stderr);
  target('seconds', (performance.now() - start) / 1000, { atMost: 20 });
  target('peak MB', Number(stderr) / 1024, { atMost: 500 });
} finally {
  sandbox.remove();
}
