import { type Host, matcherGroups } from './host.ts';

export const claude: Host = {
  name: 'claude',
  title: 'Claude Code',
  tried: true,
  signs: ['.claude', 'CLAUDE.md'],
  skills: '.claude/skills',
  instructions: 'CLAUDE.md',
  file: '.claude/settings.json',
  // Started in a subfolder, it loads only this one of the root's settings. It runs an identical hook once.
  localFile: '.claude/settings.local.json',
  // A plain command line, because Cursor and Copilot CLI read this file too and may not know `args` or `if`.
  settings: matcherGroups(),
  projectVariable: 'CLAUDE_PROJECT_DIR',
  hookShell: 'sh',
  events: {
    'pre-tool': 'PreToolUse',
    'post-tool': 'PostToolUse',
    'session-start': 'SessionStart',
    stop: 'Stop',
  },
  tools: { shell: ['Bash', 'PowerShell', 'Monitor'], edit: ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'] },
  asksIn: ['default', 'manual', 'acceptEdits', 'plan'],
  offSwitch: { path: ['disableAllHooks'], value: true },
  jsonReasonUnder: 'CLAUDE_CODE_CHILD_SESSION',
};
