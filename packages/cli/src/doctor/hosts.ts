import { runProcess, shellLine } from '@gstack/core';
import { type Host, hasHooks, hookCommand, settingsFiles, whyInactive } from '@gstack/hooks';
import { generatedSkills } from '@gstack/sprint';
import { hostsInUse, readersOf } from '../setup/hosts.ts';
import type { Setup } from '../setup/setup.ts';
import { skillFolders } from '../setup/steps/skills.ts';
import { repairCommand } from './basics.ts';
import { type Diagnosis, type Examination, failed, passed, warning } from './diagnosis.ts';

export const hosts: Examination = (setup) => Promise.all(setup.hosts.map((host) => examineHost(setup, host)));

async function examineHost(setup: Setup, host: Host): Promise<Diagnosis> {
  const { repo, edits } = setup;
  const lacking = settingsFiles(host).find((file) => !hasHooks(host, edits.read(file), file));
  if (lacking === host.file)
    return failed(host.name, `${lacking} lacks gstack's hooks`, repo.command('init'));
  if (lacking) return warning(host.name, `started in a subfolder, it needs ${lacking}`, repairCommand(setup));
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
  if (output.includes('--no-verify')) return enforcement(host, repo.root);
  return failed(
    host.name,
    `its hook did not refuse --no-verify. ${output.split('\n')[0]}`.trim(),
    repairCommand(setup),
  );
}

async function enforcement(host: Host, root: string): Promise<Diagnosis> {
  const why = await whyInactive(host, root);
  if (why) return warning(host.name, `installed but not active: ${why}`);
  const notes = [host.caveat, !host.tried && "going by its vendor's documentation"].filter(Boolean);
  const limits = notes.length > 0 ? ` (${notes.join('; ')})` : '';
  return passed(host.name, `enforced: ${host.title}'s hook ran, and refused --no-verify${limits}`);
}

/** Hosts that the project shows signs of, and that have none of our hooks. */
export const unguardedHosts: Examination = ({ repo, hosts }) =>
  hostsInUse(repo)
    .filter((host) => !hosts.includes(host))
    .map((host) => {
      const behind = host.disablesGitHooks ? 'and it switches git hooks off' : 'so only the git hooks hold';
      const reason = `guidance only: ${host.file} lacks gstack's hooks, ${behind}`;
      const names = [...hosts, host].map(({ name }) => name);
      return warning(host.name, reason, repo.command(`init --host ${names.join(',')}`));
    });

export const skills: Examination = (setup) =>
  skillFolders(readersOf(setup)).map((folder) => {
    const count = generatedSkills(setup.repo.path(folder)).length;
    return count > 0
      ? passed('skills', `${count} in ${folder}`)
      : warning('skills', `none in ${folder}`, repairCommand(setup));
  });
