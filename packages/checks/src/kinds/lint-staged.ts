import {
  altersChecks,
  type CheckOf,
  Content,
  diffTrees,
  emptyTree,
  type FileChange,
  fixerTargets,
  latestRun,
  PrivateIndex,
} from '@gstack/core';
import type { Job, JobResult } from '../job.ts';
import { ownProgram, runProgram } from './program.ts';

type FixerJob = Job<CheckOf<'lint-staged'>>;

// With these, lint-staged only runs the tasks. Its stash and its hiding of unstaged edits lose work when it is killed.
const ONLY_RUN_TASKS = ['--no-stash', '--no-hide-partially-staged', '--allow-empty', '--quiet'];

export async function run(job: FixerJob): Promise<JobResult> {
  const { repo, subject } = job.context;
  const files = fixerTargets(job.context, job.check);
  const done = job.force ? new Set() : passedAtHead(job);
  const targets = files.filter((path) => !done.has(path));
  if (targets.length === 0) return { passed: true, files };

  // lint-staged takes its files from a diff, so it is given one in which exactly the targets are new.
  const without = new PrivateIndex(repo.store());
  without.run(['read-tree', subject.tree]);
  without.set(
    targets.map((path) => ({ path, to: '' })),
    emptyTree(repo),
  );
  const diff = `--diff=${without.tree()} ${subject.tree}`;

  const workspace = job.workspace();
  const result = await runProgram(
    job,
    [...ownProgram('lint-staged/bin'), ...ONLY_RUN_TASKS, diff],
    workspace.decoyIndex(),
  );
  return result.passed ? { ...result, files, fixed: editsTo(job, new Set(targets)) } : result;
}

/** Files that passed in the last commit and have not changed since, so a long branch is not redone at each commit. */
function passedAtHead({ context, check }: FixerJob): Set<string> {
  const { repo, policy, subject } = context;
  const [head] = subject.heads;
  if (!head || subject.kind === 'commit') return new Set();
  const before = latestRun(context, check, new Content(repo, head).id(check));
  if (typeof before !== 'object' || before.result !== 'passed') return new Set();
  const since = diffTrees(repo, head, subject.tree).filter(({ path }) => !path.startsWith('.gstack/'));
  if (altersChecks(repo, policy, context.content, since)) return new Set();
  const changed = new Set(since.map(({ path }) => path));
  return new Set(before.files?.filter((path) => !changed.has(path)));
}

function editsTo(job: FixerJob, targets: Set<string>): FileChange[] {
  const { index } = job.workspace();
  const edited = index.changedOnDisk().filter((path) => targets.has(path));
  if (edited.length === 0) return [];
  const before = index.tree();
  index.run(['update-index', '--remove', '-z', '--stdin'], edited.map((path) => `${path}\0`).join(''));
  return diffTrees(job.context.repo, before, index.tree());
}
