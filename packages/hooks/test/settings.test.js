import { addHooks, HOSTS, hasHooks, hostNamed, removeHooks } from '@gstack/hooks';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';

const claude = hostNamed('claude');
const THEIRS = `{
  // Ours to keep.
  "permissions": { "allow": ["Bash(ls)"] },
  "hooks": {
    "PreToolUse": [
      { "matcher": "Bash", "hooks": [{ "type": "command", "command": "./mine.sh" }] }, // and this
      { "shape": "unknown" }
    ]
  }
}
`;

test.each(HOSTS)('$name: a new file gets the hooks once, and goes with them', (host) => {
  const text = addHooks(host, undefined);
  expect(hasHooks(host, text)).toBe(true);
  expect(addHooks(host, text)).toBe(text);
  expect(removeHooks(host, text)).toBeUndefined();
});

test.each([
  ['comments and entries of others', THEIRS],
  ['CRLF and a byte order mark', `\uFEFF${THEIRS.replaceAll('\n', '\r\n')}`],
  ['tabs and no hooks yet', '{\n\t"model": "opus"\n}\n'],
  ['a comment after the last entry', '{\n  "model": "opus" // the best\n}\n'],
  ['a trailing comma', '{\n  "model": "opus",\n}\n'],
  ['one line', '{"env":{"A":"1"}}'],
])('a file with %s comes back exactly as it was', (_, text) => {
  const added = addHooks(claude, text);
  expect(hasHooks(claude, added)).toBe(true);
  expect(removeHooks(claude, added)).toBe(text);
});

test("a user's hook that shares our entry stays", () => {
  const settings = parse(addHooks(claude, undefined));
  settings.hooks.PreToolUse[0].hooks.push({ type: 'command', command: './mine.sh' });
  const left = parse(removeHooks(claude, JSON.stringify(settings)));
  expect(left.hooks.PreToolUse[0].hooks).toEqual([{ type: 'command', command: './mine.sh' }]);
});

test("an older release's hook is replaced", () => {
  const old = { hooks: { PreToolUse: [{ hooks: [{ command: 'sh .gstack/bin/gstack shim claude' }] }] } };
  expect(parse(addHooks(claude, JSON.stringify(old)))).toEqual(parse(addHooks(claude, undefined)));
});

test.each(['{ "a": 1 "b": 2 }', '[]', '{ "hooks": [] }', '{ "hooks": { "PreToolUse": {} } }'])(
  '%s is refused, never taken for empty',
  (text) => {
    expect(() => addHooks(claude, text)).toThrow(/\.claude\/settings\.json.*left as it is/);
  },
);
