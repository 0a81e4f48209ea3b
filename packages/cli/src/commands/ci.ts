import { resolve } from 'node:path';
import { judgeAlone, openHearing, workflowFor, writeReports } from '@gstack/action';
import { GstackError, openRepo, printable } from '@gstack/core';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { showProgress } from '../output/progress.ts';
import { note, print } from '../output/terminal.ts';
import { reportVerdict } from '../output/verdict.ts';
import { JSON_OPTION, openProject } from '../project.ts';
import { findPin } from '../setup/pin.ts';

interface Options {
  base?: string;
  reports?: string;
  json?: boolean;
}

export function define(command: Command): void {
  describe(
    command,
    "Rerun the checks on HEAD and decide the merge gate, under the base branch's policy.",
    'gstack ci',
    'gstack ci --base origin/main --reports gstack-report',
  )
    .option(
      '--base <ref>',
      'the branch that is merged into, or what the trunk was before the push (default: what GitHub or GitLab says, else the trunk)',
    )
    .option('--reports <folder>', 'write the verdict there as JSON, SARIF, JUnit and HTML')
    .option(...JSON_OPTION)
    .action(judge);
  describe(
    command.command('workflow'),
    'Print the GitHub workflow for this project.',
    'gstack ci workflow --matrix > .github/workflows/gstack.yml',
  )
    .option('--matrix', 'spread the checks, QA and reviews over several runners')
    .action(printWorkflow);
}

async function printWorkflow(options: { matrix?: boolean }): Promise<void> {
  const { repo, policy } = await openProject();
  const pin = findPin(repo);
  if (!pin)
    throw new GstackError('state', 'This project has not pinned gstack.', { fix: repo.command('init') });
  print(workflowFor(repo, policy, pin, options).trimEnd());
}

async function judge(options: Options): Promise<void> {
  const hearing = await openHearing(openRepo(process.cwd(), { ci: true }), options);
  const ruling = await judgeAlone(hearing, showProgress());
  if (options.reports) writeReports(resolve(options.reports), ruling);
  for (const text of ruling.verdict.notes) note(`gstack: ${printable(text)}`);
  reportVerdict(options, ruling.verdict);
}
