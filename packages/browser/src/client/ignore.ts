import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Git, readText } from '@gstack/core';

const OURS = ['browse.json', 'browse/'];

/** Keeps the token, saved logins and screenshots out of git, if it can without adding a file to the project. */
export function keepOutOfGit(root: string): void {
  const git = new Git(root);
  const paths = OURS.map((name) => `.gstack/${name}`);
  try {
    if (git.maybe(['check-ignore', ...paths]) === paths.join('\n')) return;
    addLines(resolve(root, git.text(['rev-parse', '--git-path', 'info/exclude'])), paths);
    return;
  } catch {
    // There is no repository or no git, or an agent's sandbox has made .git read-only.
  }
  addLines(join(root, '.gstack/.gitignore'), OURS);
}

function addLines(file: string, names: string[]): void {
  const text = readText(file) ?? '';
  const missing = names.map((name) => `/${name}\n`).filter((line) => !text.includes(line));
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, (/[^\n]$/.test(text) ? '\n' : '') + missing.join(''));
}
