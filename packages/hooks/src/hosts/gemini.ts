import { type Host, matcherGroups } from './host.ts';

export const gemini: Host = {
  name: 'gemini',
  title: 'Gemini CLI',
  tried: true,
  signs: ['.gemini', 'GEMINI.md'],
  skills: '.agents/skills',
  instructions: 'GEMINI.md',
  file: '.gemini/settings.json',
  settings: matcherGroups({ timeoutUnitMs: 1 }),
  hookShell: 'any',
  events: {
    'pre-tool': 'BeforeTool',
    'session-start': 'SessionStart',
    stop: 'AfterAgent',
  },
  tools: { shell: ['run_shell_command'], edit: ['replace', 'write_file'] },
  powerShellOnWindows: true,
  disablesGitHooks: true,
  offSwitch: { path: ['hooksConfig', 'enabled'], value: false },
  caveat: "only when started at the repository's root, in a trusted folder",
};
