import { isObject, scratchFile } from '@gstack/core';
import type { Ask } from '../reviewer.ts';
import { lastWords, objectIn, runClient } from './client.ts';

interface Event {
  type: string;
  item: { type: string; text?: string };
  error: { message?: string };
  usage: { input_tokens?: number; output_tokens?: number };
}

const HEADLESS = ['exec', '--json', '--ephemeral', '--skip-git-repo-check'];
const READ_ONLY = ['-s', 'read-only', '-c', 'approval_policy="never"'];
const ISOLATED = ['--disable', 'hooks', '-c', 'project_doc_max_bytes=0'];

export const ask: Ask = async ({ model }, question) => {
  const schema = scratchFile('schema', JSON.stringify(question.schema, strict));
  const argv = [
    'codex',
    ...HEADLESS,
    ...READ_ONLY,
    ...ISOLATED,
    '--output-schema',
    schema,
    ...(model ? ['-m', model] : []),
    '-',
  ];
  const printed = await runClient(argv, question, question.folder());
  const events = printed.stdout.split('\n').flatMap((line) => objectIn<Event>(line) ?? []);
  const end = events.findLast(({ type }) => type === 'turn.completed' || type === 'turn.failed');
  const usage = { inputTokens: end?.usage?.input_tokens, outputTokens: end?.usage?.output_tokens };
  if (end?.type !== 'turn.completed' || printed.exitCode !== 0)
    return { ...usage, failure: end?.error?.message ?? lastWords(printed) };
  const said = events.findLast(
    ({ type, item }) => type === 'item.completed' && item?.type === 'agent_message',
  );
  return { ...usage, text: said?.item?.text ?? '' };
};

/** OpenAI's strict mode wants every key required and no others allowed, so an optional one becomes nullable. */
function strict(_key: string, value: unknown): unknown {
  if (!isObject(value) || !isObject(value.properties)) return value;
  const required = Array.isArray(value.required) ? value.required : [];
  const properties = Object.entries(value.properties).map(([name, schema]) => [
    name,
    required.includes(name) ? schema : { anyOf: [schema, { type: 'null' }] },
  ]);
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    required: Object.keys(value.properties),
    additionalProperties: false,
  };
}
