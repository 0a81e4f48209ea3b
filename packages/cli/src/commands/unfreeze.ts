import { clearBoundary, openRepo, refuseDuringPlan } from '@gstack/core';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION } from '../project.ts';

export function define(command: Command): void {
  describe(command, "Lift this worktree's freeze.", 'gstack unfreeze')
    .option(...JSON_OPTION)
    .action((options: { json?: boolean }) => {
      const repo = openRepo();
      refuseDuringPlan(repo);
      const lifted = clearBoundary(repo);
      report(options, { frozen: false, paths: [] }, () =>
        lifted ? 'gstack: the freeze is lifted.' : 'gstack: nothing was frozen in this worktree.',
      );
    });
}
