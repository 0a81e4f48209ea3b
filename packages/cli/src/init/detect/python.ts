import { existsSync } from 'node:fs';
import { listFolder, readText } from '@gstack/core';
import type { Ecosystem } from './suggestion.ts';

const SETTINGS = /^(pyproject\.toml|setup\.(cfg|py)|tox\.ini|Pipfile|.*requirements.*\.txt)$/;
const RUNNERS = [
  ['uv.lock', 'uv run --frozen '],
  ['poetry.lock', 'poetry run '],
  ['pdm.lock', 'pdm run '],
  ['Pipfile.lock', 'pipenv run '],
] as const;

/** Each check's tools, best first: the name that shows that the project uses it, and its command. */
const TOOLS = {
  style: [
    ['ruff.format', 'ruff format --check .'],
    ['black', 'black --check .'],
  ],
  lint: [
    ['ruff', 'ruff check --no-fix .'],
    ['flake8', 'flake8'],
  ],
  types: [
    ['mypy', 'mypy .'],
    ['pyright', 'pyright'],
  ],
  unit: [['pytest', 'pytest']],
};

export const python: Ecosystem = {
  name: 'python',
  markers: ['pyproject.toml', 'setup.py', 'requirements.txt', 'Pipfile'],
  suggest(repo, folder) {
    const names = listFolder(repo.path(folder));
    const settings = names
      .filter((name) => SETTINGS.test(name))
      .map((name) => readText(repo.path(folder, name)));
    const mentions = [...names, ...settings].join('\n').replace(/#.*/g, '');
    const runner = RUNNERS.find(([lockfile]) => names.includes(lockfile))?.[1] ?? '';
    return Object.entries(TOOLS).flatMap(([id, tools]) => {
      const [, command] = tools.find(([sign]) => new RegExp(`\\b${sign}\\b`).test(mentions)) ?? [];
      // Named files on the command line would override the project's own list.
      const run = command === 'mypy .' && /^files *=/m.test(mentions) ? 'mypy' : command;
      const inVenv = existsSync(repo.path(folder, '.venv/bin', run?.split(' ')[0] ?? ''));
      // A desktop git client has not activated the environment, and CI may not have one.
      const start = runner || (inVenv ? 'PATH="$PWD/.venv/bin:$PATH" ' : '');
      return run ? [{ id, run: start + run }] : [];
    });
  },
};
