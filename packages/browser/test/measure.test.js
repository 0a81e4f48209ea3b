import { expect, test } from 'vitest';
import { doubtsOf } from '../src/benchmark/judge.ts';
import { measure } from '../src/benchmark/measure.ts';

/** Measures a page whose head takes these many ms more than its base, in turn, with no time to spare. */
async function measured(differences) {
  const sample = (lcp) => ({ metrics: { lcp }, resources: {}, missing: [] });
  let taken = 0;
  const head = async () => sample(500 + differences[taken++ % differences.length]);
  const { page } = await measure({ name: '/', head, base: async () => sample(500) }, { timeMs: -1 });
  return { samples: page.samples, verdict: page.results[0].verdict, doubts: doubtsOf(page) };
}

test('a quiet machine stops at the fewest samples', async () => {
  expect(await measured([3, -5, 8])).toEqual({ samples: 8, verdict: 'ok', doubts: [] });
});

test('a slowdown that the first samples hide is sampled past the time until it is clear', async () => {
  expect(
    await measured([0, -300, 350, -200, 150, -250, 300, -100, 100, ...Array(31).fill(160)]),
  ).toMatchObject({
    verdict: 'regressed',
  });
});

test('one that never gets clear is not a pass', async () => {
  expect(await measured([400, -250, 310, -160, 220, 90, -60, 130, 350, -200])).toMatchObject({
    samples: 40,
    verdict: 'likely slower',
  });
});

test('noise alone passes, and what it leaves open is said', async () => {
  const { verdict, doubts } = await measured([300, -300, 100, -100]);
  expect(verdict).toBe('undecided');
  expect(doubts.join()).toMatch(/^After \d+ samples of \/, LCP is undecided \(-\d+ ms to \+\d+ ms\)/);
});
