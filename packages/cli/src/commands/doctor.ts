import { openRepo } from '@gstack/core';
import type { Command } from 'commander';
import type { BuildProgram } from '../command-table.ts';
import { diagnosisLines, examine, isHealthy } from '../doctor/doctor.ts';
import { describe } from '../help.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION } from '../project.ts';
import { openSetup } from '../setup/setup.ts';

export function define(command: Command, buildProgram: BuildProgram): void {
  describe(command, 'Check the set-up, and prove that each hook really fires.', 'gstack doctor')
    .option(...JSON_OPTION)
    .action(async (options: { json?: boolean }) => {
      const checks = await examine(openSetup(openRepo(), buildProgram));
      const healthy = isHealthy(checks);
      const verdict = healthy ? 'The gates hold in this clone.' : 'The set-up needs mending.';
      report(options, { healthy, checks }, () => [...diagnosisLines(checks), verdict].join('\n'));
      process.exitCode = healthy ? 0 : 1;
    });
}
