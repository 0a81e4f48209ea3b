import { judgeHead } from '@gstack/action';
import { openRepo, printable } from '@gstack/core';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { showProgress } from '../output/progress.ts';
import { note } from '../output/terminal.ts';
import { reportVerdict } from '../output/verdict.ts';
import { JSON_OPTION } from '../project.ts';

export function define(command: Command): void {
  describe(
    command,
    "Rerun the checks on HEAD and decide the merge gate, under the base branch's policy.",
    'gstack ci --base origin/main',
  )
    .option('--base <ref>', 'the branch that is merged into, or what the trunk was before the push')
    .option(...JSON_OPTION)
    .action(async (options: { base?: string; json?: boolean }) => {
      const verdict = await judgeHead(openRepo(process.cwd(), { ci: true }), options.base, showProgress());
      note(`gstack: the policy and the signers are those of ${printable(verdict.policyFrom)}`);
      reportVerdict(options, verdict);
    });
}
