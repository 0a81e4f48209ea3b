import { join, resolve } from 'node:path';
import { readSavedRuns } from '@gstack/browser';
import { GSTACK_FOLDER, ignoredFolder, printable, writeAtomic } from '@gstack/core';
import { reportOn, wholeTrunk } from '@gstack/sprint';
import type { Command } from 'commander';
import { describe } from '../help.ts';
import { auditSummary } from '../output/audit.ts';
import { auditPage } from '../output/audit-page.ts';
import { showCount } from '../output/count.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION, openAnyProject } from '../project.ts';

export function define(command: Command): void {
  describe(
    command,
    'Write the audit trail as one HTML page and as JSON: who or what checked each change, and what was waived.',
    'gstack report',
    'gstack report v1.2.0..main --out audit.html',
  )
    .argument('[range]', 'the commits to report on. Default: the trunk, since it has had a policy')
    .option('--out <path>', 'an .html file, or a folder. Default: .gstack/reports/audit/')
    .option(...JSON_OPTION)
    .action(async (range: string | undefined, options: { out?: string; json?: boolean }) => {
      const { repo, policy } = await openAnyProject();
      const data = await reportOn(repo, policy, range ?? wholeTrunk(repo, policy), showCount('commits read'));
      const out = options.out
        ? resolve(options.out)
        : ignoredFolder(repo.path(GSTACK_FOLDER, 'reports', 'audit'));
      const html = /\.html?$/i.test(out) ? out : join(out, 'report.html');
      const files = { html, json: html.replace(/\.html?$/i, '.json') };
      writeAtomic(files.html, auditPage(data, readSavedRuns(repo.root)));
      writeAtomic(files.json, `${JSON.stringify(data, null, 2)}\n`);
      report(options, { ...data, files }, () =>
        [auditSummary(data), `Report: ${printable(files.html)}`, `JSON: ${printable(files.json)}`].join('\n'),
      );
    });
}
