import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { Git, shellQuote } from '@gstack/core';
import { type Call, type Launch, pathFrom } from './call.ts';
import { parseOptions } from './options.ts';

export interface GitCall {
  command: string;
  args: string[];
  /** Where it acts, after `-C`, `--git-dir` and `--work-tree`. */
  cwd: string;
  /** Settings given on the line, with keys in lower case. */
  config: Map<string, string>;
  /** The options before the command. */
  globals: string[];
}

/** Commands that change neither files, nor the index, nor which commit is checked out. */
export const READING_COMMANDS =
  `blame cat-file check-ignore describe diff diff-files diff-index diff-tree fetch
  for-each-ref grep help log ls-files ls-remote ls-tree merge-base name-rev range-diff rev-list rev-parse shortlog
  show show-ref status version`.split(/\s+/);

// git ignores an alias that has the name of one of its own commands.
export const GIT_COMMANDS = [
  ...READING_COMMANDS,
  ...`add am apply bisect branch checkout cherry-pick clean clone commit config gc init merge mv pull push rebase
    reflog remote reset restore revert rm stash submodule switch tag worktree`.split(/\s+/),
];

export function gitCall(call: Call): GitCall | undefined {
  if (call.name !== 'git') return undefined;
  const spec = '-C= -c= --git-dir= --work-tree= --namespace= --config-env= --attr-source=';
  const options = parseOptions(call.args, spec, { leading: true });
  const [command = '', ...args] = options.operands;
  if (options.has('--help', '-h', '--version') || args[0] === '--help' || args[0] === '-h') return undefined;

  const start = options.values('-C').reduce(pathFrom, call.cwd);
  const gitDir = options.value('--git-dir') ?? call.env.get('GIT_DIR');
  const named = gitDir && basename(gitDir) === '.git' ? dirname(gitDir) : undefined;
  const cwd = pathFrom(start, named ?? options.value('--work-tree') ?? call.env.get('GIT_WORK_TREE') ?? '.');

  const config = configFromEnvironment(call.env);
  for (const setting of options.values('-c', '--config-env')) {
    const [key = '', ...value] = setting.split('=');
    config.set(key.toLowerCase(), value.join('='));
  }
  return { command, args, cwd, config, globals: call.args.slice(0, -options.operands.length) };
}

function configFromEnvironment(env: Call['env']): Map<string, string> {
  const config = new Map<string, string>();
  for (const [name, key] of env) {
    if (name.startsWith('GIT_CONFIG_KEY_'))
      config.set(key.toLowerCase(), env.get(name.replace('KEY', 'VALUE')) ?? '');
  }
  for (const [, key = '', value = ''] of (env.get('GIT_CONFIG_PARAMETERS') ?? '').matchAll(
    /([\w.]+)'?='?([^']*)/g,
  )) {
    config.set(key.toLowerCase(), value);
  }
  return config;
}

/** What a git call stands for or starts: an alias, `submodule foreach`, `rebase --exec` or `bisect run`. */
export function gitLaunches(call: Call, earlier: readonly Call[]): Launch[] | undefined {
  const git = gitCall(call);
  if (!git) return undefined;
  const { command, args, cwd } = git;
  if (command === 'bisect' && args[0] === 'run') return [{ argv: args.slice(1), cwd }];
  if (command === 'submodule' && args.includes('foreach')) {
    const { operands } = parseOptions(args.slice(args.indexOf('foreach') + 1), '', { leading: true });
    return [{ script: operands.join(' '), cwd }];
  }
  if (command === 'rebase') {
    const scripts = parseOptions(args, '-x= --exec=').values('-x', '--exec');
    return scripts.length > 0 ? scripts.map((script) => ({ script, cwd })) : undefined;
  }
  const alias = GIT_COMMANDS.includes(command) || call.remote ? undefined : aliasOf(git, earlier);
  if (alias === undefined) return undefined;
  const rest = args.map(shellQuote).join(' ');
  if (alias.startsWith('!')) return [{ script: `${alias.slice(1)} ${rest}`, parameters: args, cwd }];
  return [{ script: `git ${git.globals.map(shellQuote).join(' ')} ${alias} ${rest}` }];
}

function aliasOf({ command, config, cwd }: GitCall, earlier: readonly Call[]): string | undefined {
  if (!/^[a-z][\w-]*$/i.test(command)) return undefined;
  const key = `alias.${command.toLowerCase()}`;
  const definition = earlier.findLast(({ name, args }) => name === 'git' && args.at(-2) === key);
  const onLine = config.get(key) ?? definition?.args.at(-1);
  if (onLine !== undefined) return onLine;
  const { status, stdout } = new Git(existsSync(cwd) ? cwd : process.cwd()).attempt(['config', '--get', key]);
  return status === 0 ? stdout.toString().trim() : undefined;
}
