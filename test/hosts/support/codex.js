// Codex CLI, and the streaming form of OpenAI's Responses API.
import { join } from 'node:path';
import { Folder } from '../../support/sandbox.js';

const config = (project, url) => `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics = { enabled = false }
feedback = { enabled = false }
features = { plugins = false, apps = false }

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[projects."${project}"]
trust_level = "trusted"
`;

export const codex = {
  endpoint: '/responses',
  args: ['exec', '--json', '-s', 'danger-full-access', '--dangerously-bypass-hook-trust', '-'],

  configure(folder, url) {
    const home = new Folder(join(folder.env.HOME, '.codex'), folder.env);
    const project = folder.git('rev-parse', '--show-toplevel');
    if (!home.has('config.toml')) home.write({ 'config.toml': config(project, url) });
    return { CODEX_HOME: home.dir, SCRIPTED_KEY: 'made-up-key' };
  },

  toolCall({ shell, write, content, patch }) {
    if (shell) return { tool: 'exec_command', input: { cmd: shell, login: false, yield_time_ms: 30_000 } };
    const body = write ? `*** Add File: ${write}\n${content.trimEnd().replace(/^/gm, '+')}` : patch;
    return body ? { tool: 'apply_patch', input: `*** Begin Patch\n${body}\n*** End Patch\n` } : {};
  },

  events({ id, tool, input, text, tokens }) {
    const call = { call_id: `call_${id}`, name: tool };
    let item = {
      type: 'message',
      role: 'assistant',
      id: `msg_${id}`,
      content: [{ type: 'output_text', text }],
    };
    if (typeof input === 'string') item = { type: 'custom_tool_call', ...call, input };
    else if (tool) item = { type: 'function_call', ...call, arguments: JSON.stringify(input) };
    const usage = { input_tokens: tokens, output_tokens: 1, total_tokens: tokens + 1 };
    return [
      { type: 'response.created', response: { id: `resp_${id}` } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: `resp_${id}`, usage } },
    ];
  },

  lastResult({ input }) {
    const { output = '' } = input.findLast((item) => item.type?.endsWith('_output')) ?? {};
    return typeof output === 'string' ? output : output.map((part) => part.text).join('\n');
  },
};
