import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { childEnvironment, readText } from '@gstack/core';

const OURS = ['browse.json', 'browse/'];

/** Keeps the token, saved logins and screenshots out of git, if it can without adding a file to the project. */
export function keepOutOfGit(root: string): void {
  const git = (...args: string[]) =>
    spawnSync('git', args, { cwd: root, env: childEnvironment(), encoding: 'utf8' });
  const paths = OURS.map((name) => `.gstack/${name}`);
  if (git('check-ignore', ...paths).stdout === `${paths.join('\n')}\n`) return;
  const exclude = git('rev-parse', '--git-path', 'info/exclude');
  if (exclude.status === 0) {
    try {
      addLines(resolve(root, exclude.stdout.trim()), paths);
      return;
    } catch {
      // Some agents' sandboxes make .git read-only.
    }
  }
  addLines(join(root, '.gstack/.gitignore'), OURS);
}

function addLines(file: string, names: string[]): void {
  const text = readText(file) ?? '';
  const missing = names.map((name) => `/${name}\n`).filter((line) => !text.includes(line));
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, (/[^\n]$/.test(text) ? '\n' : '') + missing.join(''));
}
