import fc from 'fast-check';
import { expect, test } from 'vitest';
import { callBudget, callDifference, centreOf } from '../src/benchmark/statistics.ts';

const seeded = { seed: 4, numRuns: 200 };
const samples = (min, max) => fc.array(fc.integer({ min, max }), { minLength: 8, maxLength: 40 });

// Wilcoxon's table, two-sided at 1%. With these values every average of two is different.
test.each([
  [8, 0],
  [10, 3],
  [15, 15],
  [20, 37],
  [30, 109],
])('the interval of %i values leaves out %i averages at each end', (count, critical) => {
  const values = Array.from({ length: count }, (_, at) => 3 ** at);
  const averages = values.flatMap((a, at) => values.slice(at).map((b) => (a + b) / 2));
  const [low, high] = centreOf(values).interval;
  expect(averages.filter((each) => each < low)).toHaveLength(critical);
  expect(averages.filter((each) => each > high)).toHaveLength(critical);
});

test('a difference that is clear but small is no regression', () => {
  fc.assert(
    fc.property(
      samples(1, 50),
      fc.boolean(),
      (each, isLast) => callDifference(each, 50, isLast) === 'within',
    ),
    seeded,
  );
});

test('a difference that is large in every pair is one', () => {
  fc.assert(
    fc.property(samples(51, 5000), (each) => callDifference(each, 50, false) === 'over'),
    seeded,
  );
});

test('noise that favours neither side is none, however loud', () => {
  const mirrored = samples(0, 5000).map((each) => each.flatMap((value) => [value, -value]));
  fc.assert(
    fc.property(mirrored, (each) => /open|within/.test(callDifference(each, 50, true))),
    seeded,
  );
});

test('a few stalls neither raise an alarm nor hide a regression', () => {
  const quiet = [3, -2, 0, 5, -4, 1, 2, -1, 4, -3, 0, 1, 2, -2];
  expect(callDifference([...quiet, 900, 1200], 50, true)).not.toBe('over');
  expect(callDifference([...quiet.map((each) => each + 100), -900], 50, false)).toBe('over');
});

test('a budget stays open while the samples straddle it, and the median has the last word', () => {
  const values = [90, 110, 120, 95, 130, 105, 115, 99];
  expect([callBudget(values, 100, false), callBudget(values, 100, true)]).toEqual(['open', 'over']);
});

test('a slowdown that noise blurs is likely at the last look, and never passed as within', () => {
  const blurred = [150, 420, -180, 90, 310, -60, 200, 260, -120, 170, 380, 40];
  expect([callDifference(blurred, 50, false), callDifference(blurred, 50, true)]).toEqual(['open', 'likely']);
});
