import { existsSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { CLI } from '../support/sandbox.js';
import {
  adopt,
  expectCommitGated,
  freshClone,
  MANIFEST,
  pathWithoutNode,
  plainRepo,
  succeeds,
} from './support.js';

const remember = (repo, node, program) => repo.write({ '.git/gstack/paths': `${node}\n${program}\n` });
const SYSTEM_NODE = ['/usr/local/bin', '/opt/homebrew/bin', '/opt/local/bin', '/snap/bin'].some((bin) =>
  existsSync(`${bin}/node`),
);

test('with no Node on PATH it uses the one that it last saw, and then a version manager’s', () => {
  const sandbox = machine();
  const repo = adopt(plainRepo(sandbox, { 'package.json': MANIFEST })).at('.', {
    PATH: pathWithoutNode(sandbox),
  });
  expectCommitGated(repo);
  remember(repo, '/removed/bin/node', CLI);
  symlinkSync(process.execPath, sandbox.at('home/.nvm/versions/node/v22.1.0/bin').path('node'));
  expectCommitGated(repo);
});

test('with no Node anywhere, a commit is refused with the fix', () => {
  const sandbox = machine();
  const repo = remember(adopt(plainRepo(sandbox)), '/removed/bin/node', CLI);
  if (SYSTEM_NODE)
    repo.write({
      '.gstack/bin/gstack': repo.read('.gstack/bin/gstack').replace(/\/snap\/bin.*homebrew\/bin/, ''),
    });
  const { code, output } = repo
    .at('.', { PATH: pathWithoutNode(sandbox) })
    .stage({ 'a.txt': '' })
    .tryCommit();
  expect([code, output]).toEqual([1, expect.stringMatching(/^gstack: Node.js was not found\. Fix: .*\n$/)]);
});

test('PATH comes before a remembered Node, and no tracked file names this machine', () => {
  const sandbox = machine();
  const repo = adopt(plainRepo(sandbox, { 'package.json': MANIFEST }));
  expect(repo.run(['git', 'grep', '-lF', '-e', process.execPath, '-e', sandbox.dir, '-e', CLI]).stdout).toBe(
    '',
  );
  expectCommitGated(remember(repo, '/removed/bin/node', CLI));
});

test('a clone with core.autocrlf gets hooks that run, and records are collapsed in diffs', () => {
  const clone = freshClone(
    adopt(plainRepo(machine(), { 'package.json': MANIFEST })),
    '-c',
    'core.autocrlf=true',
  );
  for (const file of ['.gstack/bin/gstack', '.husky/pre-commit', '.husky/_/h'])
    expect(clone.read(file)).not.toContain('\r');
  succeeds(clone.gstack('install'));
  expect(clone.git('status', '--short')).toBe('');
  expectCommitGated(clone);
  expect(clone.git('check-attr', 'linguist-generated', '.gstack/ledger/a.intoto.jsonl')).toMatch(/set$/);
});

test.each([
  ['required', 1, 2],
  ['optional', 0, 0],
])(
  'where gstack is not installed, team mode %s gives a commit exit %i and an agent exit %i',
  (team, commit, agent) => {
    const repo = remember(adopt(plainRepo(machine(), { 'package.json': MANIFEST })), '', '');
    const result = repo.stage({ 'gstack.yml': `${repo.read('gstack.yml')}team: ${team}\n` }).tryCommit();
    expect([result.code, result.output]).toEqual([commit, expect.stringContaining('Fix: npm install')]);
    const shim = (command) => {
      const input = JSON.stringify({ cwd: repo.dir, tool_name: 'Bash', tool_input: { command } });
      return repo.sh('.gstack/bin/gstack shim claude', { input }).code;
    };
    expect([shim('git commit -m x'), shim('npm install')]).toEqual([agent, 0]);
  },
);
