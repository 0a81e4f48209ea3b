import { runFixers } from '@gstack/checks';
import { type CheckOf, type Context, chosenContext, documentRoleOf, printable, roleOf } from '@gstack/core';
import {
  type BriefRequest,
  bringSprint,
  checkForRole,
  checkSprintName,
  handoffBrief,
  type IssuedBrief,
  issueDocumentBrief,
  issueReviewBrief,
  schemaOfAnswer,
  takesNoAnswer,
} from '@gstack/sprint';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { showProgress } from '../output/progress.ts';
import { note, print, report } from '../output/terminal.ts';
import { openProject, withSubjectOptions } from '../project.ts';

export function define(command: Command): void {
  describe(
    command,
    'Give a role its input, and a ticket that is bound to that content.',
    'gstack brief review',
    'gstack brief office-hours --sprint saved-carts',
  )
    .argument('<role>', "a role, or the id of a role's check")
    .option('--page <number>', 'a later page, to review pages side by side', Number)
    .option('--all', 'take in what has been reviewed too')
    .option(
      '--sprint <name>',
      "start or continue this sprint, in place of the change's own",
      checkSprintName,
    );
  withSubjectOptions(command).action(brief);
}

async function brief(name: string, options: BriefRequest & { json?: boolean }): Promise<void> {
  const { repo, policy } = await openProject();
  const check = await checkForRole(repo, policy, name);
  const source = options.sprint && bringSprint(repo, options.sprint);
  if (source) note(`Copied the sprint ${options.sprint} from the worktree ${printable(source)}.`);
  const issued = await issue(await chosenContext(repo, policy, options), check, options);
  if (!options.json) return print(issued.text);
  const schema = issued.ticket ? await schemaOfAnswer(issued.writes ? 'document' : 'findings') : {};
  report(options, { ...issued, schema }, () => issued.text);
}

async function issue(context: Context, check: CheckOf<'role'>, request: BriefRequest): Promise<IssuedBrief> {
  const { policy } = context;
  const writer = documentRoleOf(policy, check);
  if (writer) return issueDocumentBrief(context, check, writer, request);
  const role = roleOf(policy, check);
  if (role && takesNoAnswer(policy, check)) return handoffBrief(context, check, role, request);
  return issueReviewBrief(await runFixers(context, showProgress()), check, request);
}
