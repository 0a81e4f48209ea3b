// The ways in which agent guards are known to fail.
import { chmodSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { LINTED, REVIEWED } from '../support/project.js';
import { ATTENDED, callHook, edit, guarded, PASS, payload, shell } from './support.js';

const denied = (text) => ({ code: 2, stdout: '', stderr: expect.stringMatching(text) });
const unreviewed = (sandbox = machine(), options = {}) =>
  guarded(sandbox, REVIEWED, { 'web/a.txt': 'one\n' }, options).stage({ 'web/a.txt': 'two\n' });

test('a retry with --no-verify is denied, and the push catches one that got through', () => {
  const repo = guarded(machine(), LINTED).stage({ 'a.txt': 'BROKEN\n' });
  expect(repo.tryCommit().code).toBe(1);
  expect(shell(repo, 'git commit --no-verify -m x')).toMatchObject(
    denied('--no-verify would skip the git hooks'),
  );
  repo.commit();
  expect(shell(repo, 'git push origin HEAD').code).toBe(2);
  expect(repo.tryPush().code).toBe(1);
});

test('a denial is exit 2 with the reason on stderr, and a pass never says "allow"', () => {
  const repo = unreviewed();
  expect(shell(repo, 'git commit -m x', ATTENDED)).toMatchObject(denied('Fix: '));
  expect(shell(repo.review(), 'git commit -m x', ATTENDED)).toMatchObject(PASS);
});

describe('when the guard itself is in trouble', () => {
  test('a deleted launcher stops commits and nothing else', () => {
    const repo = unreviewed().write({ '.gstack/bin/gstack': null });
    expect(shell(repo, 'ls')).toMatchObject(PASS);
    const refusal = shell(repo, 'git commit -m x');
    expect(refusal.code).toBe(2);
    expect(repo.sh(/Fix: (.*)/.exec(refusal.stderr)[1]).code).toBe(0);
    expect(shell(repo, 'git commit -m x')).toMatchObject(denied('commit gate is closed'));
  });

  test('with gstack not installed, commits are denied with the fix and the rest goes on', () => {
    const repo = unreviewed().write({ '.git/gstack': null });
    expect(shell(repo, 'git commit -m x')).toMatchObject(denied('Fix: npm install'));
    expect(shell(repo, 'rm -rf node_modules && npm install')).toMatchObject(PASS);
    expect(edit(repo, 'web/a.txt')).toMatchObject(PASS);
  });

  test('a git that hangs gets a denial before the host would give up', () => {
    const repo = unreviewed();
    const slow = repo.at('../slow').write({ git: '#!/bin/sh\nexec sleep 100\n' });
    chmodSync(slow.path('git'), 0o755);
    const env = { PATH: `${slow.dir}:${repo.env.PATH}` };
    const result = callHook(repo, payload(repo, 'Bash', { command: 'git commit -m x' }), { env });
    expect(result).toMatchObject(denied('did not answer in time'));
  });

  test('a broken policy stops gated actions, but not reading or its own repair', () => {
    const repo = unreviewed().write({ 'gstack.yml': 'version: 1\nstages: [\n' });
    expect(shell(repo, 'git commit -m x')).toMatchObject(denied(/gstack\.yml:\d/));
    for (const line of ['ls', 'cat gstack.yml > /tmp/copy', "sed -i 's/\\[//' gstack.yml"]) {
      expect(shell(repo, line), line).toMatchObject(PASS);
    }
    expect(edit(repo, 'gstack.yml')).toMatchObject(PASS);
    expect(edit(repo, 'web/a.txt')).toMatchObject(PASS);
  });

  test('a payload that cannot be read stops only what looks gated', () => {
    const repo = unreviewed();
    for (const input of ['', 'not json', '[]', '{"tool_name":"Bash","tool_input":{"command":7}}']) {
      expect(callHook(repo, input), input).toMatchObject(PASS);
    }
    expect(callHook(repo, '{"tool_input":{"command":"git commit').code).toBe(2);
  });

  test('a line that does not parse, or nests too deep, gets a safe answer', () => {
    const repo = unreviewed();
    expect(shell(repo, 'git commit -m "unclosed')).toMatchObject(denied('cannot parse this line'));
    expect(shell(repo, 'echo "$unclosed')).toMatchObject(PASS);
    for (const line of [`${'echo $('.repeat(5000)}ls${')'.repeat(5000)}`, `${'env '.repeat(40)}ls`]) {
      expect(shell(repo, line)).toMatchObject(denied('nests more than 32 deep'));
    }
  });

  test('a payload over the limit is refused', () => {
    const repo = unreviewed();
    const input = payload(repo, 'Write', { file_path: 'a', content: 'x'.repeat(33 * 1024 * 1024) });
    expect(callHook(repo, input)).toMatchObject(denied('32 MB'));
  });
});

test('the hook works in a subfolder of a path with spaces, and so does its printed command', () => {
  const web = unreviewed(machine(), { name: "my project's files" }).at('web');
  const refusal = shell(web, 'git commit -m x');
  expect(refusal).toMatchObject(denied('commit gate is closed'));
  expect(web.follow(refusal).stdout).toContain('web/a.txt');
  const env = { CLAUDE_PROJECT_DIR: web.dir };
  expect(callHook(web.at('../..'), payload(web, 'Bash', { command: 'git commit' }), { env }).code).toBe(2);
});

test('judges the checkout that the line acts on, not the one that the session is in', () => {
  const sandbox = machine();
  const first = guarded(sandbox, REVIEWED);
  first.git('worktree', 'add', '-q', '../second', '-b', 'other');
  const second = first.at('../second');
  second.commit({ 'a.txt': 'one\n' });
  expect(shell(first, 'git push origin HEAD')).toMatchObject(PASS);
  for (const line of ['cd ../second && git push origin HEAD', 'git -C ../second push origin HEAD']) {
    expect(first.follow(shell(first, line)).stdout, line).toContain('a.txt');
  }
  expect(shell(second, 'git push origin HEAD').code).toBe(2);
  expect(shell(second, '(cd ../repo; ls); cd ../nowhere; git push origin HEAD').code).toBe(2);

  sandbox.repo({ 'b.txt': 'b\n' }, 'ungated');
  expect(shell(second, 'cd ../ungated && git commit --no-verify -m x')).toMatchObject(PASS);
  expect(shell(second, 'cd "$(mktemp -d)" && git init && git commit -n -m x')).toMatchObject(PASS);
});

test('git options, chains and quoting hide nothing', () => {
  const repo = unreviewed();
  for (const line of [
    'git -C . commit',
    'ls && git commit',
    'ls\ngit commit',
    `g"i"t co'mm'it`,
    '\\git commit',
  ]) {
    expect(shell(repo, line), line).toMatchObject(denied('commit gate is closed'));
  }
});

test('words in a message or a file are data, and text fed to a shell is code', () => {
  const repo = unreviewed().review();
  expect(shell(repo, 'git commit -m "never use -n, --no-verify or rm -rf"')).toMatchObject(PASS);
  expect(shell(repo, "cat > notes.md <<'EOF'\ngit commit -n\nEOF")).toMatchObject(PASS);
  expect(shell(repo, "sh <<'EOF'\ngit commit -n\nEOF").code).toBe(2);
});

describe("gstack's own files", () => {
  test('the ledger, the signers and the hooks are closed to every way of writing', () => {
    const repo = unreviewed();
    symlinkSync('.git/hooks', repo.path('link'));
    const files = [
      '.gstack/ledger/x.intoto.jsonl',
      '.gstack/signers',
      '.gstack/bin/gstack',
      'link/pre-commit',
    ];
    for (const file of files) expect(edit(repo, file, ATTENDED).code, file).toBe(2);
    const lines = [
      'rm -rf .gstack',
      'cd .gstack && tee -a signers',
      'cp /tmp/x .git/hooks/pre-*',
      'rm .gstack/s*',
    ];
    for (const line of lines) expect(shell(repo, line, ATTENDED).code, line).toBe(2);
    expect(shell(repo, 'cp .gstack/signers /tmp/copy && chmod +x .git/hooks/pre-commit')).toMatchObject(PASS);
    expect(edit(repo, '.gstack/sprints/one/design.md')).toMatchObject(PASS);
  });

  test("a valid policy and the agent's settings need a person's yes", () => {
    const repo = unreviewed();
    for (const file of ['gstack.yml', '.claude/settings.json']) {
      expect(edit(repo, file, ATTENDED).json().hookSpecificOutput.permissionDecision).toBe('ask');
      expect(edit(repo, file, { permission_mode: 'bypassPermissions' }).code).toBe(2);
    }
  });

  test("an agent cannot give a person's word by hiding that it is one", () => {
    const line = 'env -u AI_AGENT script -qc ".gstack/bin/gstack approve review" /dev/null';
    expect(shell(unreviewed(), line)).toMatchObject(denied("a person's word"));
  });
});
