import { type Host, matcherGroups } from './host.ts';

export const droid: Host = {
  name: 'droid',
  title: 'Factory Droid',
  tried: false,
  signs: ['.factory'],
  skills: '.agents/skills',
  instructions: 'AGENTS.md',
  file: '.factory/hooks.json',
  replaces: '.factory/settings.json',
  // The events go at the top level: a file that wraps them in "hooks" is ignored.
  settings: matcherGroups({ under: [] }),
  projectVariable: 'FACTORY_PROJECT_DIR',
  events: {
    'pre-tool': 'PreToolUse',
    'session-start': 'SessionStart',
    stop: 'Stop',
  },
  tools: { shell: ['Execute'], edit: ['Create', 'Edit', 'ApplyPatch'] },
};
