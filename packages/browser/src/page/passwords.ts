import { findAll } from './dom.ts';

// "Show password" turns the field into a text field.
const known = new WeakSet<Element>();

export function isPassword(element: Element): boolean {
  if (element.localName !== 'input') return false;
  const { type, autocomplete } = element as HTMLInputElement;
  if (type === 'password' || autocomplete.endsWith('-password')) known.add(element);
  return known.has(element);
}

/** What the password fields hold, so that the daemon can keep it out of every answer. */
export function passwords(): string[] {
  const fields = findAll<HTMLInputElement>('input').filter(isPassword);
  return fields.flatMap((field) => [field.value, field.defaultValue]).filter(Boolean);
}
