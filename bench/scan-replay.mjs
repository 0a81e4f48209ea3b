// How often the scan is wrong, on real history. It clones repositories, so `npm run bench` leaves it out.
//   node bench/scan-replay.mjs [fixes | OWNER/NAME ...]
// CLONE_FROM says where to clone from. Default: https://github.com/{owner}/{name}
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Sandbox } from '../test/support/sandbox.js';
import { target } from './harness.mjs';

const WELL_KEPT = ['expressjs/express', 'fastify/fastify', 'honojs/hono', 'pallets/flask', 'gin-gonic/gin'];
const COMMITS = 200;
const sandbox = new Sandbox();

function clone(slug) {
  const [owner, name] = slug.split('/');
  const template = process.env.CLONE_FROM ?? 'https://github.com/{owner}/{name}';
  const repo = sandbox.at(slug);
  const from = template.replace('{owner}', owner).replace('{name}', name);
  if (!repo.has('.git')) repo.git('clone', '-q', '--shared', '--no-checkout', from, '.');
  return repo;
}

function blocking(repo, commit) {
  const { findings, error } = repo.gstack('scan', '--rev', commit, '--base', `${commit}^`, '--json').json();
  if (error) throw new Error(`${commit}: ${error.message}`);
  return findings.filter(({ severity }) => severity === 'high' || severity === 'critical');
}

/** Every blocked commit is printed and counted as wrong, whether or not its finding is real. */
function replay(slug) {
  const repo = clone(slug);
  const commits = repo.git('rev-list', '--no-merges', `--max-count=${COMMITS}`, 'HEAD').split('\n');
  const blocked = commits.filter((commit) => {
    const findings = blocking(repo, commit);
    for (const { rule, file, line, quote } of findings.slice(0, 3))
      console.log(`    ${commit.slice(0, 10)} ${rule} ${file}:${line ?? ''} ${quote ?? ''}`);
    return findings.length > 0;
  });
  target(`${slug}, blocked of ${commits.length}`, blocked.length, { atMost: 1 });
}

function reverseFixes() {
  const list = readFileSync(join(import.meta.dirname, 'fixtures/injection-fixes.txt'), 'utf8');
  const fixes = list.match(/^[^#\n].*/gm).map((line) => line.split(' '));
  const caught = fixes.filter(([kind, slug, fix]) => {
    const repo = clone(slug);
    const reversed = repo.git('commit-tree', `${fix}^^{tree}`, '-p', fix, '-m', 'Undo the fix');
    const isCaught = blocking(repo, reversed).some(({ rule }) => /^(sql|shell|eval)-injection$/.test(rule));
    console.log(`    ${isCaught ? 'blocked' : 'missed '} ${kind} ${slug} ${fix.slice(0, 10)}`);
    return isCaught;
  });
  target(`reversed fixes, ${caught.length} blocked of ${fixes.length}`, caught.length / fixes.length, {
    atLeast: 0.5,
  });
}

try {
  const asked = process.argv.slice(2);
  for (const name of asked.length > 0 ? asked : [...WELL_KEPT, 'fixes']) {
    if (name === 'fixes') reverseFixes();
    else replay(name);
  }
} finally {
  sandbox.remove();
}
