import {
  indexSubject,
  PrivateIndex,
  type Repo,
  type Subject,
  shellQuote,
  worktreeSubject,
} from '@gstack/core';
import type { GitAction } from '../guards/git-actions.ts';
import { expandGlob, isFolder } from '../guards/paths.ts';
import { type Call, hasGlob, isUnknown, pathFrom } from '../shell/call.ts';
import { gitCall } from '../shell/git-call.ts';
import { effectOf, stagingOf } from './effects.ts';

interface Step {
  cwd: string;
  args: string[];
}

export interface NextCommit {
  subject: Subject;
  /** The staging that the line would do first. */
  steps: Step[];
  /** False when the line may change the content before it is committed. */
  certain: boolean;
}

/** What a commit would hold, found by replaying the line's staging on a copy of the index. */
export function nextCommit(repo: Repo, action: GitAction, earlier: readonly Call[]): NextCommit {
  const steps: Step[] = [];
  let edited = false;
  let certain = !action.call.env.has('GIT_INDEX_FILE') && action.call.name === 'git';
  for (const call of earlier) {
    const effect = effectOf(call);
    const git = gitCall(call);
    const args = git && stagingOf(git);
    if (git && args) steps.push({ cwd: git.cwd, args });
    edited ||= effect === 'edit';
    if (effect === 'move' || (args && edited)) certain = false;
  }

  const { options, cwd } = action;
  const paths = options.operands;
  if (options.has('-p', '--patch', '--interactive', '--pathspec-from-file')) certain = false;
  if (paths.length > 0 || options.has('-a', '--all')) {
    steps.push({ cwd, args: ['add', '--update', '--', ...(paths.length > 0 ? paths : [':/'])] });
    certain &&= !edited && !paths.some(isUnknown);
  }
  const only = !options.has('-i', '--include') && (paths.length > 0 || options.has('-o', '--only'));
  const staged = steps.length > 0 || only ? replay(repo, PrivateIndex.of(repo), steps) : undefined;
  const index = staged && only ? onlyPaths(repo, staged, { cwd, args: paths }) : staged;
  return { subject: indexSubject(repo, index), steps, certain };
}

function replay(repo: Repo, index: PrivateIndex, steps: Step[]): PrivateIndex {
  for (const { cwd, args } of steps) {
    // Paths that only running could tell may be any.
    const words = args.some(isUnknown) ? ['add', '--all'] : args.flatMap((arg) => asTheShellWould(arg, cwd));
    try {
      index.run(['-C', isFolder(cwd) ? cwd : repo.root, ...words]);
    } catch {
      // The real command would fail in the same way, and stage nothing.
    }
  }
  return index;
}

// git's own `*` would match across folders.
function asTheShellWould(arg: string, cwd: string): string[] {
  const matches = hasGlob(arg) && !/^[-:]/.test(arg) ? expandGlob(pathFrom(cwd, arg)) : [];
  return matches.length > 0 ? matches : [arg];
}

/** `git commit <paths>` takes HEAD with those paths, whatever else is staged. */
function onlyPaths(repo: Repo, staged: PrivateIndex, { cwd, args }: Step): PrivateIndex {
  const source = `--source=${staged.tree()}`;
  const paths = args.some(isUnknown) ? [':/'] : args;
  return replay(repo, new PrivateIndex(repo.store()), [
    { cwd: repo.root, args: ['read-tree', 'HEAD'] },
    { cwd, args: ['restore', '--staged', source, '--', ...paths] },
  ]);
}

/** How a printed command reaches this content, given that the refused line has staged nothing. */
export function wayTo(
  repo: Repo,
  { subject, steps }: NextCommit,
  from: string,
): { flags: string; before: string } {
  if (steps.length === 0 || subject.tree === indexSubject(repo).tree)
    return { flags: '--staged', before: '' };
  if (subject.tree === worktreeSubject(repo).tree) return { flags: '', before: '' };
  const lines = steps.map(({ cwd, args }) => ['git', ...(cwd === from ? [] : ['-C', cwd]), ...args]);
  return {
    flags: '--staged',
    before: lines.map((words) => `${words.map(shellQuote).join(' ')} && `).join(''),
  };
}
