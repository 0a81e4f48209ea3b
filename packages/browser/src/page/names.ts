// Accessible names, after https://www.w3.org/TR/accname-1.2/. Playwright's own take twenty times as long.
import { childrenOf, squash } from './dom.ts';
import { isPassword } from './passwords.ts';
import { NAMED_BY_CONTENT } from './roles.ts';

const CAPTIONS: Record<string, string> = {
  fieldset: 'legend',
  figure: 'figcaption',
  svg: 'title',
  table: 'caption',
};
const LABELABLE = /^(button|input|meter|output|progress|select|textarea)$/;
const BUTTON_DEFAULTS: Record<string, string> = { submit: 'Submit', reset: 'Reset', button: '' };

/** Names elements at one moment: it remembers the page's labels. */
export class Namer {
  // `element.labels` walks the whole document each time.
  private readonly labelsByRoot = new Map<Node, Map<Element | null, Element[]>>();
  private readonly visited = new Set<Element>();

  nameOf(element: Element, role: string): string {
    this.visited.clear();
    this.visited.add(element);
    const name = squash(this.fromReferences(element) || this.stated(element));
    const content = name || (NAMED_BY_CONTENT.has(role) ? squash(this.content(element, false)) : '');
    return content || squash(element.getAttribute('title') || element.getAttribute('placeholder') || '');
  }

  private fromReferences(element: Element): string {
    const ids = element.getAttribute('aria-labelledby');
    if (!ids) return '';
    const root = element.getRootNode() as Document;
    const sources = ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
    // A hidden element still names what points at it.
    const texts = sources.map((each) => this.stated(each) || this.content(each, !each.checkVisibility()));
    return texts.join(' ').trim();
  }

  private stated(element: Element): string {
    const label = element.getAttribute('aria-label')?.trim();
    if (label) return label;
    const tag = element.localName;
    if (tag === 'img' || tag === 'area') return element.getAttribute('alt') ?? '';
    if (LABELABLE.test(tag)) return this.ofControl(element as HTMLInputElement);
    if (!Object.hasOwn(CAPTIONS, tag)) return '';
    const caption = element.querySelector(`:scope > ${CAPTIONS[tag]}`);
    return caption ? this.content(caption, tag === 'svg') : '';
  }

  private ofControl(control: HTMLInputElement): string {
    const type = control.localName === 'input' ? control.type : '';
    if (type in BUTTON_DEFAULTS) return control.value.trim() || (BUTTON_DEFAULTS[type] ?? '');
    const labels = this.labelsOf(control).filter((label) => !this.visited.has(label));
    const text = labels.map((label) => this.content(label, !label.checkVisibility())).join(' ');
    if (type === 'image') return text || control.alt || control.title || 'Submit';
    return type === 'file' ? text || 'Choose File' : text;
  }

  private labelsOf(control: Element): Element[] {
    const root = control.getRootNode();
    let labels = this.labelsByRoot.get(root);
    if (!labels) {
      labels = new Map();
      for (const label of (root as Document).querySelectorAll('label')) {
        labels.set(label.control, [...(labels.get(label.control) ?? []), label]);
      }
      this.labelsByRoot.set(root, labels);
    }
    return labels.get(control) ?? [];
  }

  private content(element: Element, withHidden: boolean): string {
    this.visited.add(element);
    let text = generated(element, '::before');
    for (const node of childrenOf(element)) {
      if (node instanceof Text) text += node.data;
      else if (node instanceof Element) text += this.part(node, withHidden);
    }
    return text + generated(element, '::after');
  }

  private part(element: Element, withHidden: boolean): string {
    if (/^(script|style|template|noscript)$/.test(element.localName)) return '';
    const { display, visibility } = getComputedStyle(element);
    const hidden = display === 'none' || visibility !== 'visible' || element.ariaHidden === 'true';
    if (hidden && !withHidden) return '';
    const text = this.visited.has(element) ? '' : this.embedded(element, withHidden);
    return display === 'inline' && element.localName !== 'br' ? text : ` ${text} `;
  }

  private embedded(element: Element, withHidden: boolean): string {
    this.visited.add(element);
    if (element instanceof HTMLSelectElement)
      return [...element.selectedOptions].map((o) => o.text).join(' ');
    if (element.matches('textarea, input:read-write, [type=range]')) {
      return isPassword(element) ? '' : (element as HTMLInputElement).value;
    }
    const text = this.fromReferences(element) || this.stated(element) || this.content(element, withHidden);
    return text.trim() ? text : (element.getAttribute('title') ?? text);
  }
}

/** Text that CSS puts before or after an element; after a slash comes its alternative text. */
function generated(element: Element, pseudo: string): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (content === 'none' || content === 'normal' || style.display === 'none') return '';
  const tokens: string[] = content.match(/url\(.*?\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
  const strings = tokens.slice(tokens.lastIndexOf('/') + 1).filter((token) => token.startsWith('"'));
  const text = strings
    .map((token) => token.slice(1, -1).replace(/\\a ?/g, ' ').replace(/\\(.)/g, '$1'))
    .join('');
  return style.display === 'inline' ? text : ` ${text} `;
}
