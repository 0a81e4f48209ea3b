import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { GSTACK_FOLDER, type Repo, readText } from '@gstack/core';

/** Gives the first of the files that exists, from the top of the repository. */
type Has = (...names: string[]) => string | undefined;

/** The steps that install what the project's checks need. `pinFolder` has the package.json that names gstack. */
export function projectSteps(repo: Repo, pinFolder: string): string[] {
  const has = filesIn(repo, '.');
  return [
    ...nodeSteps(repo, pinFolder === GSTACK_FOLDER ? '.' : pinFolder),
    ...pythonSteps(has),
    ...(has('go.mod') ? [uses('actions/setup-go@v6', 'go-version-file: go.mod')] : []),
    ...(has('Cargo.toml') ? ['- run: cargo fetch'] : []),
  ];
}

function filesIn(repo: Repo, folder: string): Has {
  return (...names) =>
    names.map((name) => posix.join(folder, name)).find((path) => existsSync(repo.path(path)));
}

function nodeSteps(repo: Repo, folder: string): string[] {
  const manifest = readText(repo.path(folder, 'package.json'));
  if (manifest === undefined) return [];
  const has = filesIn(repo, folder);
  const versionFile = has('.nvmrc', '.node-version');
  const where = folder === '.' ? '' : `\n  working-directory: ${JSON.stringify(folder)}`;
  return [
    uses(
      'actions/setup-node@v6',
      versionFile ? `node-version-file: ${JSON.stringify(versionFile)}` : 'node-version: 22',
    ),
    ...installCommands(has, /"packageManager"\s*:/.test(manifest)).map(
      (command) => `- run: ${command}${where}`,
    ),
  ];
}

function installCommands(has: Has, pinsManager: boolean): string[] {
  const corepack = pinsManager ? ['npm install --global --force corepack && corepack enable'] : [];
  if (has('pnpm-lock.yaml'))
    return [corepack[0] ?? 'npm install --global pnpm', 'pnpm install --frozen-lockfile'];
  if (has('yarn.lock'))
    return [...corepack, `yarn install --${has('.yarnrc.yml') ? 'immutable' : 'frozen-lockfile'}`];
  if (has('bun.lock', 'bun.lockb')) return ['npm install --global bun', 'bun install --frozen-lockfile'];
  // A lockfile that the commit lacks would make the checkout differ from what is judged.
  return [has('package-lock.json', 'npm-shrinkwrap.json') ? 'npm ci' : 'npm install --no-package-lock'];
}

function pythonSteps(has: Has): string[] {
  const requirements = ['requirements.txt', 'requirements-dev.txt'].filter((name) => has(name));
  if (!has('pyproject.toml', 'setup.py') && requirements.length === 0) return [];
  const python = uses(
    'actions/setup-python@v6',
    has('.python-version') ? 'python-version-file: .python-version' : "python-version: '3.x'",
  );
  const onPath = (folder: string) => `- run: echo "${folder}/bin" >> "$GITHUB_PATH"`;
  if (has('uv.lock')) return [python, '- run: pipx install uv && uv sync --locked', onPath('$PWD/.venv')];
  if (has('poetry.lock'))
    return [python, '- run: pipx install poetry && poetry install', onPath('$(poetry env info --path)')];
  const wanted =
    requirements.length > 0 ? requirements.map((name) => `-r ${name}`).join(' ') : "-e '.[dev,test]'";
  return [python, `- run: pip install ${wanted}`];
}

function uses(action: string, setting: string): string {
  return `- uses: ${action}\n  with:\n    ${setting}`;
}
