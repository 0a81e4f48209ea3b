import { symlinkSync } from 'node:fs';
import { win32 } from 'node:path';
import { isWithinBoundary } from '@gstack/core';
import { expect, test } from 'vitest';
import { nameIn } from '../../packages/hooks/src/guards/paths.ts';
import { machine } from '../support/machine.js';
import { judgeIn } from './judge.js';
import { callHook, edit, guarded, PASS, payload, shell } from './support.js';

const FILES = { 'src/a.js': 'one\n', 'src-old/a.js': 'one\n', 'docs/a.md': 'one\n', 'README.md': 'one\n' };
const FROZEN = { code: 2, stderr: expect.stringContaining('is frozen: edits are limited to src') };

function frozen(...paths) {
  const repo = guarded(machine(), { careful: false, stages: {}, gates: {} }, FILES);
  expect(repo.gstack('freeze', ...paths).code).toBe(0);
  return repo;
}

test('edits inside the boundary pass, and a denial shows the boundary and how to lift it', () => {
  const repo = frozen('src/', 'README.md');
  for (const path of ['src/a.js', 'src/new/b.js', 'README.md', '.gstack/sprints/a/notes.md']) {
    expect(edit(repo, path), path).toMatchObject(PASS);
  }
  for (const path of ['docs/a.md', 'src-old/a.js', 'src/../new.js'])
    expect(edit(repo, path), path).toMatchObject(FROZEN);
  const notebook = payload(repo, 'NotebookEdit', { notebook_path: repo.path('n.ipynb') });
  expect(callHook(repo, notebook)).toMatchObject(FROZEN);
  expect(repo.follow(edit(repo, 'docs/a.md')).stdout).toContain('lifted');
  expect(edit(repo, 'docs/a.md')).toMatchObject(PASS);
});

test('every file of a Codex patch counts, also where it is moved to', () => {
  const repo = frozen('src');
  const patch = (body) => {
    const command = `*** Begin Patch\n*** Update File: src/a.js\n${body}\n*** End Patch\n`;
    return callHook(repo, payload(repo, 'apply_patch', { command }), { host: 'codex' });
  };
  expect(patch('@@\n-one\n+*** Delete File: docs/a.md\n*** Add File: src/b.js\n+new')).toMatchObject(PASS);
  for (const body of [
    '@@\n-one\n+two\n*** Add File: b.js\n+new',
    '*** Move to: docs/a.js',
    '*** Delete File: docs/a.md',
  ]) {
    expect(patch(body), body).toMatchObject(FROZEN);
  }
});

test('common shell writers are covered, and reading and building go on', async () => {
  const judge = judgeIn(frozen('src'));
  const writers = [
    'echo x > docs/a.md',
    'cat >> README.md <<EOF\nx\nEOF',
    '{ echo x; } &> docs/new.md',
    "sed -i 's/one/two/' docs/a.md",
    "sed -Ei.bak -e 's/one/two/' src/a.js docs/*.md",
    "sed -i '' 's/one/two/' README.md",
    "perl -pi -e 's/one/two/' docs/a.md",
    'mv src/a.js docs',
    'mv docs/a.md src/',
    'cp -t docs src/a.js',
    'echo x | tee -a src/a.js docs/a.md',
    'cd docs && touch new.md',
    'rm docs/a.md',
    'git mv README.md src/',
    'find . -name "*.md" -exec sed -i s/a/b/ {} +',
    'git apply <<EOF\n--- a/docs/a.md\n+++ b/docs/a.md\nEOF',
    `python3 -c "open('docs/a.md', 'w').write('x')"`,
  ];
  for (const line of writers) expect(await judge(line), line).toContain('is frozen');
  const others = [
    'cp docs/a.md src/',
    "sed -i 's/docs/x/' src/*.js",
    'sed -n 1p docs/a.md > src/b.js 2>/dev/null',
    'cd src && echo x > a.js',
    'npm test > test.log 2>&1; rm -rf dist',
    'echo x > "$TMPDIR/x"',
    'git checkout -- docs/a.md',
  ];
  for (const line of others) expect(await judge(line), line).toBe('');
});

test('the commit gate refuses a staged path that is frozen, however it was written', () => {
  const repo = frozen('src').stage({ 'src/a.js': 'two\n', 'docs/a.md': 'two\n' });
  expect(repo.gate('commit').states).toEqual({ freeze: 'failed' });
  expect(shell(repo, 'git commit -m x').code).toBe(2);
  expect(repo.tryCommit()).toMatchObject({ code: 1, stderr: expect.stringContaining('leave out docs/a.md') });
  expect(repo.tryCommit('src').code).toBe(0);
  repo.follow(repo.tryCommit());
  expect(repo.tryCommit().code).toBe(0);
});

test('what a merge brings in is not an edit', () => {
  const repo = frozen('src');
  repo.commit({ 'src/a.js': 'ours\n' });
  repo.git('switch', '-q', 'main');
  repo.commit({ 'docs/a.md': 'theirs\n' });
  repo.git('switch', '-q', 'work');
  repo.git('merge', '--no-commit', 'main');
  expect(repo.tryCommit().code).toBe(0);
});

test('links are resolved on both sides, to the last component', () => {
  const repo = frozen('src');
  symlinkSync('src', repo.path('shortcut'));
  symlinkSync('../docs', repo.path('src/folder'));
  symlinkSync('../README.md', repo.path('src/file'));
  symlinkSync('../docs/not-yet.md', repo.path('src/dangling'));
  symlinkSync(repo.env.HOME, repo.path('src/away'));
  symlinkSync(repo.dir, repo.path('../alias'));
  expect(repo.gstack('freeze', 'shortcut', '--json').json()).toEqual({ frozen: true, paths: ['src'] });

  for (const path of ['shortcut/new.js', '../alias/src/a.js'])
    expect(edit(repo, path), path).toMatchObject(PASS);
  for (const path of [
    'src/folder/new/a.md',
    'src/file',
    'src/dangling',
    'src/away/x',
    '../alias/README.md',
  ]) {
    expect(edit(repo, path), path).toMatchObject(FROZEN);
  }
  expect(shell(repo, 'rm src/file')).toMatchObject(PASS);
});

test('on Windows, drive letter, separators and case do not matter', () => {
  const within = (path) => isWithinBoundary({ paths: ['src'] }, nameIn('C:\\p', path, win32), 'win32');
  expect(['C:\\p\\src\\a.js', 'c:/p/src/a.js', 'C:\\P\\SRC\\a.js'].map(within)).toEqual([true, true, true]);
  expect(['C:\\p\\docs\\a.md', 'D:\\p\\src\\a.js', 'C:\\p\\src2\\a.js'].map(within)).toEqual([
    false,
    false,
    false,
  ]);
});

test('a freeze holds in its own worktree only', () => {
  const repo = frozen('src');
  repo.git('worktree', 'add', '-q', '.claude/worktrees/second', '-b', 'other');
  const second = repo.at('.claude/worktrees/second');
  expect(edit(second, 'docs/a.md')).toMatchObject(PASS);
  expect(edit(repo, '../elsewhere/a.md')).toMatchObject(PASS);
  expect(edit(second, '../../../docs/a.md')).toMatchObject(FROZEN);
  expect(second.gstack('freeze', '--json').json().frozen).toBe(false);
});

test("an agent lifts its own freeze, but a person's needs their yes", () => {
  const repo = frozen('src');
  for (const line of ['.gstack/bin/gstack unfreeze', 'npx gstack freeze .', 'rm .gstack/cache/freeze.json']) {
    expect(shell(repo, line).code, line).toBe(2);
  }
  repo.at('.', { AI_AGENT: 'any' }).gstack('freeze', 'docs');
  expect(shell(repo, '.gstack/bin/gstack unfreeze')).toMatchObject(PASS);
});

test('a path that is mistyped or outside the worktree is refused, and the boundary stays', () => {
  const repo = frozen('src');
  expect(repo.gstack('freeze', 'dcos')).toMatchObject({ code: 2, stderr: expect.stringContaining('"docs"') });
  expect(repo.gstack('freeze', '..').code).toBe(2);
  expect(repo.at('docs').gstack('freeze', '--json').json().paths).toEqual(['src']);
});
