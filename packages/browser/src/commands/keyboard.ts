import { messageOf } from '@gstack/core';
import { literal } from '../flow/recording.ts';
import { type Answer, type Call, failed } from '../session/call.ts';
import { askAhead, asTarget, findTarget, isRef, type Target, whenUsable } from '../session/target.ts';
import { usageError } from '../table/parse.ts';
import { recordOn, textCode } from './recorded.ts';

const KEY_NAMES: Record<string, string> = {
  ctrl: 'Control',
  cmd: 'Meta',
  esc: 'Escape',
  return: 'Enter',
  up: 'ArrowUp',
  down: 'ArrowDown',
  left: 'ArrowLeft',
  right: 'ArrowRight',
};

/** The target, or the field that it labels. */
export async function findField(call: Call): Promise<Target> {
  const target = await findTarget(call);
  return target.role
    ? target
    : asTarget(call, target.document, await target.document.call('identifyField', target.id));
}

export async function fill(call: Call): Promise<Answer> {
  const [, text = ''] = call.args;
  const finding = findField(call);
  const start = askAhead(call, (field) => field.document.call('startFill', field.id, text));
  const target = await finding;
  const { document, id } = target;
  const code = textCode(call, target, text);
  await recordOn(call, target, (found) => `await ${found}.fill(${code});`);
  const { kind, before } = await whenUsable(call, target, () => start(target));
  if (kind === 'other' || call.tab.ownerOf(document))
    await call.tab.locatorOf(target).fill(text, call.playwright);
  else if (text) await document.send('Input.insertText', { text });
  else await call.tab.page.keyboard.press('Delete');

  // Filling may submit the form or replace the field, as with the last digit of a code.
  const after = await document.call('settledValue', id).catch(() => undefined);
  call.hasDrained = after !== undefined;
  if (after === undefined) return { message: `Filled ${target.title}. It has since left the page.` };
  if (isSame(after, text)) return { message: `Filled ${target.title}.` };
  const reads = target.isPassword ? 'something else' : JSON.stringify(after.slice(0, 200));
  if (after === before)
    throw failed(
      `The page did not keep the text: ${target.title} reads ${reads}.`,
      'Try "type", which sends each key.',
    );
  if (target.isPassword) call.session.setup.secrets.add(after);
  return { message: `Filled ${target.title}. The page changed the text: it reads ${reads}.` };
}

// Editors turn line ends and runs of spaces into markup.
function isSame(one: string, other: string): boolean {
  return one.replace(/\s+/g, ' ').trim() === other.replace(/\s+/g, ' ').trim();
}

/** Focuses the element that was named; with none named, finds the one that has the focus. */
async function focusFor(call: Call): Promise<Target | undefined> {
  if (call.args.length === 2) {
    const target = await findField(call);
    const takesFocus = async () =>
      (await target.document.call('focus', target.id)) ? {} : { obstacle: 'does not take the focus' };
    await whenUsable(call, target, takesFocus);
    return target;
  }
  if (isRef(call.args[0] ?? '')) throw usageError(`Say what to send to ${call.args[0]}.`);
  for (let document = await call.mainDocument(); ; ) {
    const identity = await document.call('identifyFocused');
    const frameId = identity?.role === 'iframe' && (await call.tab.enter({ document, id: identity.id }));
    if (!frameId) return identity ? asTarget(call, document, identity) : undefined;
    document = await call.document(frameId);
  }
}

export async function type(call: Call): Promise<Answer> {
  const text = call.args.at(-1) ?? '';
  const target = await focusFor(call);
  const code = textCode(call, target, text);
  if (target && call.args.length === 2)
    await recordOn(call, target, (found) => `await ${found}.press('ControlOrMeta+End');`);
  call.code.push(`await page.keyboard.type(${code});`);
  for (const character of text) {
    call.signal.throwIfAborted();
    await call.tab.page.keyboard.type(character);
  }
  return { message: target ? `Typed into ${target.title}.` : 'Typed, though no element has the focus.' };
}

export async function press(call: Call): Promise<Answer> {
  const key = (call.args.at(-1) ?? '').replace(
    /[a-z]{2,}\w*/gi,
    (name) => KEY_NAMES[name.toLowerCase()] ?? name[0]?.toUpperCase() + name.slice(1),
  );
  const target = await focusFor(call);
  if (target && call.args.length === 2)
    await recordOn(call, target, (found) => `await ${found}.press(${literal(key)});`);
  else call.code.push(`await page.keyboard.press(${literal(key)});`);
  call.signal.throwIfAborted();
  const { keyboard } = call.tab.page;
  try {
    await keyboard.press(key);
  } catch (error) {
    if (!/Unknown key/.test(messageOf(error))) throw error;
    // Playwright has pressed the modifiers by then.
    for (const modifier of key.split('+').slice(0, -1)) await keyboard.up(modifier).catch(() => {});
    throw usageError(
      `There is no key "${key}". Keys are named as in Enter, ArrowDown and Control+A.`,
      'press',
    );
  }
  const shown = target?.isPassword && key.length === 1 ? 'a key' : key;
  return { message: `Pressed ${shown}${target ? ` on ${target.title}` : ''}.` };
}
