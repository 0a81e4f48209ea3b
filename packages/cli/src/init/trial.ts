import { delimiter } from 'node:path';
import { childEnvironment, formatDuration, runProcess, shellLine } from '@gstack/core';
import { note } from '../output/terminal.ts';
import type { Project } from './detect/project.ts';
import type { Trials } from './profile/choices.ts';

const LIMIT_MS = 20_000;
const NOT_FOUND = 127;
const PROGRAM = /^((?:cd .* && )?(?:\w+=\S+ )*)(\S+).*/;

/** Runs the commit gate's commands once, so that a fault which was there before does not refuse the first commit. */
export async function tryCommands({ repo, commands }: Project): Promise<Trials> {
  const env = childEnvironment({ PATH: [repo.path('node_modules/.bin'), process.env.PATH].join(delimiter) });
  const trials: Trials = new Map();
  const tried = commands.filter(({ isTest }) => !isTest);
  // Tests may take long and have effects, so only their program is looked for.
  const lineOf = ({ run, isTest }: Project['commands'][number]) =>
    isTest
      ? run.replace(PROGRAM, (_, before, name) => `${before}command -v ${name} || exit ${NOT_FOUND}`)
      : run;
  if (tried.length > 0)
    note(`Trying ${tried.map(({ id }) => id).join(', ')}, for at most ${formatDuration(LIMIT_MS)}`);
  await Promise.all(
    commands.map(async (command) => {
      const { exitCode, timedOut } = await runProcess(shellLine(lineOf(command)), {
        cwd: repo.root,
        env,
        timeoutMs: LIMIT_MS,
      });
      if (timedOut) trials.set(command.id, 'slow');
      else if (exitCode !== 0) trials.set(command.id, exitCode === NOT_FOUND ? 'missing' : 'failed');
    }),
  );
  return trials;
}
