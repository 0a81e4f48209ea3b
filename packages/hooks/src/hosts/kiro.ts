import type { Host } from './host.ts';

export const kiro: Host = {
  name: 'kiro',
  title: 'Kiro',
  tried: false,
  signs: ['.kiro'],
  skills: '.kiro/skills',
  instructions: '.kiro/steering/gstack.md',
  file: '.kiro/hooks/gstack.json',
  settings: {
    base: { version: 'v1' },
    list: () => ['hooks'],
    entry: ({ event, command, matcher, timeoutSeconds }) => ({
      name: `gstack-${event}`,
      trigger: event,
      matcher,
      action: { type: 'command', command },
      timeout: timeoutSeconds,
    }),
  },
  events: { 'pre-tool': 'PreToolUse' },
  tools: {
    shell: ['execute_bash', 'execute_pwsh', 'shell'],
    edit: ['fs_write', 'fs_append', 'write', 'str_replace', 'delete_file'],
  },
  caveat: 'in Kiro CLI 3 or later',
};
