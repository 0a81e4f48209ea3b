// Lefthook rewrites its hook scripts whenever its settings change, and skips a command when it sees no files. Each
// script that it writes reads the `rc` file first, though, so the gates live there.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  type Edits,
  isInside,
  type Repo,
  readText,
  withJsonKey,
  withMarkedLines,
  withoutJsonKey,
  withoutMarkedLines,
} from '@gstack/core';
import { joinLines } from '../launcher/join.ts';
import { GIT_HOOKS } from './table.ts';

const RC_FILE = '.gstack/bin/lefthook.sh';

function settingsFile(repo: Repo, suffix = ''): string | undefined {
  const names = ['lefthook', '.lefthook', '.config/lefthook'].flatMap((name) =>
    ['yml', 'yaml', 'toml', 'json', 'jsonc'].map((format) => `${name}${suffix}.${format}`),
  );
  return names.find((name) => existsSync(repo.path(name)));
}

/** The team's settings. A person's own may also stand alone. */
function mainSettings(repo: Repo): string | undefined {
  return settingsFile(repo) ?? settingsFile(repo, '-local');
}

export function usesLefthook(repo: Repo): boolean {
  return mainSettings(repo) !== undefined;
}

function rcOf(repo: Repo, file: string | undefined): string | undefined {
  const text = (file && readText(repo.path(file))) || '';
  return /^(?:rc *[:=]|\s*"rc" *:) *["']?([^"'#\r\n]*[^"'#\s])/m.exec(text)?.[1];
}

/** The `rc` files that the team's settings, and a person's own, name besides ours. */
function otherRcFiles(repo: Repo): string[] {
  const named = [settingsFile(repo), settingsFile(repo, '-local')].map((file) => rcOf(repo, file));
  return named.filter((rc): rc is string => rc !== undefined && rc !== RC_FILE);
}

const isInProject = (repo: Repo, rc: string) =>
  !/[~$]/.test(rc) && isInside(repo.root, resolve(repo.root, rc));
const READ_OURS = `[ ! -f ${RC_FILE} ] || . ${RC_FILE}`;

/** Returns what is left for a person to do. */
export function joinLefthook(repo: Repo, edits: Edits): string[] {
  const file = mainSettings(repo);
  if (!file) return [];
  const rc = [
    '# Lefthook reads this at the start of each hook. `gstack install` writes it.',
    `case \${0##*/} in ${GIT_HOOKS.map(({ name }) => name).join(' | ')}) ;; *) return 0 ;; esac`,
    ...joinLines('"${0##*/}"'),
  ];
  edits.write(RC_FILE, `${rc.join('\n')}\n`);
  if (!rcOf(repo, file)) edits.update(file, (text) => withRc(file, text));
  return otherRcFiles(repo).flatMap((other) => {
    if (!isInProject(repo, other)) {
      return `Lefthook reads ${other}. So that the gates outlast its next sync, end that file with: ${READ_OURS}`;
    }
    edits.write(other, withMarkedLines(edits.read(other), [READ_OURS]));
    return [];
  });
}

function withRc(file: string, text: string): string {
  if (/\.jsonc?$/.test(file)) return withJsonKey(text, ['rc'], RC_FILE);
  // In TOML, a key after a table would belong to that table.
  if (file.endsWith('.toml'))
    return withMarkedLines(text, [`rc = "${RC_FILE}"`], text.startsWith('\uFEFF') ? 1 : 0);
  return withMarkedLines(text, [`rc: ${RC_FILE}`]);
}

export function leaveLefthook(repo: Repo, edits: Edits): void {
  const file = mainSettings(repo);
  if (file && rcOf(repo, file) === RC_FILE) {
    edits.update(file, (text) =>
      /\.jsonc?$/.test(file) ? withoutJsonKey(text, ['rc']) : withoutMarkedLines(text),
    );
  }
  for (const other of otherRcFiles(repo).filter((rc) => isInProject(repo, rc)))
    edits.update(other, withoutMarkedLines);
  edits.write(RC_FILE, undefined);
}

/** Whether a script that lefthook wrote gets to our `rc` file, by itself or through another. */
export function lefthookCallsGstack(repo: Repo, script: string): boolean {
  const rc = /^\[ -f .* \] && \. (.+)$/m.exec(script)?.[1];
  if (!rc || !script.includes('LEFTHOOK') || ['0', 'false'].includes(process.env.LEFTHOOK ?? ''))
    return false;
  const path = rc.replaceAll('"', '').replace(/^(~|\$HOME|\$\{HOME\})/, process.env.HOME ?? '');
  const reaches = rc === RC_FILE || readText(resolve(repo.root, path))?.includes(READ_OURS) === true;
  return reaches && existsSync(repo.path(RC_FILE));
}
