import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzz } from '../../../test/support/fuzz.js';
import { inert } from '../../cli/src/output/terminal.ts';
import { hasOwner } from '../src/github/code-owners.ts';
import { block, code } from '../src/report/text.ts';
import { nameOf, parsePieces, piecesOf } from '../src/step/pieces.ts';
import { sourceFor, usesPin, withPin } from '../src/workflow/source.ts';

const PARTS = [
  '::',
  ':',
  '#',
  '##[',
  '[',
  ']',
  '(',
  '@',
  'a',
  '1',
  ' ',
  '\t',
  '\n',
  '\r',
  '\u0085',
  '<',
  '&',
  '`',
  '|',
  '//',
  'www',
  '.',
];
const hostile = fc.array(fc.constantFrom(...PARTS), { maxLength: 20 }).map((parts) => parts.join(''));
const unescaped = (text) => text.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));

test('no line of a log is a command, and JSON keeps its meaning', () => {
  fc.assert(
    fc.property(hostile, (text) => {
      for (const line of inert(text).split(/[\r\n]/)) expect(line).not.toMatch(/^[\s\u0085]*::|##\[/);
      expect(JSON.parse(inert(JSON.stringify({ text }, null, 2)))).toEqual({ text });
    }),
    fuzz(2000),
  );
});

test('code in Markdown makes no markup, link or mention, and can be copied', () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const inner = [code(text).slice(6, -7), block(text).slice(5, -6)];
      for (const each of inner) expect(each.replace(/&#\d+;/g, '')).not.toMatch(/[<>&`|[\]@\n]/);
      expect(unescaped(inner[1])).toBe(text);
    }),
    fuzz(2000),
  );
});

test('the name of a piece reads back', () => {
  const pieces = [...piecesOf('unit-2of3', 1), ...piecesOf('qa', 12)];
  expect(parsePieces(pieces.map(nameOf).join(' '))).toEqual(pieces);
});

test.each([
  ['* @a', true],
  ['/.github/ @a', true],
  ['.github @a', true],
  ['workflows/ @a', true],
  ['*.yml @a # the lot\r\n', true],
  ['/.github/workflows/* @a', true],
  ['.github/** @a', true],
  ['/.github/* @a', false],
  ['/workflows/ @a', false],
  ['/* @a', false],
  ['* @a\n/.github/workflows/', false],
  ['# * @a', false],
])('CODEOWNERS of %j covers the workflow: %s', (text, covered) => {
  expect(hasOwner(text, '.github/workflows/gstack.yml')).toBe(covered);
});

test('a line that GitHub finds invalid names no owner', () => {
  expect(hasOwner('docs/ @a\n* @nobody', 'gstack.yml', [2])).toBe(false);
});

const [OLD, NEW] = ['a', 'b'].map((digit) => digit.repeat(40));

test.each([
  'github:acme/gstack',
  'acme/gstack',
  'git+https://github.com/acme/gstack.git',
  'git+ssh://git@github.com/acme/gstack.git',
])('%s is used as an action', (url) => {
  expect(sourceFor(`${url}#${OLD}`)).toEqual({ action: `acme/gstack@${OLD}` });
});

test.each(['github:acme/gstack', 'git+https://git.example.com/acme/gstack.git'])(
  'the pin on %s moves, and nothing else',
  (url) => {
    const workflow = (commit) => {
      const { action, install = '' } = sourceFor(`${url}#${commit}`);
      return `- uses: other/action@${OLD}\n${install}\n- uses: ${action}\n`;
    };
    expect(withPin(workflow(OLD), `${url}#${NEW}`)).toBe(workflow(NEW));
    expect([OLD, NEW].map((commit) => usesPin(workflow(NEW), `${url}#${commit}`))).toEqual([false, true]);
  },
);
