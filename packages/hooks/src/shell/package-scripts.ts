import { join } from 'node:path';
import { listFolder, shellQuote } from '@gstack/core';
import { type Call, type Launch, lineage, pathFrom } from './call.ts';
import { parseOptions } from './options.ts';
import { folderAbove, peek } from './places.ts';

export const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];
export const SCRIPT_RUNNERS = ['npm-run-all', 'run-s', 'run-p'];

const FOLDER_OPTIONS = ['--prefix', '-C', '--dir', '--cwd'];
const WORKSPACE_OPTIONS = ['-w', '--workspace', '-F', '--filter'];
const EVERY_WORKSPACE = ['--workspaces', '--recursive', '-r'];
/** With one of these, the script comes from another folder's package.json. */
export const ELSEWHERE = [...FOLDER_OPTIONS, ...WORKSPACE_OPTIONS, ...EVERY_WORKSPACE, 'workspace'];

const VALUED = [...FOLDER_OPTIONS, ...WORKSPACE_OPTIONS, '--loglevel'].map((name) => `${name}=`).join(' ');
const NPM_SHORTHANDS = ['test', 'start', 'stop', 'restart'];
// pnpm, yarn and bun run any other word as a script, or failing that as an installed program.
const OWN_COMMANDS =
  /^(i|install|ci|add|rm|remove|uninstall|unlink|link|up|update|version|publish|pack|init)$/;

interface Manifest {
  name?: string;
  scripts?: Record<string, unknown>;
  workspaces?: unknown;
}

export interface ScriptCall {
  script: string;
  args: string[];
  folder: string;
  /** Names or folders of workspaces; `*` for all of them. */
  workspaces: string[];
}

/** Reads `npm run x`, `pnpm -C web x`, `yarn workspace web x` and the like. */
export function scriptCall({ name, args, cwd }: Call): ScriptCall | undefined {
  if (!PACKAGE_MANAGERS.includes(name)) return undefined;
  // npm reads options anywhere before `--`; the others leave what follows the script's name to the script.
  const style = { leading: name !== 'npm' };
  const spec = name === 'pnpm' ? VALUED.replace('-w=', '') : `${VALUED} --workspaces`;
  const first = parseOptions(args, spec, style);
  const workspaces = first.values(...WORKSPACE_OPTIONS);
  let words = first.operands;
  if (words[0] === 'workspace') workspaces.push(...words.splice(0, 2).slice(1));
  if (words[0] === 'run' || words[0] === 'run-script') {
    words = name === 'npm' ? words.slice(1) : parseOptions(words.slice(1), spec, style).operands;
  } else if (name === 'npm' ? !NPM_SHORTHANDS.includes(words[0] ?? '') : OWN_COMMANDS.test(words[0] ?? '')) {
    return undefined;
  }
  const [script, ...rest] = words;
  if (name === 'bun' && /^(build|test)$/.test(args[0] ?? '')) return undefined;
  if (script === undefined) return undefined;
  return {
    script,
    args: rest[0] === '--' ? rest.slice(1) : rest,
    folder: pathFrom(cwd, first.value(...FOLDER_OPTIONS) ?? '.'),
    workspaces: first.has(...EVERY_WORKSPACE) ? ['*'] : workspaces,
  };
}

/** The shell lines that a package manager would run for this call. */
export function packageScripts(call: Call): Launch[] | undefined {
  if (SCRIPT_RUNNERS.includes(call.name)) {
    return parseOptions(call.args).operands.map((script) => ({ argv: ['npm', 'run', ...script.split(' ')] }));
  }
  const wanted = scriptCall(call);
  if (!wanted) return undefined;
  // A script that comes round to itself has shown all that it does.
  const outer = lineage(call).slice(1).map(scriptCall);
  if (outer.some((each) => each && placeOf(each) === placeOf(wanted))) return undefined;
  const root = call.remote ? undefined : folderAbove(wanted.folder, 'package.json');
  const launches = (root ? foldersOf(root, wanted.workspaces) : []).flatMap((cwd) => scriptsIn(cwd, wanted));
  if (launches.length > 0) return launches;
  return call.name === 'npm' ? undefined : [{ argv: [wanted.script, ...wanted.args], cwd: wanted.folder }];
}

function placeOf({ script, folder, workspaces }: ScriptCall): string {
  return [script, folder, ...workspaces].join('\0');
}

function scriptsIn(cwd: string, { script, args }: ScriptCall): Launch[] {
  const scripts = manifestIn(cwd).scripts ?? {};
  if (typeof scripts[script] !== 'string') return [];
  const main = [scripts[script], ...args.map(shellQuote)].join(' ');
  return [scripts[`pre${script}`], main, scripts[`post${script}`]].flatMap((line) =>
    typeof line === 'string' ? { script: line, cwd } : [],
  );
}

function foldersOf(root: string, workspaces: string[]): string[] {
  if (workspaces.length === 0) return [root];
  const declared = manifestIn(root).workspaces;
  const patterns = Array.isArray(declared) ? declared.map(String) : ['packages/*', 'apps/*'];
  const members = patterns.flatMap((pattern) => {
    const parent = join(root, pattern.replace(/\/\*+$/, ''));
    return pattern.endsWith('*') ? listFolder(parent).map((name) => join(parent, name)) : [parent];
  });
  return workspaces.flatMap((wanted) => {
    const named = members.filter((member) => wanted === '*' || manifestIn(member).name === wanted);
    return named.length > 0 ? named : [join(root, wanted)];
  });
}

function manifestIn(folder: string): Manifest {
  try {
    return JSON.parse(peek(join(folder, 'package.json')) ?? '{}') ?? {};
  } catch {
    // No package manager can run a script from it either.
    return {};
  }
}
