import { GstackError, openRepo, printable } from '@gstack/core';
import type { Command } from 'commander';
import type { BuildProgram } from '../command-table.ts';
import { describe } from '../help.ts';
import { report } from '../output/terminal.ts';
import { JSON_OPTION } from '../project.ts';
import { changedNothing, commitLine, outcomeLines } from '../setup/apply.ts';
import { openSetup, type Setup } from '../setup/setup.ts';
import { installedAs, isGitUrl } from '../setup/source.ts';
import { type Upgrade, upgradeFrom, upgradeToRunningCopy } from '../setup/upgrade.ts';

export function define(command: Command, buildProgram: BuildProgram): void {
  describe(
    command,
    'Move the pin to another gstack, write its files, and show what is new.',
    'gstack upgrade',
    'gstack upgrade ../gstack-0.2.0.tgz',
  )
    .argument('[source]', "a git URL or a tarball (default: the newest commit of the pin's repository)")
    .option(...JSON_OPTION)
    .action(async (source: string | undefined, options: { json?: boolean }) => {
      const setup = openSetup(openRepo(), buildProgram);
      const other = otherSource(setup, source);
      if (other) {
        process.exitCode = await upgradeFrom(other, options.json ? ['--json'] : []);
        return;
      }
      const upgrade = await upgradeToRunningCopy(setup);
      report(options, upgrade, () => upgradeText(setup, upgrade));
    });
}

/** Undefined when the gstack that is running is the one to pin. */
function otherSource({ repo, pin }: Setup, source: string | undefined): string | undefined {
  if (!pin.spec)
    throw new GstackError('state', 'This project does not pin gstack.', { fix: repo.command('init') });
  if (source || installedAs()?.spec !== pin.spec || !installedAs()?.isProject) return source;
  if (isGitUrl(pin.spec)) return pin.spec.replace(/#.*/, '');
  throw new GstackError('usage', 'The pin is a tarball, so gstack cannot tell where a newer one is.', {
    fix: `Name it: ${repo.command('upgrade <git URL or tarball>')}`,
  });
}

function upgradeText(setup: Setup, upgrade: Upgrade): string {
  const { from, to, changelog } = upgrade;
  if (changedNothing(upgrade)) return `gstack ${to.version} is pinned already. Nothing was changed.`;
  return [
    `Moved the pin from ${from.version ?? from.spec} to ${to.version}:`,
    ...outcomeLines(upgrade),
    ...(changelog ? ['', ...changelog.split(/\r?\n/).map(printable), ''] : []),
    commitLine(setup, upgrade, `Upgrade gstack to ${to.version}`),
  ].join('\n');
}
