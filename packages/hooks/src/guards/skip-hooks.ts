import { type Call, isOnAnotherMachine } from '../shell/call.ts';
import { type GitCall, gitCall } from '../shell/git-call.ts';
import { parseOptions } from '../shell/options.ts';
import { PACKAGE_MANAGERS } from '../shell/package-scripts.ts';
import { afterWords } from '../shell/wrappers.ts';
import { gitAction } from './git-actions.ts';
import { always, type Trigger } from './trigger.ts';

const SET = /./;
const OFF = /^(0|false|\$\{.*)$/;
/** What hook managers read, and the values that make them skip hooks. */
const SWITCHES: Record<string, RegExp> = {
  GSTACK_JOINED: SET,
  HUSKY: OFF,
  HUSKY_SKIP_HOOKS: SET,
  LEFTHOOK: OFF,
  LEFTHOOK_BIN: SET,
  LEFTHOOK_CONFIG: SET,
  LEFTHOOK_EXCLUDE: SET,
  SKIP: SET,
  PREK_SKIP: SET,
  PRE_COMMIT_ALLOW_NO_CONFIG: SET,
  SKIP_SIMPLE_GIT_HOOKS: SET,
  OVERCOMMIT_DISABLE: SET,
  HK: OFF,
  HK_SKIP_HOOK: SET,
  HK_SKIP_STEPS: SET,
};

const HOOK_SETTING = /^(core\.hookspath|hook\..+|include(if\..+)?\.path)$/i;
/** They make commits, and run some hooks on the way. */
const REPLAYING = ['merge', 'pull', 'rebase', 'am', 'cherry-pick', 'revert'];
/** They commit or push, and run no hook. */
const PLUMBING = ['commit-tree', 'send-pack', 'fast-import'];
const MANAGERS = ['gstack', 'husky', 'lefthook', 'pre-commit', 'prek'];
const OVERWRITE = ['-f', '--overwrite'];
/** They commit or push through git, and hand this option on to it. */
const FRONT_ENDS = ['gt', 'cz', 'git-cz', 'stg', 'lerna', 'standard-version', 'commit-and-tag-version'];
const HANDED_ON = ['--no-verify', '--no-commit-hooks'];

/** What in this call would skip or switch off git hooks, as the words to show. */
export function hookSkipping(call: Call, isLast: boolean): string | undefined {
  if (isOnAnotherMachine(call)) return undefined;
  const git = gitCall(call);
  const action = gitAction(call);
  if (action) {
    const skips = action.kind === 'commit' ? ['--no-verify', '-n'] : ['--no-verify'];
    const flag = action.options.last(...skips, '--verify');
    return flag && flag !== '--verify' ? flag : throughSettings(call, git);
  }
  if (git) return otherGitCommand(call, git);
  // As a line's last word, an export can only be meant for the lines that follow.
  if (call.name === 'export' && isLast && !call.parent) {
    return call.args.find((arg) => isSwitchedOff(...(arg.split('=') as [string, string?])));
  }
  if (FRONT_ENDS.includes(call.name)) return call.args.find((arg) => HANDED_ON.includes(arg));
  return uninstalling(call);
}

function isSwitchedOff(name: string, value = ''): boolean {
  return Object.hasOwn(SWITCHES, name) && !!SWITCHES[name]?.test(value);
}

function throughSettings({ env }: Call, git: GitCall | undefined): string | undefined {
  const variable = [...env].find(([name, value]) => isSwitchedOff(name, value));
  if (variable) return variable.join('=');
  const key = [...(git?.config.keys() ?? [])].find((each) => HOOK_SETTING.test(each));
  return key && `Setting ${key.replace('hookspath', 'hooksPath')}`;
}

function otherGitCommand(call: Call, git: GitCall): string | undefined {
  const { command, args } = git;
  if (PLUMBING.includes(command)) return `git ${command}`;
  if (command === 'config')
    return changesHookSetting(args) ? 'Changing where git looks for hooks' : undefined;
  if (!REPLAYING.includes(command)) return undefined;
  const options = parseOptions(args, '-m= -X= -s= --message= --verify --no-verify --no-verify-signatures');
  const typed = options.flags.some(({ name }) => /^--no-veri(fy?)?$/.test(name)) && !options.has('--verify');
  return typed || (command === 'am' && options.has('-n')) ? '--no-verify' : throughSettings(call, git);
}

function changesHookSetting(args: string[]): boolean {
  const options = parseOptions(args, '-f= --file= --type= --default= --unset --unset-all --remove-section');
  const [first = '', ...rest] = options.operands;
  const verb = /^(get|list|set|unset|remove-section|rename-section)$/.test(first) ? first : undefined;
  const [key = '', value] = verb ? rest : options.operands;
  const removesSection = verb?.endsWith('section') || options.has('--remove-section', '--rename-section');
  if (removesSection) return key.toLowerCase() === 'core';
  if (!HOOK_SETTING.test(key) || /^include/i.test(key)) return false;
  if (verb === 'get' || options.has('--get', '--get-all', '--get-regexp')) return false;
  return value !== undefined || verb === 'unset' || options.has('--unset', '--unset-all');
}

function uninstalling({ name, args }: Call): string | undefined {
  if (args.includes('--help') || args.includes('--dry-run')) return undefined;
  if (MANAGERS.includes(name) && afterWords(args, ['uninstall'])) return `${name} uninstall`;
  // These write their own hook over the one that is there.
  if (name === 'husky' && args[0] === 'init') return 'husky init';
  const overwrites = afterWords(args, ['install'])?.find((arg) => OVERWRITE.includes(arg));
  if (overwrites && /^(pre-commit|prek)$/.test(name)) return `${name} install ${overwrites}`;
  const removed = PACKAGE_MANAGERS.includes(name)
    ? afterWords(args, [/^(uninstall|remove|rm|un)$/])
    : undefined;
  const manager = removed?.find((arg) => MANAGERS.includes(arg));
  return manager && `Removing ${manager}`;
}

export function skipTriggers(): Trigger[] {
  return [
    ...always([...Object.keys(SWITCHES), 'GIT_CONFIG_*', ...PLUMBING.map((command) => `git ${command}`)]),
    ...REPLAYING.map((command) => ({ word: `git ${command}`, needs: ['--no-v*', '-n*', '-[!-]*n*'] })),
    { word: 'git config', needs: ['[Cc][Oo][Rr][Ee]*', '[Hh][Oo][Oo][Kk].*'] },
    ...MANAGERS.map((word) => ({ word, needs: ['uninstall', 'remove', 'rm', 'un', 'init', ...OVERWRITE] })),
    ...FRONT_ENDS.map((word) => ({ word, needs: HANDED_ON })),
  ];
}
