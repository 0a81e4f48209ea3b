import { isDisabled, shorten, shownText, squash } from './dom.ts';
import { isPassword } from './passwords.ts';
import { INTERACTIVE } from './roles.ts';

const MOST_OPTIONS = 12;
const HOLDS_VALUE = /^(textbox|searchbox|combobox|listbox|spinbutton|slider|progressbar|meter)$/;
const ARIA_STATES = ['expanded', 'pressed', 'selected', 'invalid'];

export function checkedState(element: Element): boolean | 'mixed' | undefined {
  const input = element as HTMLInputElement;
  if (element.localName === 'input' && (input.type === 'checkbox' || input.type === 'radio')) {
    return input.indeterminate ? 'mixed' : input.checked;
  }
  const stated = element.getAttribute('aria-checked');
  return stated === 'mixed' ? stated : stated === null ? undefined : stated === 'true';
}

export function currentValue(element: Element): string {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((o) => o.label).join(', ');
  if (/^(input|textarea|progress|meter)$/.test(element.localName))
    return String((element as HTMLInputElement).value);
  if ((element as HTMLElement).isContentEditable) return shownText(element);
  return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? '';
}

/** What follows an element's name on its line: ` = "value" [checked]`. */
export function statesOf(element: Element, role: string): string {
  if (role === 'heading') return ` [level=${element.ariaLevel ?? (Number(element.localName[1]) || 2)}]`;
  let text = '';
  const value = HOLDS_VALUE.test(role) ? currentValue(element) : '';
  if (isPassword(element)) text += value ? ' [password, filled]' : ' [password]';
  else if (value.trim()) text += ` = ${JSON.stringify(shorten(value, 200))}`;
  if (!INTERACTIVE.has(role)) return text;

  const checked = checkedState(element);
  if (checked) text += checked === 'mixed' ? ' [mixed]' : ' [checked]';
  for (const state of ARIA_STATES) {
    if (element.getAttribute(`aria-${state}`) === 'true') text += ` [${state}]`;
  }
  if (element.localName === 'summary' && element.matches('[open] > :not([aria-expanded])'))
    text += ' [expanded]';
  if (isDisabled(element)) text += ' [disabled]';
  return element instanceof HTMLSelectElement ? `${text} [options: ${optionsOf(element)}]` : text;
}

export function optionsOf(select: HTMLSelectElement): string {
  const labels = [...select.options].map((option) => JSON.stringify(shorten(squash(option.label), 60)));
  const rest = labels.length - MOST_OPTIONS;
  return labels.slice(0, MOST_OPTIONS).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
