import { join, resolve } from 'node:path';
import { GitHubError, githubWitness } from '@gstack/action';
import { readSavedRuns } from '@gstack/browser';
import { GSTACK_FOLDER, ignoredFolder, printable, writeAtomic } from '@gstack/core';
import { reportOn, type Witness, wholeTrunk } from '@gstack/sprint';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { auditSummary, unaskedText } from '../output/audit.ts';
import { auditPage } from '../output/audit-page.ts';
import { showCount } from '../output/count.ts';
import { note, report } from '../output/terminal.ts';
import { JSON_OPTION, openAnyProject } from '../project.ts';

interface Options {
  out?: string;
  offline?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  describe(
    command,
    'Write the audit trail as one HTML page and as JSON: who or what checked each change, and what was waived.',
    'gstack report',
    'gstack report v1.2.0..main --out audit.html',
  )
    .argument('[range]', 'the commits to report on. Default: the trunk, since it has had a policy')
    .option('--out <path>', 'an .html file, or a folder. Default: .gstack/reports/audit/')
    .option('--offline', 'do not ask GitHub about the changes that the ledger has no evidence for')
    .option(...JSON_OPTION)
    .action(writeReport);
}

async function writeReport(range: string | undefined, options: Options): Promise<void> {
  const { repo, policy } = await openAnyProject();
  const github = options.offline ? undefined : githubWitness(repo);
  const data = await reportOn(repo, policy, range ?? wholeTrunk(repo, policy), {
    witness: github?.hasToken ? whileAnswering(github.ask) : undefined,
    onProgress: showCount('commits read'),
  });
  const out = options.out
    ? resolve(options.out)
    : ignoredFolder(repo.path(GSTACK_FOLDER, 'reports', 'audit'));
  const html = /\.html?$/i.test(out) ? out : join(out, 'report.html');
  const files = { html, json: html.replace(/\.html?$/i, '.json') };
  writeAtomic(files.html, auditPage(data, readSavedRuns(repo.root)));
  writeAtomic(files.json, `${JSON.stringify(data, null, 2)}\n`);
  const hint = github?.hasToken === false && data.unasked > 0;
  report(options, { ...data, files }, () =>
    [
      auditSummary(data),
      ...(hint ? [`${unaskedText(data.unasked)} Set GH_TOKEN to ask.`] : []),
      `Report: ${printable(files.html)}`,
      `JSON: ${printable(files.json)}`,
    ].join('\n'),
  );
}

/** The report is written without GitHub too, and then says how many changes it was not asked about. */
function whileAnswering(ask: Witness): Witness {
  let isDown = false;
  return async (commit) => {
    try {
      return isDown ? 'unasked' : await ask(commit);
    } catch (error) {
      if (!(error instanceof GitHubError)) throw error;
      note(`gstack: ${error.message}`);
      isDown = true;
      return 'unasked';
    }
  };
}
