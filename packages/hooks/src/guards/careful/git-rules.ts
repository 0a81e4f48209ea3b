import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { plural } from '@gstack/core';
import { hasGlob, pathFrom } from '../../shell/call.ts';
import type { GitCall } from '../../shell/git-call.ts';
import { type Options, parseOptions } from '../../shell/options.ts';
import { PUSH_OPTIONS } from '../git-actions.ts';
import { spellings, type Trigger } from '../trigger.ts';
import type { Danger } from './danger.ts';
import { looksLikeSource } from './deletion.ts';
import { disposable, isPrecious } from './disposable.ts';
import {
  changedFiles,
  countCommits,
  isRevision,
  nameFiles,
  trackedFiles,
  untrackedFiles,
} from './worktree.ts';

interface GitRule {
  options?: string;
  /** Words or options, one of which it cannot apply without. */
  needs?: string[];
  danger(options: Options, cwd: string): Danger | false | undefined;
}

const discards = (loses: string, instead?: string): Danger => ({ rule: 'discard-work', loses, instead });

const changesIn = (cwd: string, paths: string[] = []) =>
  discards(
    `the uncommitted changes in ${nameFiles(changedFiles(cwd, paths), paths.join(', ') || 'the working tree')}`,
    '`git stash` sets changes aside and keeps them.',
  );

/** A lockfile or build output is put back all the time, and nobody's work is in it. */
const changesInPaths = (cwd: string, paths: string[]) =>
  !paths.every((path) => disposable(pathFrom(cwd, path), cwd) === 'surely') && changesIn(cwd, paths);

/** Fetching named files from another commit is everyday work, and loses nothing while they are as committed. */
const takesOverClean = (cwd: string, source: string | undefined, paths: string[]) =>
  source !== undefined &&
  source !== 'HEAD' &&
  paths.every((path) => trackedFiles(cwd, path).includes(posix.normalize(path))) &&
  changedFiles(cwd, paths).length === 0;

const FORCE = ['-f', '--force'];
const REWRITES = discards('the present history of the repository, whose commits are all rewritten');
const UNREACHABLE = discards('the commits that only the reflog still knows');

const RULES: Record<string, GitRule> = {
  reset: {
    options: '--hard --help',
    needs: ['--hard'],
    danger: (options, cwd) => options.has('--hard') && changesIn(cwd),
  },
  checkout: { options: '-b= -B= --orphan= --force --patch --ours --theirs', danger: checkout },
  restore: {
    options: '-s= --source= --staged --worktree --patch --ours --theirs',
    danger(options, cwd) {
      const indexOnly = options.has('-S', '--staged') && !options.has('-W', '--worktree');
      return (
        !indexOnly &&
        !options.has('-p', '--patch', '--ours', '--theirs') &&
        !takesOverClean(cwd, options.value('-s', '--source'), options.operands) &&
        changesInPaths(cwd, options.operands)
      );
    },
  },
  switch: {
    options: '-c= -C= --create= --force --force-create= --discard-changes --detach',
    needs: [...FORCE, '-C', '--discard-changes'],
    danger: (options, cwd) =>
      options.has(...FORCE, '--discard-changes')
        ? changesIn(cwd)
        : movesBranch(cwd, options.value('-C', '--force-create'), ...options.operands),
  },
  clean: { options: '-e= --exclude= --dry-run --force --interactive', danger: clean },
  stash: {
    options: '-m= --message=',
    needs: ['drop', 'clear'],
    danger: ({ operands: [verb, which = 'the latest stash'] }) =>
      verb === 'clear' ? discards('every stash') : verb === 'drop' && discards(which),
  },
  branch: {
    options: '--delete --force --format= --remotes',
    needs: ['-D', ...FORCE],
    danger: (options, cwd) =>
      deleteBranch(options, cwd) || (options.has(...FORCE) && movesBranch(cwd, ...options.operands)),
  },
  worktree: {
    options: '--force',
    needs: ['remove'],
    danger: (options) =>
      options.operands[0] === 'remove' &&
      options.has(...FORCE) &&
      discards(`the uncommitted changes in ${options.operands[1]}`),
  },
  submodule: {
    options: '--force',
    needs: ['deinit'],
    danger: (options) =>
      options.operands[0] === 'deinit' &&
      options.has(...FORCE) &&
      discards("the submodule's uncommitted changes"),
  },
  'read-tree': { danger: (options, cwd) => options.has('--reset') && options.has('-u') && changesIn(cwd) },
  'checkout-index': {
    danger: (options, cwd) => options.has(...FORCE) && !options.has('--prefix') && changesIn(cwd),
  },
  'update-ref': { danger: (options) => options.has('-d') && discards(`the ref ${options.operands[0]}`) },
  reflog: {
    needs: ['expire', 'delete'],
    danger: (options) =>
      /^(expire|delete)$/.test(options.operands[0] ?? '') && !options.has('-n') && UNREACHABLE,
  },
  gc: {
    needs: ['--prune'],
    danger: (options) => /^(now|all)$/.test(options.value('--prune') ?? '') && UNREACHABLE,
  },
  prune: { danger: (options) => !options.has('-n') && UNREACHABLE },
  'filter-branch': { danger: () => REWRITES },
  'filter-repo': { danger: (options) => !options.has('--analyze') && REWRITES },
  push: { options: PUSH_OPTIONS, danger: push },
};

function checkout(options: Options, cwd: string): Danger | false {
  if (options.has(...FORCE)) return changesIn(cwd);
  if (options.has('-B')) return movesBranch(cwd, options.value('-B'), ...options.operands);
  if (options.has('-b', '--orphan', '-p', '--patch', '--ours', '--theirs')) return false;
  const { operands, dashesAt } = options;
  const [first = ''] = operands;
  const isPath = (word: string) =>
    (existsSync(pathFrom(cwd, word)) ||
      hasGlob(word) ||
      looksLikeSource(word) ||
      /^:\/$|\/$|\.json$/.test(word)) &&
    !isRevision(cwd, word);
  const pathsAt = dashesAt ?? (first && isPath(first) ? 0 : 1);
  const paths = operands.slice(pathsAt);
  return !takesOverClean(cwd, pathsAt > 0 ? first : undefined, paths) && changesInPaths(cwd, paths);
}

function clean(options: Options, cwd: string): Danger | false {
  if (options.has('-n', '--dry-run', '-i', '--interactive')) return false;
  const paths = options.operands;
  if (paths.length > 0 && paths.every((path) => disposable(pathFrom(cwd, path), cwd))) return false;
  const ignored = options.has('-x', '-X')
    ? untrackedFiles(cwd, paths, { ignored: true }).filter(isPrecious)
    : [];
  if (options.has('-X') && ignored.length === 0) return false;
  const files = [...(options.has('-X') ? [] : untrackedFiles(cwd, paths)), ...ignored];
  return discards(
    `untracked work: ${nameFiles(files, 'any new file')}`,
    '`git stash -u` sets it aside and keeps it.',
  );
}

function deleteBranch(options: Options, cwd: string): Danger | false {
  const forced = options.has('-D') || (options.has('-d', '--delete') && options.has(...FORCE));
  if (!forced || options.has('-r', '--remotes')) return false;
  const names = options.operands;
  const own = countCommits(cwd, [...names, '--not', 'HEAD', '--remotes']);
  return discards(
    `the branch ${names.join(', ')}${own > 0 ? ` and ${plural(own, 'unpushed commit')}` : ', merged or not'}`,
    '`git branch -d` deletes a branch only once it is merged.',
  );
}

/** Pointing a branch elsewhere is routine, unless it alone holds some commits. */
function movesBranch(cwd: string, name?: string, target = 'HEAD'): Danger | false {
  const own = name ? countCommits(cwd, [`refs/heads/${name}`, '--not', target, '--remotes']) : 0;
  return own > 0 && discards(`${plural(own, 'unpushed commit')} on ${name}`);
}

function push(options: Options): Danger | false {
  if (options.has('-n', '--dry-run')) return false;
  const [remote = 'the remote', ...specs] = options.operands;
  const loses = (what: string): Danger => ({ rule: 'rewrite-remote', loses: what });
  const deleted = options.has('-d', '--delete')
    ? specs
    : specs.flatMap((spec) => /^\+?:(.+)/.exec(spec)?.[1] ?? []);
  if (deleted.length > 0) return loses(`${deleted.join(', ')} on ${remote}, for everyone`);
  if (options.has('--mirror', '--prune')) return loses(`every branch on ${remote} that this clone lacks`);
  const forced = options.has(...FORCE, '--force-with-lease') || specs.some((spec) => spec.startsWith('+'));
  return forced && loses(`the commits on ${remote} that this clone's ${specs.join(', ') || 'branch'} lacks`);
}

export function gitDanger({ command, args, cwd }: GitCall): Danger | undefined {
  const rule = Object.hasOwn(RULES, command) ? RULES[command] : undefined;
  return rule?.danger(parseOptions(args, rule.options), cwd) || undefined;
}

export function gitTriggers(): Trigger[] {
  return Object.entries(RULES).map(([command, { needs }]) => ({
    word: `git ${command}`,
    needs: needs?.flatMap((need) => (need.startsWith('-') ? spellings(need) : need)),
  }));
}
