import { rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { listFolder, plural, teamRoles } from '@gstack/core';
import { HOSTS } from '@gstack/hooks';
import { generatedSkills, installSkills, removeSkills, type SkillOptions } from '@gstack/sprint';
import { commandTable } from '../../command-table.ts';
import { type Reader, readersOf } from '../hosts.ts';
import { policyIfValid, type Setup, type Step } from '../setup.ts';

export function skillFolders(hosts: readonly Reader[]): string[] {
  return [...new Set(hosts.map((host) => host.skills))];
}

/** Writes the skills into one folder, which is called `label` in what is reported. */
export async function writeSkills(
  folder: string,
  label: string,
  report: Pick<Setup, 'buildProgram' | 'done' | 'notes'>,
  options: Omit<SkillOptions, 'commands'> = {},
): Promise<void> {
  const commands = (path: string) => commandTable(report.buildProgram, path);
  const { names, changed, taken } = await installSkills(folder, { ...options, commands });
  if (changed === 0) return;
  report.done.push(`wrote ${plural(names.length, 'skill')} in ${label}`);
  for (const { role, name } of taken) {
    report.notes.push(`Your own /${role} is kept; gstack's is ${name ? `/${name}` : 'left out'}.`);
  }
}

export const skills: Step = {
  async clone(setup) {
    const firstTime = skillFolders(readersOf(setup)).filter(
      (each) => generatedSkills(setup.repo.path(each)).length === 0,
    );
    setup.edits.whenUndone(() => removeFrom(setup, firstTime));
    const options = { team: teamRoles(setup.repo), prefix: (await policyIfValid(setup))?.skills?.prefix };
    for (const folder of skillFolders(readersOf(setup)))
      await writeSkills(setup.repo.path(folder), folder, setup, options);
  },

  remove: (setup) => removeFrom(setup, skillFolders(HOSTS)),
};

function removeFrom({ repo, done }: Setup, folders: string[]): void {
  for (const folder of folders) {
    const names = removeSkills(repo.path(folder));
    if (names.length === 0) continue;
    done.push(`removed ${plural(names.length, 'skill')} from ${folder}`);
    const above = dirname(repo.path(folder));
    if (listFolder(above).length === 0) rmdirSync(above);
  }
}
