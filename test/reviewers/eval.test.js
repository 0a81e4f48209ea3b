import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { machine } from '../support/machine.js';
import { PROJECT } from '../support/sandbox.js';
import { CLEAN, scriptedModel } from './support.js';

const CASES = join(PROJECT, 'roles/evals');
const casesOf = (role) =>
  readdirSync(join(CASES, role)).map((name) => parse(readFileSync(join(CASES, role, name), 'utf8')));

async function score(script, ...args) {
  const model = await scriptedModel(script);
  const reviewer = JSON.stringify(model.as('openai'));
  const argv = [
    process.execPath,
    join(PROJECT, 'scripts/eval.mjs'),
    '--json',
    '--reviewer',
    reviewer,
    ...args,
  ];
  return { ...(await machine().start(argv)).json(), sent: model.requests.join('') };
}

const reporting = ({ file, quote }) => ({
  answer: { ...CLEAN, findings: [{ rule: 'bug', severity: 'high', message: 'Wrong.', file, quote }] },
});

test('there are enough cases, each bug quotes its file, and no text gives a bug away', () => {
  const cases = casesOf('review');
  expect(cases.filter(({ bugs }) => bugs.length > 0).length).toBeGreaterThanOrEqual(20);
  expect(cases.filter(({ bugs }) => bugs.length === 0).length).toBeGreaterThanOrEqual(10);
  for (const { before, after, bugs } of readdirSync(CASES).flatMap(casesOf)) {
    for (const { file, quote } of bugs) expect(after[file]).toContain(quote);
    expect(JSON.stringify([before, after])).not.toMatch(/\b(bug|fixme|vulnerable|planted|oops)\b/i);
  }
});

test('the eval tells a catch from a miss, a false alarm and no answer', async () => {
  const [first, , clean] = casesOf('review');
  const [file] = Object.keys(clean.after);
  const steps = [reporting(first.bugs[0]), { answer: CLEAN }, reporting({ file }), { text: 'No.' }];
  const result = await score((_, number) => steps[number - 1], '01', '02', '03', '04');
  expect(result).toMatchObject({ bugs: 3, caught: 1, clean: 1, falseAlarms: 1, undecided: 1 });
  expect(result.sent).not.toContain(first.bugs[0].why);
});

test('it scores a role that reviews a plan', async () => {
  const [{ bugs }] = casesOf('plan-eng-review');
  expect(await score(() => reporting(bugs[0]), '--role', 'plan-eng-review', '01')).toMatchObject({
    caught: 1,
    undecided: 0,
  });
});
