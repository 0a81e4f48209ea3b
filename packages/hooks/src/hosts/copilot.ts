import type { Host } from './host.ts';

export const copilot: Host = {
  name: 'copilot',
  title: 'Copilot CLI',
  tried: false,
  signs: ['.github/copilot-instructions.md', '.github/hooks'],
  skills: '.agents/skills',
  instructions: 'AGENTS.md',
  file: '.github/hooks/gstack.json',
  settings: {
    base: { version: 1 },
    list: (event) => ['hooks', event],
    entry: ({ command, powershell, matcher, timeoutSeconds }) => ({
      type: 'command',
      bash: command,
      powershell,
      matcher,
      timeoutSec: timeoutSeconds,
    }),
  },
  events: { 'pre-tool': 'preToolUse' },
  tools: { shell: ['bash', 'powershell'], edit: ['edit', 'create', 'apply_patch', 'str_replace_editor'] },
  flatReason: true,
  caveat: 'with -p, only when GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS is set',
};
