import type { Hook, Host } from './host.ts';

// OpenCode has no command hooks, so a plugin makes the same call that the other hosts make.
const plugin = ({
  event,
  command,
  matcher,
}: Hook) => `// Written by gstack. It asks gstack's shim before each tool call.
import { spawnSync } from 'node:child_process';

// git runs an alias in its own sh, which on Windows is not on PATH.
const HOOK = ${JSON.stringify(['-c', `alias.gstack-hook=!${command}`, 'gstack-hook'])};

export const Gstack = async ({ directory }) => ({
  '${event}': async ({ tool, sessionID }, { args }) => {
    if (!/^(${matcher})$/.test(tool)) return;
    const input = JSON.stringify({ session_id: sessionID, cwd: directory, tool_name: tool, tool_input: args });
    const { status, stderr } = spawnSync('git', HOOK, { cwd: directory, input, encoding: 'utf8' });
    if (status === 2) throw new Error(stderr);
  },
});
`;

export const opencode: Host = {
  name: 'opencode',
  title: 'OpenCode',
  tried: false,
  signs: ['.opencode', 'opencode.json'],
  skills: '.agents/skills',
  instructions: 'AGENTS.md',
  file: '.opencode/plugins/gstack.js',
  settings: { source: plugin },
  events: { 'pre-tool': 'tool.execute.before' },
  tools: { shell: ['bash'], edit: ['edit', 'multiedit', 'write', 'patch', 'apply_patch'] },
};
