import { runFixers } from '@gstack/checks';
import { type BriefRequest, checkForRole, issueReviewBrief } from '@gstack/sprint';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { showProgress } from '../output/progress.ts';
import { report } from '../output/terminal.ts';
import { openSubject, withSubjectOptions } from '../project.ts';

export function define(command: Command): void {
  describe(
    command,
    'Give a role its input, and a ticket that is bound to that content.',
    'gstack brief review',
  )
    .argument('<role>', "a role, or the id of a role's check")
    .option('--page <number>', 'a later page, to review pages side by side', Number)
    .option('--all', 'take in what has been reviewed too');
  withSubjectOptions(command).action(async (name: string, options: BriefRequest & { json?: boolean }) => {
    const unformatted = await openSubject(options);
    const check = checkForRole(unformatted.repo, unformatted.policy, name);
    const brief = issueReviewBrief(await runFixers(unformatted, showProgress()), check, options);
    report(options, brief, () => brief.text);
  });
}
