import { inTime, type Tab } from '../app/tab.ts';
import { type Control, type Field, pointOf, prepareField } from './probes/controls.ts';
import { plausibleValue } from './values.ts';

/** `follow` clicks a link, so that what earlier actions left in memory goes along. */
export interface Action {
  kind: 'click' | 'follow' | 'send-empty' | 'send-filled';
  control: Control;
}

export function labelOf({ name, selector, fields }: Control): string {
  return name ? `"${name}"` : (selector ?? fields?.[0]?.selector ?? '');
}

/** Does it with a real mouse and keyboard, and adds what it did to `steps`. False when it is out of reach. */
export async function perform(tab: Tab, { kind, control }: Action, steps: string[]): Promise<boolean> {
  const { selector, name, fields = [] } = control;
  for (const field of fields) {
    const value = kind === 'send-filled' ? plausibleValue(field) : '';
    // A field may give way to another as the form is filled in.
    if (await fill(tab, field, value)) steps.push(...describeFill(field, value));
    else if (field === fields[0]) return false;
  }
  if (!selector) {
    await inTime(tab.page.keyboard.press('Enter'));
    steps.push(`Press Enter in "${fields.at(-1)?.name}"`);
    return true;
  }
  if (fields.length > 0) {
    // Many forms check a field when it loses the focus, and only then enable their button.
    await tab.ask(() => (document.activeElement as HTMLElement | null)?.blur());
    await tab.settle(0);
  }
  const point = await tab.ask(pointOf, { selector, name });
  if (!point) return false;
  steps.push(`Click ${labelOf(control)}${kind === 'send-empty' ? ' with the form empty' : ''}`);
  await inTime(tab.page.mouse.click(point.x, point.y));
  return true;
}

async function fill(tab: Tab, { selector, value: present }: Field, value: string): Promise<boolean> {
  const { keyboard } = tab.page;
  const next = await tab.ask(prepareField, { selector, value });
  if (next === 'type' && value) {
    await inTime(keyboard.insertText(value));
    // For pages that listen to keys and not to input.
    await inTime(keyboard.press('End'));
  } else if (next === 'type' && present) await inTime(keyboard.press('Delete'));
  return next !== 'gone';
}

function describeFill({ name, type, value: present }: Field, value: string): string[] {
  if (/checkbox|radio/.test(type)) return value ? [`Tick "${name}"`] : [];
  if (type === 'select') return value ? [`Choose the first other option in "${name}"`] : [];
  if (!value) return present ? [`Clear "${name}"`] : [];
  return [`Fill "${name}" with ${type === 'password' ? 'a made-up password' : `"${value}"`}`];
}
