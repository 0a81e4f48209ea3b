import { codexApproval } from './codex-approval.ts';
import { type Host, matcherGroups } from './host.ts';

export const codex: Host = {
  name: 'codex',
  title: 'Codex CLI',
  tried: true,
  signs: ['.codex'],
  skills: '.agents/skills',
  instructions: 'AGENTS.md',
  file: '.codex/hooks.json',
  settings: matcherGroups({ windowsKey: 'commandWindows' }),
  events: {
    'pre-tool': 'PreToolUse',
    'post-tool': 'PostToolUse',
    'session-start': 'SessionStart',
    stop: 'Stop',
  },
  tools: { shell: ['Bash'], edit: ['apply_patch', 'Edit', 'Write'] },
  powerShellOnWindows: true,
  whyInactive: codexApproval,
};
