// examples/wordcount from its first plan to its last, through the hooks that `init` installs.
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callHook, edit } from '../shim/support.js';
import { machine } from '../support/machine.js';
import { Project } from '../support/project.js';
import { PROJECT } from '../support/sandbox.js';

function example() {
  const sandbox = machine();
  const repo = new Project(sandbox.repo().dir, sandbox.env);
  cpSync(join(PROJECT, 'examples/wordcount'), repo.dir, { recursive: true });
  repo.write({
    'package.json': { type: 'module', devDependencies: { gstack: 'file:gstack.tgz' } },
  });
  symlinkSync(PROJECT, repo.at('node_modules').path('gstack'));
  expect(repo.gstack('init', '--yes', '--host', 'claude')).toMatchObject({ code: 0 });
  repo.commit();
  // The example has no .gitignore, and gstack is its first dependency.
  expect(repo.git('ls-files', 'node_modules')).toBe('');
  return repo;
}

function build(repo, id) {
  const { text, files } = repo.gstack('plan', 'brief', id, '--json').json();
  const [, name] = /files_modified: \[src\/(\w+\.js)\]/.exec(text);
  repo.write({ [files[0]]: repo.read(files[0]).replace('threats_open', 'threats_closed') });
  expect(repo.stage({ [`src/${name}`]: repo.read(`prepared/${name}`) }).tryCommit()).toMatchObject({
    code: 0,
  });
  expect(repo.git('log', '-1', '--format=%(trailers:key=Gstack-Plan,valueonly)')).toBe(id);
  repo.write({
    [files[0].replace('PLAN', 'SUMMARY')]: `---\nprovides: [${name}]\n---\nWrote src/${name}.\n`,
  });
  expect(repo.gstack('plan', 'verify')).toMatchObject({ code: 0 });
  expect(repo.sh(repo.gstack('plan', 'finish', '--json').json().next)).toMatchObject({ code: 0 });
}

test('three phases and eight plans, two at a time in worktrees, to the end', { timeout: 600_000 }, () => {
  const repo = example();
  const start = repo.git('rev-parse', 'HEAD');
  expect(repo.gstack('plan', 'check').stdout).toBe('8 plans: 0 errors, 0 warnings.\n');
  const { waves } = repo.gstack('plan', 'waves', '--json').json();
  expect(waves).toEqual([['01-01', '01-02', '02-01', '02-02'], ['01-03', '02-03'], ['03-01'], ['03-02']]);

  for (const pair of [
    ['01-01', '01-02'],
    ['02-01', '02-02'],
    ['01-03', '02-03'],
  ]) {
    const worktrees = pair.map(
      (id) => new Project(repo.gstack('plan', 'start', id, '--worktree', '--json').json().worktree, repo.env),
    );
    expect(edit(worktrees[0], 'src/elsewhere.js')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`plan widen ${pair[0]}`),
    });
    for (const [at, id] of pair.entries()) build(worktrees[at], id);
    for (const id of pair) repo.git('merge', '-q', '--no-edit', `plan/${id}`);
  }
  for (const id of ['03-01', '03-02']) {
    expect(repo.sh(repo.gstack('next', '--json').json().next).stdout).toContain(`Started ${id}`);
    build(repo, id);
  }

  expect(repo.gstack('next').stdout).toContain('Every phase is finished.');
  expect(
    repo.read('.planning/phases/01-text/VERIFICATION.md').match(/^\| 01-0\d \| truth-1.* holds /gm),
  ).toHaveLength(3);
  expect(repo.gstack('ci', '--base', start)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('and 5 more'),
  });
  expect(repo.run(['node', 'src/main.js'], { input: 'the cat and the cat' }).stdout).toBe('cat 2\n');
});

test('a message that is typed in an editor gets its trailer too', () => {
  const repo = example();
  repo.gstack('plan', 'start', '01-01');
  repo
    .stage({ 'src/words.js': '' })
    .run(['git', 'commit', '-q'], { env: { GIT_EDITOR: "perl -pi -e 's/^/Subject/ if $. == 1'" } });
  expect(repo.git('log', '-1', '--format=%B')).toBe('Subject\n\nGstack-Plan: 01-01');
});

test('the budget hook speaks once at each tier, shrinks the brief, and is silent when usage is unknown', () => {
  const repo = example();
  const plan = '.planning/phases/01-text/01-01-PLAN.md';
  repo.write({ [plan]: repo.read(plan) + 'More steps. '.repeat(5000) });
  const told = (host, line, more = {}) => {
    repo.write({
      '../transcript': `${'{"type":"user"}\n'.repeat(9000)}${JSON.stringify(line)}\n{"type":"user","text":"${'x'.repeat(99_000)}"}\n{"half`,
    });
    const payload = {
      session_id: host,
      transcript_path: repo.path('../transcript'),
      cwd: repo.dir,
      hook_event_name: 'PostToolUse',
      tool_name: 'Read',
      tool_input: {},
      ...more,
    };
    const { stdout } = callHook(repo, JSON.stringify(payload), { host, event: 'post-tool' });
    return stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
  };
  const usage = (tokens) => ({
    type: 'assistant',
    message: { usage: { input_tokens: 1, cache_read_input_tokens: tokens - 1 } },
  });
  const claude = (tokens, more) =>
    told('claude', usage(tokens), { context_window: { context_window_size: 1000 }, ...more });
  const briefSize = () =>
    repo.at('.', { CLAUDE_CODE_SESSION_ID: 'claude' }).gstack('plan', 'brief', '01-01').stdout.length;

  expect([
    told('claude', usage(900)),
    claude(900, { agent_id: 'sub' }),
    claude(900, { transcript_path: '/none' }),
  ]).toEqual(['', '', '']);
  expect(claude(100)).toContain('Read freely');
  const full = briefSize();
  expect([200, 350, 490, 600, 710, 990].map((tokens) => claude(tokens))).toEqual([
    '',
    expect.stringContaining('frontmatter'),
    '',
    expect.stringContaining('frugal'),
    expect.stringContaining('71% of your context is used. Save a checkpoint'),
    '',
  ]);
  expect(briefSize()).toBeLessThan(full / 3);
  expect([claude(100), claude(400)]).toEqual(['', expect.stringContaining('frontmatter')]);
  const info = {
    last_token_usage: { total_tokens: 600 },
    total_token_usage: { total_tokens: 9000 },
    model_context_window: 1000,
  };
  expect(told('codex', { type: 'event_msg', payload: { type: 'token_count', info } })).toContain('60%');
  expect(repo.read('.claude/settings.json')).toContain('PostToolUse');
});
