// Elements are numbered here, in memory; the daemon turns the numbers into refs. The DOM is never marked.

const ids = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
let lastId = 0;

export function idOf(element: Element): number {
  let id = ids.get(element);
  if (id === undefined) {
    id = ++lastId;
    ids.set(element, id);
    elements.set(id, new WeakRef(element));
  }
  return id;
}

export function newestId(): number {
  return lastId;
}

export function liveElement(id: number): Element | undefined {
  const element = elements.get(id)?.deref();
  return element?.isConnected ? element : undefined;
}

export function elementOf(id: number): Element {
  const element = liveElement(id);
  if (!element) throw new Error('stale element');
  return element;
}
