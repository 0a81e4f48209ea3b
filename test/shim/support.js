// A gated repository with the launcher and the hosts' settings, and the hook calls that a host would make there.
import { chmodSync, readFileSync } from 'node:fs';
import { addHooks, HOSTS, hookCommand, hostNamed, launcherText, settingsFiles } from '@gstack/hooks';
import { project } from '../support/project.js';
import { CLI } from '../support/sandbox.js';

const LAUNCHER = launcherText({ folder: '.', install: 'npm install' });

export function guarded(sandbox, policy, files = {}, options = {}) {
  const settings = HOSTS.flatMap((host) =>
    settingsFiles(host).map((file) => [file, addHooks(host, undefined)]),
  );
  const home = sandbox.at(options.name ?? 'repo');
  home.write({ '.gstack/bin/gstack': LAUNCHER, ...Object.fromEntries(settings) });
  chmodSync(home.path('.gstack/bin/gstack'), 0o755);
  // Where the launcher looks when the project has no node_modules.
  return project(sandbox, policy, files, options).write({
    '.git/gstack/paths': `${process.execPath}\n${CLI}\n`,
  });
}

export function payload(folder, tool_name, tool_input, more = {}) {
  return JSON.stringify({ session_id: 's1', cwd: folder.dir, tool_name, tool_input, ...more });
}

/** Runs the command that the host's settings hold, as the host would. */
export function callHook(folder, input, { host = 'claude', event = 'pre-tool', env } = {}) {
  return folder.sh(hookCommand(hostNamed(host), event), { input, env });
}

export function shell(folder, command, more) {
  return callHook(folder, payload(folder, 'Bash', { command }, more));
}

export function edit(folder, path, more) {
  return callHook(folder, payload(folder, 'Write', { file_path: folder.path(path), content: 'x' }, more));
}

/** A pass says nothing at all. */
export const PASS = { code: 0, output: '' };
export const ATTENDED = { permission_mode: 'default' };

/** Model-written and model-labelled shell lines. They are data, and are never executed. */
export function corpus(name = 'commands') {
  const text = readFileSync(`${import.meta.dirname}/fixtures/${name}.jsonl`, 'utf8');
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}
