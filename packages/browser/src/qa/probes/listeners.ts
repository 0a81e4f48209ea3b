// Which elements listen for clicks can be seen only among the page's own scripts, so these two run there.

declare global {
  var gstackListening: Set<Element>;
}

export function trackListeners(): void {
  const listening = new Set<Element>();
  window.gstackListening = listening;
  EventTarget.prototype.addEventListener = new Proxy(EventTarget.prototype.addEventListener, {
    apply(add, target, args) {
      if (args[0] === 'click' && target instanceof Element) listening.add(target);
      return Reflect.apply(add, target, args);
    },
  });
}

/** Tells our own world about each of them, by an event that only it listens for. */
export function announceListeners(view: typeof window): void {
  const { gstackListening: listening = new Set() } = view;
  for (const element of view.document.getElementsByTagName('*'))
    if ((element as HTMLElement).onclick) listening.add(element);
  for (const element of listening) {
    if (element.isConnected) element.dispatchEvent(new Event('gstack-listens', { composed: true }));
  }
  listening.clear();
}
