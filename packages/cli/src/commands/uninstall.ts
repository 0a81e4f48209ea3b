import { homedir } from 'node:os';
import { join } from 'node:path';
import { openRepo, plural } from '@gstack/core';
import { HOSTS } from '@gstack/hooks';
import { removeSkills } from '@gstack/sprint';
import type { Command } from 'commander';
import type { BuildProgram } from '../command-table.ts';
import { describe } from '../help.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION } from '../project.ts';
import { apply, changedNothing, commitLine, outcomeLines } from '../setup/apply.ts';
import { openSetup } from '../setup/setup.ts';
import { skillFolders } from '../setup/steps/skills.ts';
import { takeDown } from '../setup/steps.ts';

interface Options {
  global?: boolean;
  install: boolean;
  json?: boolean;
}

export function define(command: Command, buildProgram: BuildProgram): void {
  describe(command, 'Remove what gstack wrote in this repository, and nothing else.', 'gstack uninstall')
    .option('--global', 'only remove the skills in your home folder')
    .option('--no-install', "do not run the project's package manager")
    .option(...JSON_OPTION)
    .action((options: Options) => (options.global ? fromHome(options) : fromProject(options, buildProgram)));
}

async function fromProject(options: Options, buildProgram: BuildProgram): Promise<void> {
  const setup = openSetup(openRepo(), buildProgram, { installsPackages: options.install, hosts: [] });
  const outcome = await apply(setup, () => takeDown(setup));
  report(options, outcome, () => {
    if (changedNothing(outcome)) return 'There is nothing of gstack here.';
    const staged = setup.repo.git.attempt(['diff', '--cached', '--quiet']).status === 1;
    const next = staged ? [commitLine(setup, outcome, 'Remove gstack')] : [];
    return ['Removed gstack:', ...outcomeLines(outcome), ...next].join('\n');
  });
}

function fromHome(options: Options): void {
  const removed = skillFolders(HOSTS).flatMap((folder) => removeSkills(join(homedir(), folder)));
  report(options, { removed }, () => `Removed ${plural(removed.length, 'skill')}.`);
}
