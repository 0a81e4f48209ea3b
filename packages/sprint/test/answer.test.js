import { expect, test } from 'vitest';
import { parseAnswerJson } from '../src/review/answer.ts';

test('an answer may stand in a fence, with either line end', () => {
  for (const end of ['\n', '\r\n'])
    expect(parseAnswerJson(['', '```json', '{"a":1}', '```', ''].join(end))).toEqual({ a: 1 });
});

test('a fence of blank lines is refused, and what is no JSON is not quoted', () => {
  expect(() => parseAnswerJson(`\`\`\`${'\n'.repeat(100_000)}x`)).toThrow('It is not JSON');
  expect(() => parseAnswerJson('{"summary": hunter2}')).toThrow(/^(?!.*hunter2).*It is not JSON/s);
});
