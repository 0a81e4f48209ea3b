import { openRepo } from '@gstack/core';
import { type Command, Option } from 'commander';
import type { BuildProgram } from '../command-table.ts';
import { diagnosisLines, examine, isHealthy, PROOFS } from '../doctor/doctor.ts';
import { describe } from '../help.ts';
import { type InitOptions, init } from '../init/init.ts';
import { PROFILES } from '../init/profile/choices.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION } from '../project.ts';
import { changedNothing, commitLine, outcomeLines } from '../setup/apply.ts';

export function define(command: Command, buildProgram: BuildProgram): void {
  describe(
    command,
    'Set gstack up in this repository: the pin, the policy, the hooks and the skills.',
    'gstack init',
    'gstack init --yes --profile strict --host claude',
  )
    .option('-y, --yes', 'ask nothing, and take the defaults')
    .addOption(
      new Option('--profile <name>', 'what the policy starts as (default: guided)').choices(
        Object.keys(PROFILES),
      ),
    )
    .option(
      '--host <names>',
      'coding agents to wire, with commas between, or none (default: those found, else claude)',
    )
    .addOption(
      new Option('--team <mode>', 'whether teammates must have gstack (default: required)').choices([
        'required',
        'optional',
      ]),
    )
    .option('--no-install', "do not run the project's package manager")
    .option(...JSON_OPTION)
    .action(async (options: InitOptions) => {
      const { setup, outcome } = await init(openRepo(), buildProgram, options);
      const checks = await examine(setup, PROOFS);
      const same = changedNothing(outcome);
      report(options, { ...outcome, pin: setup.pin, checks }, () =>
        [
          same ? 'gstack is set up already. Nothing was changed.' : 'Set gstack up:',
          ...outcomeLines(outcome),
          'Tried each hook:',
          ...diagnosisLines(checks),
          ...(same ? [] : [commitLine(setup, outcome, 'Adopt gstack')]),
        ].join('\n'),
      );
      process.exitCode = isHealthy(checks) ? 0 : 1;
    });
}
