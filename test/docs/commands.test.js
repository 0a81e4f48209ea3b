// Every gstack command line in the manual, the roles and the help goes through the real parser.
import { parseStep } from '@gstack/browser';
import { loadRoles } from '@gstack/sprint';
import { beforeAll, expect, test } from 'vitest';
import { examplesOf } from '../../packages/cli/src/help.ts';
import { buildProgram } from '../../packages/cli/src/program.ts';
import { readLine } from '../../packages/hooks/src/shell/read-line.ts';
import { blocksIn, markdownIn, PAGES, spansIn } from './pages.js';

const SOURCES = [...PAGES, 'CHANGELOG.md', ...markdownIn('roles'), ...markdownIn('roles/parts')];
/** Started by hooks, and not known to the parser. */
const HIDDEN = ['hook', 'shim'];
const ROLES = [
  ...loadRoles({}).flatMap(({ name, aliases }) => [name, ...aliases]),
  ...['design', 'architecture', 'security'],
];
const PLACEHOLDER = /^([A-Z]+|\.\.|\{\{role\}\})$/;
const PARSED = new Error('It would run now.');

const withChildren = (command) => [command, ...command.commands.flatMap(withChildren)];
let program;

beforeAll(async () => {
  program = (await buildProgram()).hook('preAction', () => {
    throw PARSED;
  });
  for (const command of withChildren(program))
    command.configureOutput({ writeOut() {}, writeErr() {} }).outputHelp = () => {};
});

/** In a sentence a command may be only named, or have a placeholder for a value. */
function faultOf(words, { whole }) {
  const [name, operand] = words;
  const hasPlaceholder = words.some((word) => PLACEHOLDER.test(word));
  if (name === undefined || HIDDEN.includes(name) || PLACEHOLDER.test(name)) return undefined;
  if (/^(brief|submit)$/.test(name) && /^[a-z]/.test(operand ?? '') && !ROLES.includes(operand))
    return 'no such role';
  try {
    if (name === 'browse' && whole) parseStep(words.slice(1));
    else
      program.parse(
        words.filter((word) => word !== '--help'),
        { from: 'user' },
      );
  } catch ({ code = '', message }) {
    const isPartial = /missing|help/i.test(code) || (hasPlaceholder && /invalid|unknownCommand/.test(code));
    return message === PARSED.message || code === 'commander.version' || (isPartial && !whole)
      ? undefined
      : message;
  }
  return undefined;
}

function faultsIn(examples, style) {
  return examples.flatMap(({ place, code }) =>
    readLine(code.replace(/<[a-z][\w -]*>/g, 'VALUE').replace(/ \[[^\]"]*\]/g, ''), '/')
      .calls.filter(({ name }) => name === 'gstack')
      .flatMap(({ args }) => {
        const fault = faultOf(args, style);
        return fault ? `${place}: gstack ${args.join(' ')}: ${fault}` : [];
      }),
  );
}

test('a wrong line is noticed', () => {
  const code = `gstack brif x; gstack brief reveiw; gstack run --forse; gstack browse clik; gstack gate comit
    echo | .gstack/bin/gstack plan widen 04-02 a.js; npx gstack browse fill; gstack status now`;
  expect(faultsIn([{ code }], { whole: true })).toHaveLength(8);
  expect(faultsIn([{ code }], { whole: false })).toHaveLength(6);
});

test('every command has an example, and every example parses', () => {
  const commands = withChildren(program).slice(1);
  expect(commands.filter((command) => examplesOf(command).length === 0).map((each) => each.name())).toEqual(
    [],
  );
  const examples = commands.flatMap(examplesOf).map((code) => ({ place: '--help', code }));
  expect(faultsIn(examples, { whole: true })).toEqual([]);
});

test('every line in a shell block parses', () => {
  const typed = blocksIn(SOURCES, 'console').map(({ place, code }) => ({
    place,
    code: code.match(/(?<=^\$ ).*/gm).join('\n'),
  }));
  const examples = [...blocksIn(SOURCES, 'sh'), ...typed];
  expect(examples.length).toBeGreaterThan(30);
  expect(faultsIn(examples, { whole: true })).toEqual([]);
});

test('every command and option that a sentence names exists', () => {
  const spans = spansIn(SOURCES).filter(({ code }) => /(^|[ /])gstack [a-z-]/.test(code));
  expect(spans.length).toBeGreaterThan(100);
  expect(faultsIn(spans, { whole: false })).toEqual([]);
});
