import { openRepo, printable } from '@gstack/core';
import { outlookOf, ownThreads, Progress, restoreCommand } from '@gstack/sprint';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { drawOutlook } from '../output/plans.ts';
import { cyan } from '../output/style.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION } from '../project.ts';

export function define(command: Command): void {
  describe(command, 'Show how far the plans have come, and name the next step.', 'gstack next')
    .option(...JSON_OPTION)
    .action(async (options: { json?: boolean }) => {
      const repo = openRepo();
      const outlook = outlookOf(await Progress.of(repo));
      const [thread] = ownThreads(repo);
      const resume = thread && restoreCommand(repo, thread);
      report(options, { ...outlook, resume }, () =>
        [
          ...drawOutlook(outlook),
          ...(resume ? [`Notes were saved. Read them first: ${cyan(resume)}`] : []),
          printable(outlook.advice),
          ...(outlook.next ? [`Next: ${cyan(outlook.next)}`] : []),
        ].join('\n'),
      );
    });
}
