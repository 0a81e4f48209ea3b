// SIGKILL at random moments. FUZZ_FACTOR=25 makes it 500 kills; FUZZ_SEED picks other moments.
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzz } from '../support/fuzz.js';
import { machine } from '../support/machine.js';
import { LINTED, project, REVIEWED } from '../support/project.js';
import { CLI } from '../support/sandbox.js';

const POLICY = {
  stages: { ...LINTED.stages, ...REVIEWED.stages },
  gates: { commit: { require: ['lint', 'review'] } },
};
const VICTIMS = [
  ['hook', 'pre-commit'],
  ['run', '--staged'],
  ['run'],
  ['brief', 'review'],
  ['submit', 'review', '-'],
];

test('a kill loses no work, opens no gate and needs no clean-up', { timeout: 3_600_000 }, async () => {
  const repo = project(machine(), POLICY);
  const spans = new Map();
  const moments = fc.sample(fc.noBias(fc.integer({ min: 20, max: 100 })), fuzz(20));
  for (const [at, percent] of [...VICTIMS.map(() => undefined), ...moments].entries()) {
    const args = VICTIMS[at % VICTIMS.length];
    const [staged, unstaged] = [`BROKEN ${at}\n`, `fine ${at}\n`];
    repo.stage({ 'a.txt': staged }).write({ 'a.txt': unstaged });
    const ticket = args[0] === 'submit' ? repo.brief('--staged').ticket : '';
    const started = performance.now();
    const victim = repo.start([process.execPath, CLI, ...args], {
      input: JSON.stringify({ ticket, summary: 'Read.', findings: [] }),
      detached: true,
    });
    // The first round is not killed, and tells how long each command lives.
    if (percent) await Promise.race([victim, sleep((spans.get(args) * percent) / 100)]);
    if (percent) repo.run(['kill', '-s', 'KILL', '--', `-${victim.child.pid}`]);
    await victim;
    if (!percent) spans.set(args, performance.now() - started);

    await expect.poll(() => repo.has('.git/index.lock'), { timeout: 30_000 }).toBe(false);
    expect([`${repo.git('show', ':a.txt')}\n`, repo.read('a.txt')]).toEqual([staged, unstaged]);
    const { code, states } = repo.gate('commit');
    expect([code, states.lint]).toEqual([1, expect.stringMatching(/missing|stale|failed/)]);
  }
  expect(repo.gstack('ledger', 'verify').code).toBe(0);
  expect(repo.stage().review().tryCommit().code).toBe(0);
  expect(
    repo
      .git('ls-files')
      .split('\n')
      .filter((path) => !path.startsWith('.gstack/ledger/review.')),
  ).toEqual(['.gstack/signers', 'a.txt', 'gstack.yml']);
});
