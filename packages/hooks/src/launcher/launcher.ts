import { join } from 'node:path';
import { type Edits, GSTACK_FOLDER, LAUNCHER_FILE, POLICY_FILE, type Repo, shellQuote } from '@gstack/core';
import { shimFragment } from '../shim/filter.ts';
import { joinFragment } from './join.ts';
import { prepareCommitMsgFragment } from './prepare-commit-msg.ts';

export interface LauncherOptions {
  /** The folder whose node_modules holds the pinned gstack. */
  folder: string;
  /** What installs it there, run from the top of the repository. */
  install: string;
}

/** In git's common folder: never committed, and shared by every worktree. */
const FALLBACK_FILE = 'gstack/paths';

// Globs sort upwards, and the last match wins: the newest version, and a person's own before the system's.
const NODE_FOLDERS = [
  '/snap/bin /opt/local/bin /usr/local/bin /home/linuxbrew/.linuxbrew/bin /opt/homebrew/bin',
  '"/c/Program Files/nodejs" "$HOME/.nix-profile/bin" "$HOME/n/bin" "$HOME"/.nodenv/versions/[2-9][0-9].*/bin',
  '"$HOME"/.asdf/installs/nodejs/[2-9][0-9].*/bin "$HOME"/.local/share/mise/installs/node/[2-9][0-9].*/bin',
  '"$HOME"/.local/share/fnm/node-versions/v[2-9][0-9].*/installation/bin "$HOME/.volta/bin"',
  '"$HOME/Library/Application Support"/fnm/node-versions/v[2-9][0-9].*/installation/bin',
  '"${NVM_DIR:-$HOME/.nvm}"/versions/node/v[2-9][0-9].*/bin "${last_node%/*}"',
];

const find = (folder: string) => `
case $0 in *gstack) root=\${0%gstack}../.. ;; *) root=. ;; esac
pinned=${shellQuote(join(folder, 'node_modules/gstack/dist/gstack.cjs').replaceAll('\\', '/'))}
program=$root/$pinned

# A desktop git client has no Node on its PATH, and a linked worktree has no node_modules.
if [ ! -f "$program" ] || ! command -v node >/dev/null; then
  common=$root/.git last_node= last_program=
  if [ -f "$common" ]; then
    read -r _ common <"$root/.git"
    case $common in /* | ?:*) ;; *) common=$root/$common ;; esac
    [ ! -f "$common/commondir" ] || common=$common/../..
  fi
  [ ! -f "$common/${FALLBACK_FILE}" ] || { read -r last_node; read -r last_program; } <"$common/${FALLBACK_FILE}"
  [ -f "$program" ] || program=$common/../$pinned
  [ -f "$program" ] || program=$last_program
  if ! command -v node >/dev/null; then
    found=
    for folder in ${NODE_FOLDERS.join(' \\\n      ')}; do
      [ ! -x "$folder/node" ] || found=$folder
    done
    # On Windows, cd turns C:/ into /c/, which has no colon to split PATH.
    [ -z "$found" ] || export PATH="$(cd "$found" && pwd):$PATH"
  fi
fi
`;

// With no package manager of the project's to do it, `install` fetches the pinned copy itself.
const FETCH = `
own=$root/${GSTACK_FOLDER}
if [ "\${1-}" = install ] && command -v npm >/dev/null; then
  if [ ! -f "$root/$pinned" ] || [ "$own/package.json" -nt "$own/node_modules" ]; then
    (CDPATH= cd "$own" && npm install --workspaces=false --no-package-lock --no-audit --no-fund >&2 && touch node_modules) || exit 2
    program=$root/$pinned
  fi
fi
`;

const start = (install: string) => `
start() {
${prepareCommitMsgFragment()}
  if ! command -v node >/dev/null; then
    problem='gstack: Node.js was not found. Fix: install Node.js 20.19 or later, then run in a terminal: ${LAUNCHER_FILE} install'
  elif [ ! -f "$program" ]; then
    problem=${shellQuote(`gstack: this project uses gstack, which is not installed here.\nFix: ${install}`)}
  else
    # Reading these takes Node longer than the shim's whole answer, and the shim uses no network.
    [ "\${1-}" != shim ] || unset NODE_EXTRA_CA_CERTS
    exec node "$program" "$@"
  fi
  optional=
  ! grep -Eq "^team: *['\\"]?optional" "$root/${POLICY_FILE}" 2>/dev/null || optional=1
  case \${1-}:$optional in
    shim:1) exit 0 ;;
    shim:) gstack_shim_missing "$problem" ;;
    hook:1) printf '%s\\n' "$problem" 'It is optional in this project, so nothing was checked.' >&2; exit 0 ;;
  esac
  printf '%s\\n' "$problem" >&2
  exit 2
}
`;

/** Shell built-ins only on the way to Node: each process would add to every commit. */
export function launcherText({ folder, install }: LauncherOptions): string {
  return [
    '#!/bin/sh\n',
    "# Finds Node and this project's pinned gstack. `gstack install` writes this file.\n",
    '# shellcheck disable=all\n',
    shimFragment(),
    find(folder),
    folder === GSTACK_FOLDER ? FETCH : '',
    start(install),
    joinFragment(),
    '\nstart "$@"\n',
  ].join('');
}

/** Where Node and gstack were last seen on this machine. The launcher looks there only when all else fails. */
export function rememberPaths(repo: Repo, edits: Edits, program: string): void {
  edits.write(join(repo.commonDir, FALLBACK_FILE), `${process.execPath}\n${program}\n`.replaceAll('\\', '/'));
}

export function forgetPaths(repo: Repo, edits: Edits): void {
  edits.write(join(repo.commonDir, FALLBACK_FILE), undefined);
}
