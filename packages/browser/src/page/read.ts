import { childrenOf, findAll, focusedElement, isDisabled, isVisible, shownText, squash } from './dom.ts';
import { elementOf } from './ids.ts';
import { Namer } from './names.ts';
import { isPassword } from './passwords.ts';
import { roleOf } from './roles.ts';
import { checkedState, currentValue } from './states.ts';

const HIDDEN = '[hidden]';

const rootOf = (id?: number) => (id ? elementOf(id) : document.documentElement);

export function text(id?: number): string {
  const root = rootOf(id);
  if (isPassword(root)) return HIDDEN;
  if (root.matches('input, textarea, select')) return currentValue(root);
  // `innerText` leaves shadow trees out, so their ancestors are taken apart.
  const aboveShadow = new Set<Node>();
  for (const host of [root, ...findAll('*', root)].filter(
    (each) => each.shadowRoot || each.localName === 'slot',
  )) {
    for (let node: Node | null = host; node; node = node.parentNode) aboveShadow.add(node);
  }
  return textOf(root, aboveShadow)
    .replace(/[ \t]*\n\s*/g, '\n')
    .trim();
}

function textOf(node: Node, aboveShadow: Set<Node>): string {
  if (node instanceof Text) return node.data.replace(/\s+/g, ' ');
  if (!(node instanceof Element)) return '';
  const { display } = getComputedStyle(node);
  if (display === 'none' || node.localName === 'noscript') return '';
  const inside = aboveShadow.has(node)
    ? childrenOf(node)
        .map((child) => textOf(child, aboveShadow))
        .join('')
    : shownText(node);
  return /^(inline|contents)/.test(display) ? inside : `\n${inside}\n`;
}

export function html(id?: number): string {
  // A copy in a document with no window loads nothing and runs no custom element.
  const copy = document.implementation.createHTMLDocument().importNode(rootOf(id), true);
  for (const field of [copy, ...copy.querySelectorAll('input')].filter(isPassword)) {
    if (field.hasAttribute('value')) field.setAttribute('value', HIDDEN);
  }
  return copy.outerHTML;
}

export function links(): { text: string; url: string }[] {
  const namer = new Namer();
  const shown = findAll<HTMLAnchorElement>('a[href]').filter((link) => link.checkVisibility());
  return shown.map((link) => ({
    text: namer.nameOf(link, 'link'),
    url: typeof link.href === 'string' ? link.href : (link.getAttribute('href') ?? ''),
  }));
}

export function forms() {
  const namer = new Namer();
  const fields = findAll<HTMLInputElement>('input, select, textarea');
  return [...new Set(fields.map((field) => field.form))].map((form) => ({
    // A field named "action" or "method" hides the form's own property.
    action: form ? (form.getAttribute('action') ?? '') : null,
    method: form ? (form.getAttribute('method') ?? 'get') : null,
    fields: fields
      .filter((field) => field.form === form)
      .map((field) => ({
        name: field.name,
        type: field.type,
        label: namer.nameOf(field, roleOf(field)),
        value: isPassword(field) && field.value ? HIDDEN : currentValue(field),
        checked: checkedState(field),
        required: field.required || undefined,
        problem: field.validationMessage || undefined,
      })),
  }));
}

export function attributes(id: number): Record<string, string> {
  const element = elementOf(id);
  const shown = ({ name, value }: Attr) => [name, name === 'value' && isPassword(element) ? HIDDEN : value];
  return Object.fromEntries([...element.attributes].map(shown));
}

export function css(id: number, properties: string[]): Record<string, string | null> {
  const style = getComputedStyle(elementOf(id));
  const isKnown = (name: string) => CSS.supports(name, 'inherit');
  return Object.fromEntries(
    properties.map((name) => [name, isKnown(name) ? squash(style.getPropertyValue(name)) : null]),
  );
}

export function states(id: number) {
  const element = elementOf(id);
  return {
    visible: isVisible(element),
    hidden: !isVisible(element),
    enabled: !isDisabled(element),
    disabled: isDisabled(element),
    checked: checkedState(element) === true,
    unchecked: checkedState(element) === false,
    editable: element.matches(':read-write, select:enabled'),
    focused: focusedElement() === element,
  };
}

export function readStorage(area: 'localStorage' | 'sessionStorage'): Record<string, string> {
  return Object.fromEntries(Object.entries(window[area]));
}

export function writeStorage(area: 'localStorage' | 'sessionStorage', key: string, value: string): void {
  window[area].setItem(key, value);
}

export function title(): string {
  return document.title;
}
