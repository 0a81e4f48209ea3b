import { resolve } from 'node:path';
import type { Payload } from '../chrome/pipe.ts';
import { literal } from '../flow/recording.ts';
import type { Answer, Call } from '../session/call.ts';
import { readInputText } from '../session/files.ts';

const GROUP = 'gstack-js';

// Runs in the page, on the script's value. Plain JSON would show an element, a Map or an Error as {}.
const TO_JSON = `async function () {
  const plain = (_key, value) => {
    if (value instanceof Element) return value.cloneNode(false).outerHTML;
    if (value instanceof Map) return Object.fromEntries(value);
    if (value instanceof Set || value instanceof NodeList || value instanceof HTMLCollection) return [...value];
    return value instanceof Error || /^(bigint|function|symbol)$/.test(typeof value) ? String(value) : value;
  };
  return JSON.stringify(await this, plain);
}`;

async function run(call: Call, source: string): Promise<Answer> {
  const { send, frameId } = await call.document();
  const options = {
    uniqueContextId: call.tab.watch.mainWorlds.get(frameId),
    objectGroup: GROUP,
    userGesture: true,
  };
  // As in the console: `await` works at the top, and `let` can be said twice.
  const evaluate = (expression: string) =>
    send('Runtime.evaluate', { expression, replMode: true, ...options });
  const asFunction = `(async () => {${source}\n})()`;
  let reply = await evaluate(
    /^\s*\{.*\}\s*$/s.test(source) && !source.includes(';') ? `(${source})` : source,
  );
  const returns = /^SyntaxError: Illegal return/.test(thrownBy(reply) ?? '');
  if (returns) reply = await evaluate(asFunction);
  if (frameId === call.tab.watch.targetId)
    call.code.push(
      `await page.evaluate(${literal(returns || /\bawait\b/.test(source) ? asFunction : source)});`,
    );

  const { objectId } = reply.result;
  const isObject = objectId && !reply.exceptionDetails;
  if (isObject)
    reply = await send('Runtime.callFunctionOn', {
      objectId,
      functionDeclaration: TO_JSON,
      awaitPromise: true,
    });
  send('Runtime.releaseObjectGroup', { objectGroup: GROUP }).catch(() => {});
  const thrown = thrownBy(reply);
  if (thrown !== undefined) return { ok: false, message: 'The script threw an error.', content: thrown };

  const { value, unserializableValue } = reply.result;
  const data = isObject && value !== undefined ? JSON.parse(value) : (unserializableValue ?? value);
  return { content: typeof data === 'string' ? data : String(JSON.stringify(data)), data };
}

function thrownBy({ exceptionDetails: details }: Payload): string | undefined {
  return details && String(details.exception?.description ?? details.exception?.value ?? details.text);
}

export const js = (call: Call) => run(call, call.args[0] ?? '');
export const evalFile = async (call: Call) => run(call, readInputText(resolve(call.cwd, call.args[0] ?? '')));
