import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import {
  CACHE_FOLDER,
  Git,
  isInside,
  LEDGER_FOLDER,
  POLICY_FILE,
  SIGNERS_FILE,
  userCacheFolder,
  userConfigFolder,
} from '@gstack/core';
import { GIT_HOOKS } from '../git-hooks/table.ts';
import { HOSTS, settingsFiles } from '../hosts/table.ts';
import { isUnknown, withSlashes } from '../shell/call.ts';
import { folderAbove } from '../shell/places.ts';
import { entryPath, expandGlob, nameIn, realPath } from './paths.ts';
import type { Write } from './writes.ts';

/** A file that the gates depend on. `settings` also holds things that are not ours. */
export interface OwnFile {
  kind: 'ledger' | 'signers' | 'hooks' | 'state' | 'policy' | 'settings';
  /** As it is shown. */
  name: string;
  root?: string;
}

const HOOK_NAMES = GIT_HOOKS.map(({ name }) => name);

const IN_PROJECT: [OwnFile['kind'], string[]][] = [
  ['ledger', [LEDGER_FOLDER]],
  ['signers', [SIGNERS_FILE]],
  [
    'hooks',
    [
      '.gstack/bin',
      '.git/hooks',
      '.git/config',
      '.git/gstack',
      '.husky/_',
      ...HOOK_NAMES.map((hook) => `.husky/${hook}`),
    ],
  ],
  ['state', [CACHE_FOLDER]],
  ['policy', [POLICY_FILE]],
  [
    'settings',
    ['lefthook.yml', 'lefthook.yaml', '.lefthook.yml', 'lefthook-local.yml', '.pre-commit-config.yaml'],
  ],
  ['settings', HOSTS.flatMap(settingsFiles)],
];

export function ownFile({ path, how }: Write, project: string | undefined): OwnFile | undefined {
  if (how === 'enable') return undefined;
  // `$ROOT/.husky/pre-commit`: the end of the path says enough.
  const known = isUnknown(path) && project ? join(project, path.slice(path.lastIndexOf('}') + 1)) : path;
  const targets = [...expandGlob(known), ...searchedHooks(known)].flatMap((each) => [
    entryPath(each),
    realPath(each),
  ]);
  for (const target of new Set(targets)) {
    const found = inProject(target, how) ?? (project ? onMachine(target) : undefined);
    if (found) return found;
  }
  return undefined;
}

/** `find . -name pre-commit` reaches into folders that a glob leaves out. */
function searchedHooks(path: string): string[] {
  const [start, name = '*'] = withSlashes(path).split('/**/');
  return name === '*'
    ? []
    : ['.git/hooks', '.husky']
        .flatMap((folder) => expandGlob(`${start}/${folder}/${name}`))
        .filter((hook) => HOOK_NAMES.includes(basename(hook)) && existsSync(hook));
}

function inProject(path: string, how: Write['how']): OwnFile | undefined {
  const root = folderAbove(dirname(path), POLICY_FILE);
  if (root === undefined) return undefined;
  const name = nameIn(root, path);
  // The usual file systems of macOS and Windows ignore case.
  const lower = name.toLowerCase();
  for (const [kind, paths] of IN_PROJECT) {
    // Losing `.git` is a matter for careful, which can say what goes with it.
    const holds = (own: string) => lower !== '.git' && own.startsWith(`${lower}/`);
    if (paths.some((own) => lower === own || lower.startsWith(`${own}/`) || holds(own)))
      return { kind, name, root };
  }
  const patchesGstack = how === 'edit' && lower.includes('node_modules/gstack/');
  return patchesGstack || isLiveHook(root, path) ? { kind: 'hooks', name, root } : undefined;
}

/** A hook in a folder of the team's own choosing. */
function isLiveHook(root: string, path: string): boolean {
  const name = basename(path);
  if (!HOOK_NAMES.includes(name) && !/hooks$/.test(name)) return false;
  const { stdout } = new Git(root).attempt(['rev-parse', '--git-path', 'hooks']);
  const folder = realPath(resolve(root, stdout.toString().trim()));
  return path === folder || dirname(path) === folder;
}

function onMachine(path: string): OwnFile | undefined {
  const husky = [join(dirname(userConfigFolder()), 'husky'), join(homedir(), '.huskyrc')];
  if (husky.some((own) => isInside(own, path))) return { kind: 'hooks', name: path };
  const ours = [userConfigFolder(), userCacheFolder()];
  return ours.some((own) => isInside(own, path)) ? { kind: 'state', name: path } : undefined;
}
