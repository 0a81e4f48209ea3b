import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzz } from '../../../test/support/fuzz.js';
import { fitInputs, sectionFaults, sectionsOf } from '../src/index.ts';

test.each([
  '## Test plan\nx',
  '# 4. TEST PLAN:\r\n\r\nx',
  '### **Test-plan** (first draft) ##\nx',
  'Test plan\n---------\nx',
  '## Test plan\n### Unit\nx',
  '## Test plan\n```\n# a comment\n```',
  '## Test plan\n確認する',
])('%j has its section', (text) => {
  expect(sectionFaults(text, ['Test plan'])).toEqual([]);
});

test.each([
  ['```\n## Test plan\nx\n```', 'no section'],
  ['## Test planning\nx', 'no section'],
  ['The test plan\nx', 'no section'],
  ['## Test plan\n\n## Next\nx', 'empty'],
  ['## Test plan\n<!-- fill in -->\n- TODO\n### Unit', 'empty'],
  ['Test plan\n=========\n', 'empty'],
])('%j does not', (text, fault) => {
  expect(sectionFaults(text, ['Test plan'])).toEqual([expect.stringContaining(fault)]);
});

test('inputs stay within the budget, and what is not shown whole is named', () => {
  const line = fc.tuple(
    fc.constantFrom('word ', 'é', '😀', '`', '\n## Heading\n'),
    fc.integer({ min: 1, max: 900 }),
  );
  const text = fc
    .array(line, { maxLength: 8 })
    .map((runs) => runs.map(([bit, count]) => bit.repeat(count)).join('\n'));
  fc.assert(
    fc.property(fc.array(text, { maxLength: 4 }), fc.integer({ min: 2000, max: 20_000 }), (texts, budget) => {
      const inputs = texts.map((each, at) => ({
        heading: 'design',
        sections: sectionsOf(each),
        where: `${at}.md`,
      }));
      const { blocks, leftOut } = fitInputs(inputs, budget);
      expect(Buffer.byteLength(blocks.join('\n\n'))).toBeLessThanOrEqual(budget);
      for (const [at, { sections, where }] of inputs.entries()) {
        const whole = blocks[at].includes(sections.map((each) => each.text).join('\n\n'));
        expect(whole || leftOut.some((each) => each.where === where)).toBe(true);
      }
    }),
    fuzz(150),
  );
});
