import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/**
 * A scripted model on a Unix socket. `script` is a list of steps, or a generator function that is sent what
 * each of its tool calls returned. When the script ends, the model says "done".
 */
export async function startModel(client, script, socket) {
  const steps = typeof script === 'function' ? script() : script.values();
  const model = { requests: [], told: [], failure: undefined, close };
  let awaitsResult = false;

  async function nextStep(body) {
    model.requests.push(body);
    const result = awaitsResult ? client.lastResult(body) : undefined;
    if (awaitsResult) model.told.push(result);
    const step = (await steps.next(result)).value ?? { text: 'done' };
    awaitsResult = step.text === undefined && step.status === undefined;
    return step;
  }

  async function answer(request, response) {
    const body = JSON.parse((await text(request)) || '{}');
    const path = request.url.split('?')[0];
    const json = (status, data) => response.writeHead(status, JSON_TYPE).end(JSON.stringify(data));
    if (/count_?tokens/i.test(path)) return json(200, { input_tokens: 100, totalTokens: 100 });
    if (!path.endsWith(client.endpoint)) return json(404, {});

    // A failed expectation in the script ends the conversation, and is thrown once the client has gone.
    const step = await nextStep(body).catch((error) => {
      model.failure ??= error;
      return { text: 'done' };
    });
    if (step.status) return json(step.status, step.body ?? {});
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const reply = { tokens: 1000, ...step, ...client.toolCall(step), id: model.requests.length };
    for (const event of client.events(reply, body)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }

  function close() {
    server.closeAllConnections();
    server.close();
  }

  const server = createServer(answer);
  await new Promise((resolve) => server.listen(socket, resolve));
  return model;
}

const JSON_TYPE = { 'content-type': 'application/json' };
