// Input past a limit is refused under a cap on memory and on processor time, and the limit is named.
import { describe, expect, test } from 'vitest';
import { through } from '../support/faults.js';
import { machine } from '../support/machine.js';
import { LINTED, lines, policyText, project, REVIEWED } from '../support/project.js';
import { CLI } from '../support/sandbox.js';

const MB = 2 ** 20;

// Processor time does not grow on a busy machine. On Linux the cap on data also covers buffers outside the heap;
// Node 24 sets half of it aside for code as it starts.
function capped(repo) {
  const caps = `ulimit -t 10${process.platform === 'linux' ? ' && ulimit -d 1000000' : ''} && exec "$@"`;
  return through(repo.at('.', { NODE_OPTIONS: '--max-old-space-size=200' }), ['sh', '-c', caps, 'sh']);
}

const refusal = (words) => ({ code: 2, output: expect.stringContaining(words) });
const endless = (repo, args) => repo.sh(`yes | '${process.execPath}' '${CLI}' ${args}`);
const many = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('');

describe('a policy', () => {
  const head = 'version: 1\ngates: {}\nstages:\n  all:\n';
  const predicate = `${'true && '.repeat(600)}true`;

  test.each([
    ['limit of 256 KB', `${head}#${'x'.repeat(256 * 1024)}`],
    ['limit of 500', head + many(501, (at) => `    c${at}: { run: x }\n`)],
    ['limit of 500', head + many(20_000, (at) => `    c${at}:\n`)],
    ['limit of 4 KB', policyText({ stages: {}, gates: { commit: { require: [{ assert: predicate }] } } })],
    ['gstack.yml:', '-'.repeat(250_000)],
    ['not a known key', many(36_000, (at) => `${at.toString(36)}a:\n`)],
    ['100 deep', '['.repeat(250_000)],
    ['lies inside', `version: &a [*a]\ngates: {}\nstages: { a: { b: { uses: *a } } }`],
    [
      'gstack.yml:',
      `x-0: &a0 x\n${many(12, (at) => `x-${at + 1}: &a${at + 1} [${`*a${at},`.repeat(9)}]\n`)}`,
    ],
  ])('is refused with "%s": case %#', (words, text) => {
    const repo = capped(machine().repo()).write({ 'gstack.yml': text });
    expect(repo.gstack('gate', 'commit')).toMatchObject(refusal(words));
  });

  test('of a gigabyte is not read', () => {
    const repo = capped(machine().repo());
    repo.sh('dd if=/dev/null of=gstack.yml bs=1048576 seek=1024');
    expect(repo.gstack('status')).toMatchObject(refusal('limit of 256 KB'));
  });
});

test('an answer, and the record that it would make', () => {
  const repo = capped(project(machine(), REVIEWED)).stage({ 'a.txt': '' });
  const { ticket } = repo.brief();
  expect(endless(repo, 'submit review -')).toMatchObject(refusal('The answer is over the limit of 4 MB'));
  const large = repo.submit({ ticket, summary: 'x '.repeat(1.8 * MB) });
  expect(large).toMatchObject(refusal('The record of review is over the limit of 4 MB'));
  expect(repo.submit({ ticket }).code).toBe(0);
});

test('a record that is too large is not read, and counts as content', () => {
  const repo = capped(project(machine(), REVIEWED));
  const path = '.gstack/ledger/review.large.intoto.jsonl';
  expect(repo.stage({ [path]: ' '.repeat(5 * MB) }).gate('commit').states).toEqual({ review: 'missing' });
  repo.sh(`dd if=/dev/null of=${path} bs=1048576 seek=1024`);
  expect(repo.gstack('ledger', 'verify')).toMatchObject({ code: 1, output: expect.stringContaining('4 MB') });
});

test("a hook's payload, and the nesting of a shell line", () => {
  const repo = capped(project(machine(), LINTED));
  for (const args of ['shim claude', 'hook pre-push origin'])
    expect(endless(repo, args)).toMatchObject(refusal('limit of 32 MB'));
  for (const depth of [40, 100_000]) {
    const command = `${'echo $('.repeat(depth)}ls${')'.repeat(depth)}`;
    const input = JSON.stringify({ cwd: repo.dir, tool_name: 'Bash', tool_input: { command } });
    expect(repo.run([process.execPath, CLI, 'shim', 'claude'], { input })).toMatchObject(refusal('32 deep'));
  }
});

test("a check's log keeps its first and last megabyte of a gigabyte", () => {
  const run = `echo first; dd if=/dev/zero bs=1048576 count=1024 2>/dev/null; echo last; false`;
  const repo = capped(project(machine(), { ...LINTED, stages: { build: { lint: { run } } } }));
  const { code, stderr } = repo.gstack('run');
  const landmarks = stderr.match(/first|last|\d+ bytes of output left out/g);
  expect([code, landmarks]).toEqual([1, ['first', `${1022 * MB + 11} bytes of output left out`, 'last']]);
});

test('a brief comes in pages of 24 KB, and a file too large to scan is named', () => {
  const files = {
    'long.txt': lines(100_000),
    'wide.txt': 'wide '.repeat(100_000),
    'huge.txt': 'x'.repeat(33 * MB),
  };
  const repo = capped(project(machine(), REVIEWED)).stage(files);
  const { text, pages } = repo.brief();
  expect([Buffer.byteLength(text) <= 24 * 1024, pages > 40]).toEqual([true, true]);
  expect(repo.gstack('scan').stdout).toContain('huge.txt Not scanned. It is over the limit of 32 MB.');
});
