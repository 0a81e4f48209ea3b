import { delimiter } from 'node:path';
import { childEnvironment, formatDuration, runProcess, shellLine } from '@gstack/core';
import { note } from '../output/terminal.ts';
import type { Project } from './detect/project.ts';
import type { Trials } from './profile/choices.ts';

const LIMIT_MS = 20_000;

/** Runs the commit gate's commands once, so that a fault which was there before does not refuse the first commit. */
export async function tryCommands({ repo, commands }: Project): Promise<Trials> {
  const env = childEnvironment({ PATH: [repo.path('node_modules/.bin'), process.env.PATH].join(delimiter) });
  const trials: Trials = new Map();
  const tried = commands.filter(({ isTest }) => !isTest);
  if (tried.length > 0)
    note(`Trying ${tried.map(({ id }) => id).join(', ')}, for at most ${formatDuration(LIMIT_MS)}`);
  await Promise.all(
    tried.map(async ({ id, run }) => {
      const { exitCode, timedOut } = await runProcess(shellLine(run), {
        cwd: repo.root,
        env,
        timeoutMs: LIMIT_MS,
      });
      if (timedOut || exitCode !== 0) trials.set(id, timedOut ? 'slow' : 'failed');
    }),
  );
  return trials;
}
