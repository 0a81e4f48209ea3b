// Everything in this folder runs inside the page, in an isolated world that the page's scripts cannot see.

/** The children that are drawn: a shadow root's in place of its host's, and a slot's assigned nodes. */
export function childrenOf(element: Element): Node[] {
  if (element.localName === 'slot') {
    const assigned = (element as HTMLSlotElement).assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children: Node[] = [];
  for (let node = (element.shadowRoot ?? element).firstChild; node; node = node.nextSibling) {
    children.push(node);
  }
  if (element.localName !== 'details' || (element as HTMLDetailsElement).open) return children;
  return children.filter((node) => (node as Element).localName === 'summary');
}

export function parentOf(element: Element): Element | undefined {
  return element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host;
}

export function closest(element: Element | undefined, test: (each: Element) => boolean): Element | undefined {
  let each = element;
  while (each && !test(each)) each = parentOf(each);
  return each;
}

export function contains(outer: Element, inner: Element | undefined): boolean {
  return closest(inner, (each) => each === outer) !== undefined;
}

/** `querySelectorAll` that also looks in open shadow roots. */
export function findAll<T extends Element>(selector: string, root: ParentNode = document): T[] {
  const hosts = [root as Element, ...root.querySelectorAll('*')].filter((each) => each.shadowRoot);
  const inside = hosts.flatMap((host) => findAll<T>(selector, host.shadowRoot as ShadowRoot));
  return [...root.querySelectorAll<T>(selector), ...inside];
}

export function isVisible(element: Element): boolean {
  if (getComputedStyle(element).display === 'contents') return [...element.children].some(isVisible);
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
}

export function isDisabled(element: Element): boolean {
  return element.matches(':disabled') || element.closest('[aria-disabled]')?.ariaDisabled === 'true';
}

export function focusedElement(): Element | undefined {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused ?? undefined;
}

export function shownText(element: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: only what is drawn is wanted
  return (element as HTMLElement).innerText ?? element.textContent;
}

export function squash(text: string): string {
  return text
    .replace(/[\u200b\u00ad]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

export function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}
