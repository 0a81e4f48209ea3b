import { environmentIn, workApart } from '@gstack/checks';
import { formatDuration, openRepo, type Repo, runProcess, shellLine, worktreeSubject } from '@gstack/core';
import { note } from '../output/terminal.ts';
import type { Project } from './detect/project.ts';
import type { Trial, Trials } from './profile/choices.ts';

const LIMIT_MS = 20_000;
const NOT_FOUND = 127;
const PROGRAM = /^((?:cd .* && )?(?:\w+=\S+ )*)(\S+).*/;
const BUILD_FOLDER = /(^|\/)(dist|build|lib|out|esm|cjs|es|types|generated)[\w-]*\/$/;

type Command = Project['commands'][number];

interface Place {
  folder: string;
  env: NodeJS.ProcessEnv;
  deadline: number;
}

/** Runs the commit gate's commands once, so that a fault which was there before does not refuse the first commit. */
export async function tryCommands({ repo, commands, buildCommand }: Project): Promise<Trials> {
  const tried = commands.filter(({ isTest }) => !isTest);
  if (tried.length > 0)
    note(`Trying ${tried.map(({ id }) => id).join(', ')}, for at most ${formatDuration(LIMIT_MS)}`);
  const here = { folder: repo.root, env: environmentIn(repo.root), deadline: Date.now() + LIMIT_MS };
  const trials = await tryAll(commands, here);
  if (!buildCommand) return trials;

  const isBuilt = hasBuildOutput(repo);
  const suspects = tried.filter(({ id }) => trials.get(id) === 'failed' || (isBuilt && !trials.has(id)));
  const slow = tried.filter(({ id }) => trials.get(id) === 'slow');
  for (const { id } of await needingBuild(repo, buildCommand, { suspects, slow, isBuilt }))
    trials.set(id, trials.get(id) === 'slow' ? 'slow-unbuilt' : 'unbuilt');
  return trials;
}

async function tryAll(commands: Command[], place: Place): Promise<Trials> {
  const trials: Trials = new Map();
  await Promise.all(
    commands.map(async ({ id, run, isTest }) => {
      const trial = await tryLine(isTest ? lookingForProgram(run) : run, place);
      if (trial) trials.set(id, trial);
    }),
  );
  return trials;
}

/** Tests may take long and have effects, so they are not run. */
function lookingForProgram(line: string): string {
  return line.replace(PROGRAM, (_, before, name) => `${before}command -v ${name} || exit ${NOT_FOUND}`);
}

async function tryLine(line: string, { folder, env, deadline }: Place): Promise<Trial | undefined> {
  const timeoutMs = Math.max(1, deadline - Date.now());
  const { exitCode, timedOut } = await runProcess(shellLine(line), { cwd: folder, env, timeoutMs });
  if (timedOut) return 'slow';
  if (exitCode === 0) return undefined;
  return exitCode === NOT_FOUND ? 'missing' : 'failed';
}

function hasBuildOutput(repo: Repo): boolean {
  const ignored = repo.git.fields([
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
  ]);
  return ignored.some((path) => BUILD_FOLDER.test(path));
}

/**
 * The suspects that fail on a clean copy, such as CI and a half-staged commit get, and pass once it has been built.
 * The slow ones cannot be tried so, and get the build if it works: one too many costs time, and one too few a refusal.
 */
async function needingBuild(
  repo: Repo,
  build: string,
  { suspects, slow, isBuilt }: { suspects: Command[]; slow: Command[]; isBuilt: boolean },
): Promise<Command[]> {
  if (suspects.length + slow.length === 0) return [];
  note(`Trying whether they need a build, for at most ${formatDuration(LIMIT_MS)}`);
  // Opened as in CI, it leaves no snapshot in the project.
  const source = openRepo(repo.root, { ci: true });
  const { tree, heads } = worktreeSubject(source);
  const { index, ...copy } = workApart(source, tree, { parents: heads });
  const place = { ...copy, deadline: Date.now() + LIMIT_MS };

  const unbuilt = isBuilt ? await tryAll(suspects, place) : undefined;
  const failing = suspects.filter(({ id }) => !unbuilt || unbuilt.get(id) === 'failed');
  // A build that edits tracked files cannot be a check.
  if (failing.length + slow.length === 0 || (await tryLine(build, place)) || index.changedOnDisk().length > 0)
    return [];
  const built = await tryAll(failing, place);
  return [...failing.filter(({ id }) => !built.has(id)), ...slow];
}
