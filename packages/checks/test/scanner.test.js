// The scan takes text from anyone. None may crash it.
import { devNull } from 'node:os';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { fuzz, mangled } from '../../../test/support/fuzz.js';
import { loadRules } from '../src/scan/rules.ts';
import { scannerFor } from '../src/scan/scanner.ts';

const WORKFLOW = `on: &on [pull_request_target]
jobs:
  a:
    if: *on
    steps:
      - { uses: actions/checkout@v4, with: { ref: refs/pull/1 } }
      - run: echo "\${{ github.head_ref }}"
`;
const SAMPLES = {
  '.github/workflows/a.yml': WORKFLOW,
  'a.ts':
    'function f(a) { let q = `SELECT 1 FROM t WHERE a = ${a.map((b) => b).join()}`; q += a; db.query(q); }',
  'a.py':
    'def f(a):\n    q = "SELECT 1 FROM t WHERE a = \'%s\'" % a\n    db.execute(q.format(b for b in a))\n',
  'a.go': 'func f(a string) { q := fmt.Sprintf("SELECT 1 FROM t WHERE a = %s", a); db.Query(q + q) }',
};

vi.stubEnv('XDG_CACHE_HOME', devNull);
const scan = scannerFor(await loadRules());
const scanText = (path, text) => scan({ path, size: text.length, bytes: Buffer.from(text) });

test.each(Object.entries(SAMPLES))(
  'a damaged %s gives findings or a note, and no crash',
  async (path, text) => {
    expect((await scanText(path, text)).some(({ severity }) => severity === 'high')).toBe(true);
    const property = fc.asyncProperty(mangled(text), async (damaged) => {
      expect((await scanText(path, damaged)).every(({ file, message }) => file === path && message)).toBe(
        true,
      );
    });
    await fc.assert(property, fuzz(100));
  },
);

test('a migration of nothing but blank lines does not hang', async () => {
  expect(await scanText('migrations/a.sql', '\n'.repeat(3_000_000))).toEqual([]);
});
