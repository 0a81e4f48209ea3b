import { readFileSync } from 'node:fs';
import { addHooks, HOSTS, hookFileText, hostNamed } from '@gstack/hooks';
import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { LINTED, REVIEWED } from '../support/project.js';
import { installed } from './installed.js';
import { callHook, guarded, PASS, payload, shell } from './support.js';

const snake = (shellTool, editTool, field = 'file_path') => ({
  shell: (command) => ({ tool_name: shellTool, tool_input: { command } }),
  edit: (path) => ({ tool_name: editTool, tool_input: { [field]: path } }),
});

// Each host's calls, in the shape that its client sends or its vendor documents.
const CALLS = {
  claude: snake('Bash', 'Edit'),
  codex: {
    ...snake('Bash'),
    edit: (path) => ({
      tool_name: 'apply_patch',
      tool_input: { command: `*** Begin Patch\n*** Add File: ${path}\n+x` },
    }),
  },
  gemini: snake('run_shell_command', 'replace'),
  cursor: snake('Shell', 'Write'),
  copilot: {
    shell: (command) => ({ toolName: 'bash', toolArgs: JSON.stringify({ command }) }),
    edit: (path) => ({ toolName: 'create', toolArgs: { path } }),
  },
  opencode: snake('bash', 'edit', 'filePath'),
  droid: snake('Execute', 'Create'),
  kiro: {
    ...snake('execute_bash'),
    edit: (path) => ({ tool_name: 'fs_write', tool_input: { command: 'create', path } }),
  },
};

function closedAndFrozen() {
  const repo = guarded(machine(), REVIEWED, { 'src/a.js': 'one\n' }).stage({ 'src/a.js': 'two\n' });
  repo.gstack('freeze', 'src');
  return repo;
}

test.each(HOSTS)('$name gets the same decisions', ({ name: host }) => {
  const repo = closedAndFrozen();
  const codeOf = (call) => callHook(repo, JSON.stringify({ cwd: repo.dir, ...call }), { host }).code;
  const { shell, edit } = CALLS[host];
  const calls = [
    shell('ls'),
    edit('src/a.js'),
    shell('git commit -m x'),
    shell('git reset --hard'),
    edit('b.js'),
  ];
  expect(calls.map(codeOf)).toEqual([0, 0, 2, 2, 2]);
});

test("a host that runs Claude Code's hooks with its own payloads is answered, and never asked", () => {
  const repo = closedAndFrozen();
  for (const host of ['cursor', 'copilot']) {
    const more = {
      cwd: repo.dir,
      ...(host === 'cursor' && { cursor_version: '2', permission_mode: 'default' }),
    };
    const answer = (call) => callHook(repo, JSON.stringify({ ...more, ...call }));
    expect(answer(CALLS[host].shell('echo $HOME'))).toMatchObject(PASS);
    expect(answer({ tool_name: 'Unheard', tool_input: {} })).toMatchObject(PASS);
    expect(answer(CALLS[host].shell('git reset --hard'))).toMatchObject({ code: 2, stdout: '' });
  }
});

test("OpenCode's plugin throws for a denial and is quiet otherwise", () => {
  const repo = closedAndFrozen();
  const script = `${repo.read(hostNamed('opencode').file)}
    const before = (await Gstack({ directory: process.cwd() }))['tool.execute.before'];
    await before({ tool: 'bash' }, { args: { command: 'ls' } });
    await before({ tool: 'read' }, { args: { filePath: 'b.js' } });
    await before({ tool: 'bash' }, { args: { command: 'git commit' } }).catch(({ message }) => console.log(message));`;
  const result = repo.run([process.execPath, '--input-type=module'], { input: script });
  expect(result).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^gstack: the commit gate is closed/),
  });
});

test('the tools that only one host has are covered, and Copilot gets the reason as JSON', () => {
  const repo = closedAndFrozen();
  const answer = (host, tool, input) => callHook(repo, payload(repo, tool, input), { host });
  expect(answer('claude', 'Monitor', { command: 'git push --no-verify' }).code).toBe(2);
  expect(answer('kiro', 'delete_file', { targetFile: 'b.js' }).code).toBe(2);
  expect(answer('kiro', 'execute_pwsh', { command: 'Remove-Item -Recurse src' }).code).toBe(2);
  expect(answer('cursor', 'Shell', { command: 'touch b.js', cwd: repo.path('src') })).toMatchObject(PASS);
  const editor = (command) => answer('copilot', 'str_replace_editor', { command, path: 'b.js' });
  expect(editor('view')).toMatchObject(PASS);
  expect(editor('create').json().permissionDecisionReason).toContain('b.js is frozen');
});

test('the line for Windows needs no sh of its own, and holds in a worktree and without the launcher', () => {
  const repo = closedAndFrozen();
  repo.git('worktree', 'add', '-q', '../other');
  const { powershell } = JSON.parse(repo.read('.github/hooks/gstack.json')).hooks.preToolUse[0];
  const [, alias] = /^git -c '([^'"]+)' gstack-hook; exit \$LASTEXITCODE$/.exec(powershell);
  const codeOf = (folder, command) =>
    folder.run(['git', '-c', alias, 'gstack-hook'], { input: payload(folder, 'bash', { command }) }).code;
  const codes = (folder) => ['ls', 'git commit -am x'].map((command) => codeOf(folder, command));
  expect(codes(repo.at('src'))).toEqual([0, 2]);
  expect(codes(repo.at('../other').write({ 'src/a.js': 'two\n' }))).toEqual([0, 2]);
  expect(codes(repo.write({ '.gstack/bin': null }))).toEqual([0, 2]);
});

test("Droid's new hook file keeps the hooks of its settings, which it would switch off", () => {
  const theirs = [{ hooks: [{ type: 'command', command: 'make format' }] }];
  const files = { '.factory/settings.json': JSON.stringify({ hooks: { PostToolUse: theirs } }) };
  const droid = hostNamed('droid');
  const written = JSON.parse(
    addHooks(
      droid,
      hookFileText(droid, (file) => files[file]),
    ),
  );
  expect(written).toMatchObject({
    PostToolUse: theirs,
    PreToolUse: [{ matcher: expect.stringContaining('Execute') }],
  });
});

test('under Gemini CLI nothing is left to a git hook', () => {
  const repo = guarded(machine(), LINTED, { 'web/a.txt': 'one\n' }).stage({ 'a.txt': 'one\n' });
  const gemini = (command, more) =>
    callHook(repo, payload(repo, 'run_shell_command', { command, ...more }), { host: 'gemini' });
  expect(shell(repo, 'git commit -m x')).toMatchObject(PASS);
  repo.follow(gemini('git commit -m x'));
  expect(gemini('git commit -m x')).toMatchObject(PASS);
  for (const line of ['echo BROKEN >> a.txt && git commit -am x', 'git commit -m x && git push']) {
    expect(gemini(line).stderr, line).toContain('Gemini CLI switches git hooks off');
  }
  expect(gemini('rm -rf *', { dir_path: 'web' }).stderr).toContain('would lose web/*');
});

test.each([
  'git commit --no-verify -m "x"',
  '$env:HUSKY = 0; git commit -m x',
  "& 'C:\\Program Files\\Git\\bin\\git.exe' commit `\n -n -m x",
  'git add -A; if ($?) { git commit -n -m x }',
  'Remove-Item -Force .git\\hooks\\pre-commit',
  'Remove-Item -Recurse -Force .\\src',
])('the PowerShell tool is covered: %s', (command) => {
  const repo = guarded(machine(), LINTED);
  expect(JSON.parse(repo.read('.claude/settings.json')).hooks.PreToolUse[0].matcher).toContain('PowerShell');
  expect(callHook(repo, payload(repo, 'PowerShell', { command })).stderr).toMatch(/hooks|would lose/);
  expect(
    callHook(repo, payload(repo, 'PowerShell', { command: 'Get-ChildItem | Where-Object { $_.Length }' })),
  ).toMatchObject(PASS);
});

test('a hook needs neither npm nor npx', () => {
  const repo = closedAndFrozen();
  const bin = repo.at('../bin');
  bin.sh('for name in sh cat git node; do ln -s "$(command -v $name)" .; done');
  const result = callHook(repo, payload(repo, 'Bash', { command: 'git commit' }), { env: { PATH: bin.dir } });
  expect(result.stderr).toContain('commit gate is closed');
});

test('doctor tells, for each host, whether the gates are enforced', () => {
  const repo = installed(machine(), REVIEWED, {
    hosts: 'claude,codex,kiro',
    files: { 'GEMINI.md': 'Be brief.\n' },
  });
  const states = () => {
    const lines = repo
      .gstack('doctor', '--json')
      .json()
      .checks.filter(({ id }) => HOSTS.some(({ name }) => name === id));
    return Object.fromEntries(lines.map(({ id, reason }) => [id, reason.split(':')[0]]));
  };
  expect(states()).toEqual({
    claude: 'enforced',
    codex: 'installed but not active',
    kiro: 'enforced',
    gemini: 'guidance only',
  });
  repo.write({ '../home/.claude/settings.json': { disableAllHooks: true } });
  expect(states().claude).toBe('installed but not active');
});

test("the manual's table has every host, and says which were tried", () => {
  const page = readFileSync(`${import.meta.dirname}/../../docs/hosts.md`, 'utf8').split('\n');
  for (const { name, file, tried } of HOSTS) {
    const row = page.find((line) => line.includes(`| \`${name}\` `));
    expect(row).toContain(file);
    expect(row).toContain(tried ? 'Real client' : "Vendor's docs only");
  }
});
