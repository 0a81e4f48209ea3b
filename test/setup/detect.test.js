import { openRepo } from '@gstack/core';
import { expect, test } from 'vitest';
import { detectProject } from '../../packages/cli/src/init/detect/project.ts';
import { machine } from '../support/machine.js';

function detect(files, prepare = () => {}) {
  const repo = machine().repo(files);
  prepare(repo);
  const project = detectProject(openRepo(repo.dir, { env: repo.env }), repo.dir);
  return { ...project, runs: Object.fromEntries(project.commands.map(({ id, run }) => [id, run])) };
}

const scripts = (all, more = {}) => ({ 'package.json': { scripts: all, ...more } });
const MEMBERS = { 'packages/a/package.json': { scripts: { test: 'x' } }, 'packages/b/package.json': {} };
const WORKSPACE = { ...scripts({}, { workspaces: ['packages/*'] }), ...MEMBERS };

test.each([
  [
    'npm',
    scripts({ lint: 'x', 'type-check': 'x', test: 'x' }),
    { lint: 'npm run lint', types: 'npm run type-check', unit: 'npm run test' },
  ],
  ['pnpm', { ...scripts({ test: 'x' }), 'pnpm-lock.yaml': '' }, { unit: 'pnpm run test' }],
  ['yarn', { ...scripts({ test: 'x' }), 'yarn.lock': '' }, { unit: 'yarn run test' }],
  ['bun', { ...scripts({ test: 'x' }), 'bun.lock': '' }, { unit: 'bun run test' }],
  [
    'a declared manager',
    scripts({ test: 'x' }, { packageManager: 'pnpm@10.0.0' }),
    { unit: 'pnpm run test' },
  ],
  ['npm workspaces', WORKSPACE, { unit: 'npm run test --workspaces --if-present' }],
  [
    'pnpm workspaces',
    { ...scripts({}), ...MEMBERS, 'pnpm-workspace.yaml': 'packages: ["packages/*"]' },
    { unit: 'pnpm --recursive --if-present run test' },
  ],
  [
    'Yarn 4 workspaces',
    { ...WORKSPACE, 'yarn.lock': '', '.yarnrc.yml': '' },
    { unit: 'yarn workspaces foreach --all run test' },
  ],
  ["npm's placeholder test", scripts({ test: 'echo "Error: no test specified" && exit 1' }), {}],
  ['a watcher', scripts({ test: 'jest --watch', 'test:ci': 'jest' }), { unit: 'npm run test:ci' }],
  ['Vitest, which may watch', scripts({ test: 'vitest' }), { unit: 'CI=true npm run test' }],
  ['a linter that fixes', scripts({ lint: 'eslint . --fix --cache' }), { lint: 'eslint . --cache' }],
  ['a script that calls a fixer', scripts({ lint: 'npm run fix', fix: 'prettier --write .' }), {}],
  [
    'TypeScript with no script',
    { ...scripts({}, { devDependencies: { typescript: '5' } }), 'tsconfig.json': {} },
    { types: 'tsc --noEmit' },
  ],
  [
    'Python with uv',
    { 'pyproject.toml': '[tool.ruff]\n[tool.pytest.ini_options]\n# mypy', 'uv.lock': '' },
    { lint: 'uv run --frozen ruff check --no-fix .', unit: 'uv run --frozen pytest' },
  ],
  [
    'Python with requirements',
    { 'requirements.txt': 'flask', 'requirements-dev.txt': 'flake8\nmypy' },
    { lint: 'flake8', types: 'mypy .' },
  ],
  ['Go', { 'go.mod': 'module x' }, { lint: 'go vet ./...', unit: 'go test ./...' }],
  [
    'Rust',
    { 'Cargo.toml': '' },
    {
      style: 'cargo fmt --all --check',
      lint: 'cargo clippy --workspace --all-targets',
      unit: 'cargo test --workspace',
    },
  ],
  [
    'Go with a web folder and an example',
    { 'go.mod': '', 'web/package.json': { scripts: { test: 'x' } }, 'examples/a/package.json': '{' },
    { lint: 'go vet ./...', unit: 'go test ./...', 'web-unit': 'cd web && npm run test' },
  ],
])('finds the commands of %s', (_, files, runs) => {
  expect(detect(files).runs).toEqual(runs);
});

test("without node_modules of the project's own, the pin goes under .gstack", () => {
  expect(detect({ 'go.mod': '' }).pinFolder).toBe('.gstack');
  expect(detect({ ...scripts({}), 'yarn.lock': '', '.yarnrc.yml': '' }).pinFolder).toBe('.gstack');
  expect(
    detect({ ...scripts({}), 'yarn.lock': '', '.yarnrc.yml': 'nodeLinker: node-modules' }).pinFolder,
  ).toBe('.');
});

test('finds lint-staged, and the trunks', () => {
  const project = detect({ ...scripts({}), '.lintstagedrc.json': {} }, (repo) =>
    repo.git('branch', 'develop'),
  );
  expect(project).toMatchObject({ usesLintStaged: true, trunks: ['main', 'develop'] });
  expect(detect({}, (repo) => repo.git('branch', '-m', 'stable')).trunks).toEqual(['stable']);
});
