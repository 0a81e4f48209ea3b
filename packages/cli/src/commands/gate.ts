import { assess, GATES, type GateName, gateContext } from '@gstack/core';
import { Argument, type Command } from 'commander';
import { describe } from '../help.ts';
import { reportVerdict } from '../output/verdict.ts';
import { BASE_OPTION, JSON_OPTION, openProject } from '../project.ts';

export function define(command: Command): void {
  describe(
    command,
    'Decide a gate and explain it: commit on the index, the others on HEAD. Runs nothing.',
    'gstack gate commit',
  )
    .addArgument(new Argument('<name>').choices(GATES))
    .option(...BASE_OPTION)
    .option(...JSON_OPTION)
    .action(async (gate: GateName, options: { base?: string; json?: boolean }) => {
      const { repo, policy } = await openProject({ still: true });
      reportVerdict(options, assess(await gateContext(repo, policy, gate, options.base), gate));
    });
}
