// The variables under which a check's programs run.
import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { childEnvironment, scratchFolder, shellQuote, writeAtomic } from '@gstack/core';
import type { Checkout } from './checkout.ts';

/** These name an environment after the project's path, and would make an empty one for a checkout. */
const KEPT_BY_PATH = [
  { tool: 'poetry', lockfile: 'poetry.lock', ask: 'env info --path' },
  { tool: 'pipenv', lockfile: 'Pipfile.lock', ask: '--venv' },
];
const NOT_IMPORTED = /(^|\/)(docs?|examples?|samples?|tests?|testdata|fixtures|templates?)(\/|$)/;

// Node's own folder comes last: a desktop git client has no npm on its PATH.
export function environmentIn(folder: string): NodeJS.ProcessEnv {
  const PATH = joinPath(join(folder, 'node_modules', '.bin'), process.env.PATH, dirname(process.execPath));
  return childEnvironment({ PATH, PWD: folder });
}

/** For a private checkout whose packages are those of the worktree at `root`. */
export function environmentApart({ folder, projects }: Checkout, root: string): NodeJS.ProcessEnv {
  const having = (...names: string[]) =>
    projects.filter((project) => names.some((name) => existsSync(join(folder, project, name))));
  const env = environmentIn(folder);

  // An editable install would import the working tree's code.
  const sources = having('pyproject.toml', 'setup.py')
    .filter((project) => !NOT_IMPORTED.test(project))
    .flatMap((project) => [join(folder, project, 'src'), join(folder, project)]);
  if (sources.length > 0) env.PYTHONPATH = joinPath(...sources, env.PYTHONPATH);

  // Before they run a script, these would install through the links, and leave the real packages pointing here.
  if (having('.venv').length > 0) env.UV_NO_SYNC = '1';
  if (having('pnpm-lock.yaml').length > 0) {
    env.pnpm_config_verify_deps_before_run = 'false';
    env.npm_config_verify_deps_before_run = 'false';
  }

  for (const { tool, ask } of KEPT_BY_PATH.filter(({ lockfile }) => having(lockfile).length > 0)) {
    env.PATH = joinPath(standIn(tool, ask, folder, root), env.PATH);
  }
  return env;
}

/** A folder with a program of the tool's name, which starts the tool in the real project's environment. */
function standIn(tool: string, ask: string, folder: string, root: string): string {
  const bin = scratchFolder('bin');
  const lines = [
    '#!/bin/sh',
    'PATH=${PATH%%"${0%/*}":*}${PATH#*"${0%/*}":}',
    `checkout=$(cd ${shellQuote(folder)} && pwd)`,
    `found=$(cd ${shellQuote(root)}"\${PWD#"$checkout"}" && ${tool} ${ask} 2>/dev/null) && export VIRTUAL_ENV="$found"`,
    `exec ${tool} "$@"`,
  ];
  writeAtomic(join(bin, tool), `${lines.join('\n')}\n`, { mode: 0o755 });
  return bin;
}

function joinPath(...folders: (string | undefined)[]): string {
  return folders.filter(Boolean).join(delimiter);
}
