import { GstackError } from '@gstack/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dangersIn } from '../src/guards/careful/careful.ts';
import { hookSkipping } from '../src/guards/skip-hooks.ts';
import { parseOptions } from '../src/shell/options.ts';
import { readLine } from '../src/shell/read-line.ts';

const ROOT = '/nowhere/project';
const last = (line) => readLine(line, ROOT).calls.at(-1);

test('any words, once quoted, come back as the same arguments', () => {
  const quoted = (word) => `'${word.replaceAll("'", `'\\''`)}'`;
  const words = fc.array(fc.string({ unit: 'grapheme-ascii' }).filter((word) => !word.includes('\0')));
  const holds = (args) => {
    const line = ['tool', ...args.map(quoted)].join(' ');
    for (const form of [line, `sudo env A=1 ${line}`, `sh -c ${quoted(line)}`]) {
      expect(last(form)).toMatchObject({ name: 'tool', args });
    }
  };
  fc.assert(fc.property(words, holds), { seed: 7, numRuns: 300 });
});

test('no line makes the reader or a rule crash', () => {
  const pieces =
    `git rm -rf psql -c find -exec xargs sh eval npm run cd .. constructor __proto__ checkout -- push docker
    ( ) { } [[ ]] ' " \` $( \${ $a a= ; && | > < << <<< \\ * {a,b} for in do done if then fi case esac f() #`.split(
      /\s+/,
    );
  const line = fc.array(fc.tuple(fc.constantFrom(...pieces), fc.constantFrom('', ' ', ' ', '\n')), {
    maxLength: 14,
  });
  const survives = (parts) => {
    const { calls } = readLine(parts.flat().join(''), ROOT);
    expect(dangersIn(calls, ROOT).every(({ loses }) => loses.length > 0)).toBe(true);
    for (const call of calls) hookSkipping(call, true);
  };
  fc.assert(fc.property(line, survives), { seed: 7, numRuns: 3000 });
});

test.each([
  ['cd a; (cd b); cd c && ls', `${ROOT}/a/c`],
  ['cd a | cat; ls', ROOT],
  ['pushd /x; popd; ls', ROOT],
  ['d=b; env -C "$d" ls', `${ROOT}/b`],
  ['cd "$UNSET" && cd a && ls', '${UNSET}/a'],
])('`%s` ends in %s', (line, cwd) => {
  expect(last(line).cwd).toBe(cwd);
});

test('a line that multiplies itself is refused or cut short', () => {
  const calls = Array.from({ length: 30 }, (_, at) => `f${at}() { f${at + 1}; f${at + 1}; }`).join('\n');
  expect(() => readLine(`${calls}\nf0`, ROOT)).toThrow(GstackError);
  expect(last(`a=x; ${'a=$a$a; '.repeat(60)}echo "$a"`).args[0].length).toBeLessThan(100_000);
  expect(last(`echo ${'{a,b}'.repeat(60)}`).args.length).toBeLessThan(1000);
});

test('options are read as git reads them', () => {
  const read = (line) => parseOptions(line.split(' '), '-m= -u? --message= --no-verify --no-verbose');
  expect(read('-anm -n').flags).toEqual([{ name: '-a' }, { name: '-n' }, { name: '-m', value: '-n' }]);
  expect(read('-uno --mess x').flags).toEqual([
    { name: '-u', value: 'no' },
    { name: '--message', value: 'x' },
  ]);
  expect([read('--no-veri').has('--no-verify'), read('--no-ver').has('--no-verify')]).toEqual([true, false]);
  expect(read('a -- -n')).toMatchObject({ flags: [], operands: ['a', '-n'], dashesAt: 1 });
});
