import { contains, focusedElement, isDisabled, isVisible } from './dom.ts';
import { type Identity, identityOf } from './identity.ts';
import { elementOf } from './ids.ts';
import { checkedState, currentValue, optionsOf } from './states.ts';
import { tick } from './turns.ts';

const TYPED = /^(text|email|number|password|search|tel|url)$/;

/** A label stands for its field. */
function fieldOf(id: number): HTMLInputElement {
  const element = elementOf(id);
  return ((element as HTMLLabelElement).control ?? element) as HTMLInputElement;
}

export function identifyField(id: number): Identity {
  return identityOf(fieldOf(id));
}

export type Readiness = { obstacle: string } | { kind: 'typed' | 'other'; before: string };

/** Focuses a field and selects what it holds, so that the next text replaces it. */
export function startFill(id: number, text: string): Readiness {
  const field = fieldOf(id);
  if (isDisabled(field)) return { obstacle: 'is disabled' };
  if (!isVisible(field)) return { obstacle: 'is not visible' };
  if (field.readOnly) return { obstacle: 'is read-only' };
  const before = currentValue(field);
  const isTyped = field.localName === 'textarea' || (field.localName === 'input' && TYPED.test(field.type));
  const isBadNumber = field.type === 'number' && Number.isNaN(Number(text));
  if (isBadNumber || !(isTyped || field.isContentEditable)) return { kind: 'other', before };

  field.focus();
  if (isTyped) field.select();
  else getSelection()?.selectAllChildren(field);
  // Text goes to whatever has the focus, which an open modal keeps for itself.
  const focused = focusedElement();
  const hasFocus = focused === field || (!isTyped && focused !== undefined && contains(focused, field));
  return hasFocus ? { kind: 'typed', before } : { obstacle: 'does not take the focus; a dialog may be open' };
}

/** The value once the page's own handlers have had their say. */
export async function settledValue(id: number): Promise<string> {
  const field = fieldOf(id);
  await tick();
  return currentValue(field);
}

/** Focuses an element; in a field that did not have the focus, typing then goes at the end. */
export function focus(id: number): boolean {
  const field = fieldOf(id);
  if (contains(field, focusedElement())) return true;
  field.focus();
  if (field.matches(':read-write')) getSelection()?.modify('move', 'forward', 'documentboundary');
  return contains(field, focusedElement());
}

export function identifyFocused(): Identity | null {
  const element = focusedElement();
  return element && element !== document.body ? identityOf(element) : null;
}

export function isChecked(id: number): boolean | null {
  const state = checkedState(fieldOf(id));
  return state === undefined ? null : state === true;
}

/** What a `<select>` will read once these choices are made. */
export function startSelect(id: number, choices: string[]): { obstacle: string } | { labels: string } {
  const select: Element = fieldOf(id);
  if (!(select instanceof HTMLSelectElement))
    return { obstacle: 'is not a <select>: click it, then click the option' };
  if (isDisabled(select)) return { obstacle: 'is disabled' };
  if (choices.length > 1 && !select.multiple) return { obstacle: 'takes one choice only' };
  const offered = [...select.options].filter((option) => !option.disabled);
  const chosen = choices.map((choice) =>
    offered.find(({ value, label }) => choice === value || choice === label),
  );
  const missing = choices[chosen.indexOf(undefined)];
  if (missing !== undefined)
    return { obstacle: `offers no ${JSON.stringify(missing)}. Its options are ${optionsOf(select)}` };
  return {
    labels: offered
      .filter((option) => chosen.includes(option))
      .map((option) => option.label)
      .join(', '),
  };
}

export function isFileInput(id: number): boolean {
  return fieldOf(id).type === 'file';
}
