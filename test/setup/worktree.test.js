import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { project } from '../support/project.js';
import { PROJECT } from '../support/sandbox.js';
import {
  adopt,
  executable,
  expectCommitGated,
  MANIFEST,
  plainRepo,
  snapshot,
  succeeds,
  uninstall,
} from './support.js';

test("a new worktree borrows the main one's packages, tests its own code, and only with the same lockfile", () => {
  const policy = { stages: { build: { lint: { run: 'linter' } } }, gates: { commit: { require: ['lint'] } } };
  const files = { '.gitignore': 'node_modules\n', 'package.json': {}, 'yarn.lock': '1', 'lib/a.txt': 'fine' };
  const repo = project(machine(), policy, files);
  executable(repo, { 'node_modules/.bin/linter': '#!/bin/sh\n! grep BROKEN node_modules/lib/a.txt\n' });
  symlinkSync('../lib', repo.path('node_modules/lib'));
  repo.git('worktree', 'add', '-q', '../side');
  const side = repo.at('../side');

  expect(side.stage({ 'lib/a.txt': 'BROKEN' }).tryCommit().output).toContain('lint  failed');
  succeeds(side.stage({ 'lib/a.txt': 'better' }).tryCommit());
  expect(side.stage({ 'yarn.lock': '2' }).tryCommit().output).toContain('a program is missing');
});

const checkedBy = (run, more) => ({
  ...more,
  stages: { build: { lint: { run } } },
  gates: { commit: { require: ['lint'] } },
});
const JUDGE = '#!/bin/sh\n! grep BROKEN note.txt\n';

test.each([
  ['a virtual environment', 'pyproject.toml', '.venv/bin/judge'],
  ['the packages of a project below the top', 'web/package.json', 'web/node_modules/.bin/judge'],
])('a new worktree borrows %s, and what the policy links', (_, manifest, judge) => {
  const files = { '.gitignore': 'node_modules\n.venv/\n.env\n', [manifest]: '{}' };
  const repo = project(machine(), checkedBy(`test -e .env && ${judge}`, { link: ['.env'] }), files);
  executable(repo, { [judge]: JUDGE, '.env': '' }).git('worktree', 'add', '-q', '../side');
  expectCommitGated(repo.at('../side').write({ 'node_modules/.cache/a': '' }));
});

test('in a new worktree, husky scripts that need packages wait for them, as they did before gstack', () => {
  const repo = plainRepo(machine(), {
    'package.json': { ...MANIFEST, devDependencies: { husky: '9' } },
    '.husky/pre-commit': 'judge\n',
    '.husky/commit-msg': 'node_modules/.bin/judge\n',
    '.husky/post-commit': 'printf x >> "$RUNS/plain"\n',
  });
  const judge = { 'node_modules/.bin/judge': '#!/bin/sh\nprintf x >> "$RUNS/judge"\n' };
  succeeds(executable(repo, judge).run(['node', `${PROJECT}/node_modules/husky/bin.js`]));
  const before = snapshot(repo);
  adopt(repo).git('worktree', 'add', '-q', '../side');
  const side = repo.at('../side');
  succeeds(side.gstack('install'));
  expect(side.git('status', '--short')).toBe('');

  expectCommitGated(side);
  expect([repo.runsOf('judge'), repo.runsOf('plain')]).toEqual([0, 2]);
  succeeds(executable(side, judge).tryCommit('--allow-empty'));
  expect(repo.runsOf('judge')).toBe(2);
  uninstall(repo);
  expect(snapshot(repo)).toEqual(before);
});

test("in a private checkout, Poetry gets the real project's environment, and Python the staged code", () => {
  const sandbox = executable(machine(), {
    'bin/poetry': `#!/bin/sh
[ "$1" != env ] || exec echo "$PWD.env"
[ "$VIRTUAL_ENV" -ef "$HOME/../repo/api.env" ] || exit 127
IFS=:; for folder in $PYTHONPATH; do [ ! -e "$folder/code.py" ] || exec grep -q staged "$folder/code.py"; done
exit 1
`,
  });
  sandbox.env.PATH = `${sandbox.path('bin')}:${sandbox.env.PATH}`;
  const repo = project(sandbox, checkedBy('cd api && poetry run pytest'), {
    'api/pyproject.toml': '',
    'api/poetry.lock': '',
  });
  repo.at('api.env');
  succeeds(repo.stage({ 'api/src/code.py': 'staged' }).write({ 'api/src/code.py': 'other' }).tryCommit());
});

test('a private checkout has a copy of the types that a framework generated', () => {
  const policy = checkedBy('echo edited >> .svelte-kit/tsconfig.json && grep staged .svelte-kit/../a.txt');
  const repo = project(machine(), policy, { '.gitignore': '.svelte-kit\n' });
  repo.stage({ 'a.txt': 'staged' }).write({ 'a.txt': 'other', '.svelte-kit/tsconfig.json': '' });
  succeeds(repo.tryCommit());
  expect(repo.read('.svelte-kit/tsconfig.json')).toBe('');
});
