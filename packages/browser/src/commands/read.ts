import { plural } from '@gstack/core';
import { hasFailed, type Log } from '../chrome/logs.ts';
import { literal } from '../flow/recording.ts';
import type { states } from '../page/read.ts';
import type { Answer, Call } from '../session/call.ts';
import { findIfThere, findTarget } from '../session/target.ts';
import { usageError } from '../table/parse.ts';
import { recordOn } from './recorded.ts';

type State = keyof ReturnType<typeof states>;

export function listing(data: unknown, lines: string[], whenEmpty: string): Answer {
  return lines.length > 0 ? { content: lines.join('\n'), data } : { message: whenEmpty, data };
}

const pairs = (data: object) => Object.entries(data).map(([name, value]) => `${name}: ${value}`);

async function readPart(call: Call, part: 'text' | 'html'): Promise<Answer> {
  const target = call.args[0] === undefined ? undefined : await findTarget(call);
  const content = await (target?.document ?? (await call.document())).call(part, target?.id);
  return content ? { content } : { message: 'There is no text.', content };
}

export const text = (call: Call) => readPart(call, 'text');
export const html = (call: Call) => readPart(call, 'html');

export async function links(call: Call): Promise<Answer> {
  const data = await (await call.document()).call('links');
  return listing(
    data,
    data.map((link) => `${JSON.stringify(link.text)} ${link.url}`),
    'There are no links.',
  );
}

export async function forms(call: Call): Promise<Answer> {
  const data = await (await call.document()).call('forms');
  const lines = data.flatMap(({ action, method, fields }) => [
    method === null ? 'outside any form' : `form ${method.toUpperCase()} ${action}`.trim(),
    ...fields.map((field) => `  ${JSON.stringify(field)}`),
  ]);
  return listing(data, lines, 'There are no fields.');
}

export async function attrs(call: Call): Promise<Answer> {
  const { document, id } = await findTarget(call);
  const data = await document.call('attributes', id);
  return listing(data, pairs(data), 'It has no attributes.');
}

export async function css(call: Call): Promise<Answer> {
  const { document, id } = await findTarget(call);
  const data = await document.call('css', id, call.args.slice(1));
  const unknown = Object.keys(data).find((name) => data[name] === null);
  if (unknown) throw usageError(`"${unknown}" is not a CSS property.`, 'css');
  return { content: pairs(data).join('\n'), data };
}

export async function is(call: Call): Promise<Answer> {
  const [state, word] = call.args as [State, string];
  // What is not there is not visible; its other states are unknown.
  const target = /visible|hidden/.test(state) ? await findIfThere(call, word) : await findTarget(call, word);
  const holds = target ? (await target.document.call('states', target.id))[state] : state === 'hidden';
  const matcher =
    state === 'unchecked' ? 'not.toBeChecked' : `toBe${state[0]?.toUpperCase()}${state.slice(1)}`;
  if (target) await recordOn(call, target, (found) => `await expect(${found}).${matcher}();`);
  else if (!word.startsWith('@'))
    call.code.push(`await expect(page.locator(${literal(word)})).${matcher}();`);
  return { ok: holds, message: String(holds), data: holds };
}

function fromLog<Entry>(
  call: Call,
  log: Log<Entry>,
  wanted: (entry: Entry) => boolean,
  line: (entry: Entry) => string,
): Answer {
  const { entries, dropped } = log;
  if (call.flags.clear) {
    log.clear();
    return { message: 'Cleared.' };
  }
  const data = entries.filter(wanted);
  const cut = dropped > 0 ? `Cut: ${plural(dropped, 'older line')}, no longer kept.` : undefined;
  return { ...listing(data, data.map(line), 'None.'), cut };
}

export async function consoleLog(call: Call): Promise<Answer> {
  const { console: log } = call.tab.watch.activity;
  return fromLog(
    call,
    log,
    ({ level }) => !call.flags.errors || level === 'error',
    (entry) => `[${entry.level}] ${entry.text}`,
  );
}

export async function network(call: Call): Promise<Answer> {
  const { network: log } = call.tab.watch.activity;
  return fromLog(
    call,
    log,
    (entry) => !call.flags.failed || hasFailed(entry),
    ({ method, url, status, failure, ms, bytes }) => {
      const figures = ms === undefined ? '' : ` (${ms} ms${bytes ? `, ${bytes} B` : ''})`;
      return `${failure ?? status ?? 'pending'} ${method} ${url}${figures}`;
    },
  );
}

export async function storage(call: Call): Promise<Answer> {
  const [key, value] = call.args;
  const document = await call.document();
  if (key !== undefined && value !== undefined) {
    await document.call('writeStorage', 'localStorage', key, value);
    call.session.setup.recording?.omitted.add('storage');
    return { message: `Set ${key}.` };
  }
  const only = (area: Record<string, string>) =>
    Object.fromEntries(Object.entries(area).filter(([name]) => key === undefined || name === key));
  const data = {
    local: only(await document.call('readStorage', 'localStorage')),
    session: only(await document.call('readStorage', 'sessionStorage')),
  };
  const lines = Object.entries(data).flatMap(([area, items]) =>
    pairs(items).map((pair) => `${area} ${pair}`),
  );
  return listing(data, lines, 'Nothing is stored.');
}

export async function perf(call: Call): Promise<Answer> {
  const data = await (await call.mainDocument()).call('timing');
  return {
    message: Object.entries(data)
      .map(([name, value]) => `${name}: ${value ?? 'not yet'}`)
      .join('\n'),
    data,
  };
}
