import type { Host } from './host.ts';

export const cursor: Host = {
  name: 'cursor',
  title: 'Cursor',
  tried: false,
  signs: ['.cursor', '.cursorrules'],
  skills: '.agents/skills',
  instructions: 'AGENTS.md',
  file: '.cursor/hooks.json',
  settings: {
    base: { version: 1 },
    list: (event) => ['hooks', event],
    entry: ({ command, matcher, timeoutSeconds }) => ({ command, matcher, timeout: timeoutSeconds }),
  },
  events: { 'pre-tool': 'preToolUse' },
  tools: { shell: ['Shell'], edit: ['Write', 'StrReplace', 'Delete'] },
};
