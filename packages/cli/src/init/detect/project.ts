import { existsSync } from 'node:fs';
import { posix, relative, sep } from 'node:path';
import { branchOf, GSTACK_FOLDER, listFolder, type Repo, readHead, shellQuote } from '@gstack/core';
import { depthOf, foldersWith, readManifest } from '../../setup/manifest.ts';
import { makesNodeModules, packageManagerIn } from '../../setup/package-manager.ts';
import { go, rust } from './compiled.ts';
import { buildScript, node } from './node.ts';
import { python } from './python.ts';
import type { Ecosystem, Suggestion } from './suggestion.ts';

const ECOSYSTEMS: Ecosystem[] = [node, python, go, rust];
const NOT_A_PROJECT =
  /(^|\/)(\..+|docs?|examples?|samples?|tests?|testdata|fixtures|vendor|third_party|templates?)(\/|$)/;

/** What `init` finds in a repository. */
export interface Project {
  repo: Repo;
  trunks: string[];
  /** The folder of the package.json that `init` wires, if there is one. */
  packageFolder: string | undefined;
  /** Where the pinned copy belongs. */
  pinFolder: string;
  commands: (Suggestion & { isTest: boolean })[];
  usesLintStaged: boolean;
  buildCommand: string | undefined;
  deployCommand: string | undefined;
}

export function detectProject(repo: Repo, cwd: string): Project {
  const found = ECOSYSTEMS.flatMap((ecosystem) =>
    projectFolders(repo, ecosystem).map((folder) => ({
      ecosystem,
      folder,
      commands: ecosystem.suggest(repo, folder),
    })),
  );
  const packages = found.filter(({ ecosystem }) => ecosystem === node).map(({ folder }) => folder);
  const here = `${relative(repo.root, cwd).replaceAll(sep, '/')}/`;
  const packageFolder =
    packages.find((folder) => folder === '.' || here.startsWith(`${folder}/`)) ??
    (found.length === 1 ? packages[0] : undefined);
  const wired =
    packageFolder !== undefined && (packageFolder === '.' || makesNodeModules(repo.path(packageFolder)));
  const deploys = wired && readManifest(repo.path(packageFolder))?.scripts?.deploy;
  const build = packageFolder && buildScript(repo, packageFolder);

  const active = found.filter(({ commands }) => commands.length > 0);
  const commands = active.flatMap(({ ecosystem, folder, commands }) => {
    const place = folder === '.' ? [] : [folder.replace(/[^\w-]+/g, '-').toLowerCase()];
    const shares = active.filter((other) => other.folder === folder).length > 1;
    const prefix = active.length > 1 ? [...place, ...(shares ? [ecosystem.name] : [])] : [];
    return commands.map(({ id, run }) => ({
      id: [...prefix, id].join('-'),
      run: runIn(folder, run),
      isTest: id === 'unit',
    }));
  });
  return {
    repo,
    trunks: trunksOf(repo),
    packageFolder,
    pinFolder: packageFolder && makesNodeModules(repo.path(packageFolder)) ? packageFolder : GSTACK_FOLDER,
    commands,
    usesLintStaged: ['.', ...packages].some((folder) => hasLintStaged(repo.path(folder))),
    buildCommand: build && runIn(packageFolder, build),
    deployCommand: deploys ? `${packageManagerIn(repo.path(packageFolder)).name} run deploy` : undefined,
  };
}

function runIn(folder: string, line: string): string {
  return folder === '.' ? line : `cd ${shellQuote(folder)} && ${line}`;
}

/** The outermost projects of one kind, at most two folders down. */
function projectFolders(repo: Repo, { markers }: Ecosystem): string[] {
  if (markers.some((name) => existsSync(repo.path(name)))) return ['.'];
  const all = [...new Set(markers.flatMap((name) => foldersWith(repo, name)))];
  const near = all.filter((folder) => folder !== '.' && depthOf(folder) <= 2 && !NOT_A_PROJECT.test(folder));
  return near.filter((folder) => !near.includes(posix.dirname(folder)));
}

function hasLintStaged(folder: string): boolean {
  const configured = listFolder(folder).some((name) => /^(\.lintstagedrc|lint-staged\.config\.)/.test(name));
  return configured || readManifest(folder)?.['lint-staged'] !== undefined;
}

/** The remote's default branch, and the usual long-lived ones that exist. */
function trunksOf(repo: Repo): string[] {
  const remoteDefault = repo.git.maybe(['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD']);
  const refs = repo.git.lines(['for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/remotes']);
  const branches = new Set(refs.map((ref) => branchOf(ref) ?? ref.split('/').slice(3).join('/')));
  const usual = ['main', 'master', 'trunk', 'develop'].filter((name) => branches.has(name));
  const trunks = [
    ...new Set([...(remoteDefault ? [remoteDefault.split('/').slice(3).join('/')] : []), ...usual]),
  ];
  return trunks.length > 0 ? trunks : [readHead(repo).branch ?? 'main'];
}
