// Gemini CLI, and the streaming form of the Gemini API.
import { Folder } from '../../support/sandbox.js';

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  model: { name: 'gemini-2.5-pro' },
  tools: { useRipgrep: false },
};

export const gemini = {
  endpoint: ':streamGenerateContent',
  args: ['--output-format', 'json', '--approval-mode', 'yolo'],

  configure(folder, url) {
    new Folder(folder.env.HOME, folder.env).write({ '.gemini/settings.json': SETTINGS });
    return { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'made-up-key', GEMINI_CLI_TRUST_WORKSPACE: 'true' };
  },

  toolCall({ shell, write, content }) {
    if (shell) return { tool: 'run_shell_command', input: { command: shell } };
    return write ? { tool: 'write_file', input: { file_path: write, content } } : {};
  },

  events({ tool, input, text, tokens }) {
    const part = tool ? { functionCall: { name: tool, args: input } } : { text };
    const usageMetadata = { promptTokenCount: tokens, candidatesTokenCount: 1, totalTokenCount: tokens + 1 };
    return [
      { candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }], usageMetadata },
    ];
  },

  lastResult({ contents }) {
    const part = contents.flatMap(({ parts }) => parts).findLast((each) => each.functionResponse);
    const { output, error } = part?.functionResponse.response ?? {};
    return output ?? error ?? '';
  },
};
