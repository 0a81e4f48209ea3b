import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { machine } from '../support/machine.js';
import { project } from '../support/project.js';

export const CLEAN = { summary: 'Read it.', findings: [] };
export const BUG = {
  rule: 'off-by-one',
  severity: 'high',
  message: 'Skips the first.',
  file: 'a.js',
  quote: 'at = 1',
};
export const CHANGE = { 'a.js': 'start();\nfor (let at = 1; at < n; at++) use(at);\n' };

/** A repository whose commit gate takes only an independent review. */
export function reviewed(check, reviewers, files = {}) {
  const review = { role: 'review', accept: ['independent'], ...check };
  return project(
    machine(),
    { reviewers, stages: { review: { review } }, gates: { commit: { require: ['review'] } } },
    files,
  );
}

/** Runs the review, and gives its line of the verdict with the exit code. */
export async function run(repo, ...args) {
  const result = await repo.gstackAsync('run', 'review', '--json', ...args);
  return { ...result, ...result.json().checks?.[0] };
}

export function recordsOf(repo) {
  const statementIn = (path) =>
    JSON.parse(Buffer.from(JSON.parse(readFileSync(repo.path(path))).payload, 'base64'));
  return repo.records().map((path) => statementIn(path).predicate);
}

const DIALECTS = {
  '/v1/messages': ({ text: said, tool, input, stop }) => ({
    type: 'message',
    id: 'm',
    model: 'scripted-1',
    content: [tool ? { type: 'tool_use', id: 't', name: tool, input } : { type: 'text', text: said }],
    stop_reason: { refusal: 'refusal', length: 'max_tokens' }[stop] ?? (tool ? 'tool_use' : 'end_turn'),
    usage: { input_tokens: 1000, output_tokens: 100 },
  }),
  '/v1/chat/completions': ({ text: said, tool, input, stop }) => ({
    id: 'm',
    model: 'scripted-1',
    choices: [
      {
        message: {
          role: 'assistant',
          content: said,
          tool_calls: tool && [
            { id: 't', type: 'function', function: { name: tool, arguments: JSON.stringify(input) } },
          ],
        },
        finish_reason:
          { refusal: 'content_filter', length: 'length' }[stop] ?? (tool ? 'tool_calls' : 'stop'),
      },
    ],
    usage: { prompt_tokens: 1000, completion_tokens: 100 },
  }),
};

/**
 * A scripted model on loopback that speaks both APIs. `script` is given the request's text and its number, and
 * gives `{ answer }`, `{ text, stop? }`, `{ tool, input }` or `{ status, headers? }`, or a promise of one.
 */
export async function scriptedModel(script = () => ({ answer: CLEAN })) {
  const model = { script, requests: [], headers: [] };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    model.headers.push(request.headers);
    const { answer, status = 200, headers, ...step } = await model.script(body, model.requests.push(body));
    const key = request.headers['x-api-key'] ?? request.headers.authorization;
    const reply =
      status === 200
        ? DIALECTS[request.url]({ ...step, text: answer ? JSON.stringify(answer) : step.text })
        : { type: 'error', error: { type: 'error', message: `Refused ${key}` } };
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(reply));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  return Object.assign(model, { as: (uses, more) => ({ uses, url, model: 'scripted', ...more }) });
}
