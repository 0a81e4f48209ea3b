// Claude Code, and the streaming form of Anthropic's Messages API.
export const claude = {
  endpoint: '/v1/messages',
  args: [
    '-p',
    '--output-format',
    'json',
    '--permission-mode',
    'manual',
    '--allowedTools',
    'Bash,Edit,Write,Skill',
  ],

  configure: (_folder, url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'made-up-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_ERROR_REPORTING: '1',
    DISABLE_TELEMETRY: '1',
  }),

  toolCall({ shell, write, content }) {
    if (shell) return { tool: 'Bash', input: { command: shell, description: 'Run' } };
    return write ? { tool: 'Write', input: { file_path: write, content } } : {};
  },

  events({ id, tool, input, text, tokens }, { model }) {
    const usage = { input_tokens: tokens, output_tokens: 1 };
    const block = tool
      ? { type: 'tool_use', id: `toolu_${id}`, name: tool, input: {} }
      : { type: 'text', text: '' };
    const delta = tool
      ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
      : { type: 'text_delta', text };
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage };
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },

  lastResult({ messages }) {
    const { content = '' } = messages.flatMap((each) => each.content).findLast(isResult) ?? {};
    return typeof content === 'string' ? content : content.map((block) => block.text).join('\n');
  },
};

const isResult = (block) => block.type === 'tool_result';
