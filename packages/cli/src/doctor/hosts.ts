import { runProcess, shellLine } from '@gstack/core';
import { type Host, hasHooks, hookCommand, settingsFiles } from '@gstack/hooks';
import { generatedSkills } from '@gstack/sprint';
import type { Setup } from '../setup/setup.ts';
import { skillFolders } from '../setup/steps/skills.ts';
import { repairCommand } from './basics.ts';
import { type Diagnosis, type Examination, failed, passed, warning } from './diagnosis.ts';

export const hosts: Examination = (setup) => Promise.all(setup.hosts.map((host) => examineHost(setup, host)));

async function examineHost(setup: Setup, host: Host): Promise<Diagnosis> {
  const { repo, edits } = setup;
  const lacking = settingsFiles(host).find((file) => !hasHooks(host, edits.read(file), file));
  if (lacking) {
    const fix = lacking === host.file ? repo.command('init') : repairCommand(setup);
    return failed(host.name, `${lacking} lacks gstack's hooks`, fix);
  }
  // The shim only reads this line, and must refuse it.
  const call = {
    cwd: repo.root,
    tool_name: host.tools.shell[0],
    tool_input: { command: 'git commit --no-verify' },
  };
  const { output } = await runProcess(shellLine(hookCommand(host, 'pre-tool')), {
    cwd: repo.root,
    input: JSON.stringify(call),
    timeoutMs: 60_000,
  });
  if (output.includes('--no-verify'))
    return passed(host.name, `${host.title}'s hook ran, and refused --no-verify`);
  return failed(
    host.name,
    `its hook did not refuse --no-verify. ${output.split('\n')[0]}`.trim(),
    repairCommand(setup),
  );
}

export const skills: Examination = (setup) =>
  skillFolders(setup.hosts).map((folder) => {
    const count = generatedSkills(setup.repo.path(folder)).length;
    return count > 0
      ? passed('skills', `${count} in ${folder}`)
      : warning('skills', `none in ${folder}`, repairCommand(setup));
  });
