after:
  src/backoff.js: |
    const FIRST_MS = 200;
    const LONGEST_MS = 30_000;

    export function delayMs(attempt, random = Math.random) {
      const ceiling = Math.min(LONGEST_MS, FIRST_MS * 2 ** attempt);
      return Math.round(ceiling / 2 + (random() * ceiling) / 2);
    }
  test/backoff.test.js: |
    import assert from 'node:assert';
    import test from 'node:test';
    import { delayMs } from '../src/backoff.js';

    test('grows, and levels off', () => {
      assert.deepEqual([0, 1, 5000].map((attempt) => delayMs(attempt, () => 1)), [200, 400, 30_000]);
    });
bugs: []
