import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { findRepo, hasPolicy, POLICY_FILE } from '@gstack/core';
import type { Command } from 'commander';
import type { BuildProgram } from '../command-table.ts';
import { describe } from '../help.ts';
import { note, report } from '../output/terminal.ts';
import { JSON_OPTION } from '../project.ts';
import { apply, changedNothing, type Outcome, outcomeLines } from '../setup/apply.ts';
import { hostsNamed, namesHookless, readersOf } from '../setup/hosts.ts';
import { SETTING_UP } from '../setup/packages.ts';
import { openSetup } from '../setup/setup.ts';
import { skillFolders, writeSkills } from '../setup/steps/skills.ts';
import { setUpClone } from '../setup/steps.ts';

interface Options {
  global?: boolean;
  host: string;
  skills?: string;
  force?: boolean;
  json?: boolean;
}

export function define(command: Command, buildProgram: BuildProgram): void {
  describe(
    command,
    "Wire this clone: git hooks, agents' hooks and skills. A package's prepare script calls it.",
    'gstack install',
    'gstack install --global --host claude',
  )
    .option('--global', 'only write the skills, in your home folder')
    .option('--host <names>', 'with --global: for these coding agents', 'claude')
    .option('--skills <folder>', 'only write the skills, in this folder')
    .option('--force', 'wire the clone even in CI')
    .option(...JSON_OPTION)
    .action(async (options: Options) => {
      const outcome =
        options.global || options.skills
          ? await onlySkills(options, buildProgram)
          : await wireClone(options, buildProgram);
      if (typeof outcome === 'string') {
        // Exit 0: a package is also installed where there is nothing to wire.
        note(`gstack: ${outcome}, so nothing was installed.`);
        if (options.json) report(options, { ...nothing(), notes: [outcome] }, String);
        return;
      }
      const heading = changedNothing(outcome) ? 'gstack is installed already.' : 'Installed gstack:';
      const text = [heading, ...outcomeLines(outcome)].join('\n');
      if (options.json || !isLifecycleScript()) report(options, outcome, () => text);
      else if (!changedNothing(outcome)) note(text);
    });
}

/** `npm pack` runs these too, and programs read what it prints. */
function isLifecycleScript(): boolean {
  return ['prepare', 'postinstall'].includes(process.env.npm_lifecycle_event ?? '');
}

const nothing = (): Outcome => ({ changes: [], unstaged: [], done: [], notes: [] });

/** Text says why there is nothing to wire. */
async function wireClone({ force }: Options, buildProgram: BuildProgram): Promise<Outcome | string> {
  if (!force && !['', '0', 'false'].includes(process.env.CI ?? '')) return 'this is CI';
  if (process.env[SETTING_UP]) return 'another gstack is setting this clone up';
  const repo = findRepo();
  if (!repo) return 'this is not a git repository';
  if (!hasPolicy(repo)) return `this repository has no ${POLICY_FILE}`;
  const setup = openSetup(repo, buildProgram);
  return apply(setup, () => setUpClone(setup), { stage: false });
}

async function onlySkills(options: Options, buildProgram: BuildProgram): Promise<Outcome> {
  const readers = readersOf({ hosts: hostsNamed(options.host), hookless: namesHookless(options.host) });
  const inHome = options.global ? skillFolders(readers).map((each) => join(homedir(), each)) : [];
  const outcome = nothing();
  for (const folder of [...inHome, ...(options.skills ? [resolve(options.skills)] : [])]) {
    await writeSkills(folder, folder, { ...outcome, buildProgram });
  }
  return outcome;
}
