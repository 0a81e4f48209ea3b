import { type Call, isOnAnotherMachine } from '../shell/call.ts';
import { gitCall } from '../shell/git-call.ts';
import { type Options, parseOptions } from '../shell/options.ts';
import { PACKAGE_MANAGERS } from '../shell/package-scripts.ts';
import { always, type Trigger } from './trigger.ts';

/** A commit or a push that would really happen. */
export interface GitAction {
  kind: 'commit' | 'push';
  call: Call;
  cwd: string;
  options: Options;
}

const COMMIT_OPTIONS = `-m= -F= -C= -c= -t= -u? -S? --message= --file= --reuse-message= --reedit-message= --fixup=
  --squash= --author= --date= --template= --cleanup= --trailer= --pathspec-from-file= --all --amend --allow-empty
  --include --interactive --only --patch --verify --no-verify --verbose --dry-run --no-dry-run --short --porcelain
  --long --null --signoff --help`;
export const PUSH_OPTIONS = `-o= --push-option= --repo= --receive-pack= --exec= --verify --no-verify --verbose --dry-run
  --no-dry-run --all --branches --mirror --tags --follow-tags --delete --prune --force --force-with-lease
  --force-if-includes --porcelain --help`;

export function gitAction(call: Call): GitAction | undefined {
  if (isOnAnotherMachine(call)) return undefined;
  const git = gitCall(call);
  if (!git) return versionBump(call);
  const { command, args, cwd } = git;
  if (command === 'commit') {
    const options = parseOptions(args, COMMIT_OPTIONS);
    const reports = options.has('--short', '--porcelain', '--long', '--null', '-z');
    return reports || isIdle(options, '--dry-run') ? undefined : { kind: 'commit', call, cwd, options };
  }
  if (command === 'push') {
    const options = parseOptions(args, PUSH_OPTIONS);
    return isIdle(options, '--dry-run', '-n') ? undefined : { kind: 'push', call, cwd, options };
  }
  if (command === 'merge' && args.includes('--continue')) {
    return { kind: 'commit', call, cwd, options: parseOptions([]) };
  }
  if (command === 'subtree' && args.includes('push'))
    return { kind: 'push', call, cwd, options: parseOptions([]) };
  return undefined;
}

function isIdle(options: Options, ...dryRun: string[]): boolean {
  return options.has('-h', '--help') || dryRun.includes(options.last(...dryRun, '--no-dry-run') ?? '');
}

/** `npm version patch` edits package.json and commits it. */
function versionBump(call: Call): GitAction | undefined {
  if (!PACKAGE_MANAGERS.includes(call.name) || call.args[0] !== 'version') return undefined;
  const bumps = call.args.some((arg) =>
    /^(--)?((pre)?(major|minor|patch)|prerelease|v?\d+\.\d.*)$/.test(arg),
  );
  if (!bumps || call.args.some((arg) => /^--(no-git-tag-version|git-tag-version=false)$/.test(arg)))
    return undefined;
  const skips = call.args.some((arg) => /^--(no-commit-hooks|commit-hooks=false)$/.test(arg));
  return { kind: 'commit', call, cwd: call.cwd, options: parseOptions(skips ? ['--no-verify'] : []) };
}

export function gitActionTriggers(): Trigger[] {
  return [
    ...always(['git commit', 'git push', 'git subtree']),
    { word: 'git merge', needs: ['--continue'] },
    ...PACKAGE_MANAGERS.map((word) => ({ word, needs: ['version'] })),
  ];
}
