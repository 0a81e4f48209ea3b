import { type Call, isUnknown } from '../shell/call.ts';
import { type GitCall, gitCall, READING_COMMANDS } from '../shell/git-call.ts';
import { parseOptions } from '../shell/options.ts';

/**
 * What a call may do to the content that a later commit or push takes. `stage` can be replayed on a copy of the
 * index, `edit` may change files on disk, and `move` may change the index or HEAD in ways that cannot be foreseen.
 */
export type Effect = 'none' | 'stage' | 'edit' | 'move';

const HARMLESS = new Set(
  `[ : basename cat cd cut date diff dirname echo exit export false find grep head jq local ls popd printf pushd pwd
  read realpath rg set sleep stat tail test tr true type unset wc which whoami break continue`.split(/\s+/),
);
const HARMLESS_GIT = [...READING_COMMANDS, 'branch', 'config', 'push', 'remote', 'tag'];

export function effectOf(call: Call): Effect {
  if (call.outputs.length > 0) return 'edit';
  if (call.delegates || call.remote || HARMLESS.has(call.name))
    return call.args.includes('-delete') ? 'edit' : 'none';
  const git = gitCall(call);
  if (!git) return 'edit';
  if (HARMLESS_GIT.includes(git.command) || startsBranchHere(git)) return 'none';
  return stagingOf(git) && !git.args.some(isUnknown) ? 'stage' : 'move';
}

function startsBranchHere({ command, args }: GitCall): boolean {
  const options = parseOptions(args, '-b= -c= --create=');
  const creates = /^(checkout|switch)$/.test(command) && options.has('-b', '-c', '--create');
  return creates && options.operands.length === 0;
}

/** The git command that has the same effect on the index, and touches nothing else. */
export function stagingOf({ command, args }: GitCall): string[] | undefined {
  const options = parseOptions(
    args,
    '--patch --interactive --edit --staged --worktree --cached --source= -s=',
  );
  if (options.has('-p', '-i', '-e', '--patch', '--interactive', '--edit')) return undefined;
  if (command === 'add' || command === 'stage') return ['add', ...args];
  if (command === 'rm') return ['rm', '--cached', ...args];
  if (command === 'restore' && options.has('-S', '--staged') && !options.has('-W', '--worktree')) {
    return ['restore', ...args];
  }
  return undefined;
}
