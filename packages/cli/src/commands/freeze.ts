import {
  currentActor,
  describeBoundary,
  openRepo,
  printable,
  readBoundary,
  refuseDuringPlan,
  writeBoundary,
} from '@gstack/core';
import { boundaryEntry } from '@gstack/hooks';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION } from '../project.ts';

export function define(command: Command): void {
  describe(
    command,
    'Limit edits in this worktree to these paths, and freeze the rest. With no path, show the boundary.',
    'gstack freeze src/billing test/billing',
  )
    .argument('[paths...]', 'the files and folders that stay editable')
    .option(...JSON_OPTION)
    .action((typed: string[], options: { json?: boolean }) => {
      const repo = openRepo();
      const paths = [...new Set(typed.map((path) => boundaryEntry(repo.root, path)))];
      if (paths.length > 0) {
        refuseDuringPlan(repo);
        writeBoundary(repo, { paths, by: currentActor() });
      }
      const boundary = readBoundary(repo.root);
      report(options, { frozen: !!boundary, paths: boundary?.paths ?? [] }, () =>
        boundary
          ? `gstack: ${printable(describeBoundary(boundary))}.\nTo lift it: ${repo.command(boundary.plan ? 'plan stop' : 'unfreeze')}`
          : 'gstack: nothing is frozen in this worktree.',
      );
    });
}
