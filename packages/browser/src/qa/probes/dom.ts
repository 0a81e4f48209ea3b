// The files in this folder run in the page. Each function is sent there as text, so it can use nothing
// outside itself but the helpers that this one installs.

type Point = { x: number; y: number };

export interface Dom {
  /** Elements that have a click listener of their own. */
  listening: WeakSet<EventTarget>;
  /** What a dev server adds to the page. It is not the app, and has buttons such as "Restart dev server". */
  devTools: string;
  /** It has an open shadow root that is the app's. */
  isHost(element: Element): boolean;
  /** Matching elements, those in open shadow roots too. */
  all<E extends Element = HTMLElement>(selector: string): E[];
  /** Text nodes that hold more than space, shown or not. */
  textNodes(): Text[];
  /** Drawn, and not shrunk away for screen readers. */
  isShown(element: Element): boolean;
  /** Finds the element again, with ` >> ` at each shadow root and frame. */
  selectorOf(element: Element): string;
  find(selector: string): HTMLElement | undefined;
  /** Tag, id and classes: the same for an element's twins in a list, on other pages and in other builds. */
  kindOf(element: Element): string;
  nameOf(element: Element): string;
  /** Scrolls to the element. Gives a point where a click reaches it, or else what lies on top. */
  aim(element: Element): { point?: Point; cover?: Element };
  /** The outline that `mark` has drawn. */
  outline?: Animation;
}

declare global {
  var gstackDom: Dom;
}

export function installDom(): void {
  const devTools = 'nextjs-portal, astro-dev-toolbar, vite-error-overlay, vite-plugin-checker-error-overlay';
  const isHost = (element: Element) => element.shadowRoot !== null && !element.matches(devTools);
  const roots = (root: Document | ShadowRoot = document): (Document | ShadowRoot)[] => [
    root,
    ...[...root.querySelectorAll('*')].filter(isHost).flatMap((host) => roots(host.shadowRoot as ShadowRoot)),
  ];
  const parentOf = (node: Node) =>
    (node as Element).assignedSlot ?? node.parentNode ?? (node as ShadowRoot).host;
  const holds = (outer: Node, inner: Node | undefined): boolean =>
    inner !== undefined && (outer === inner || holds(outer, parentOf(inner)));
  const frameOf = (element: Element) => element.ownerDocument.defaultView?.frameElement;
  // Generated names change from one build or render to the next.
  const isStable = (name: string) => /^[a-z][a-z_-]*\d?$/i.test(name);
  const stableId = (element: Element) => [element.getAttribute('id') ?? ''].find(isStable);

  function selectorOf(element: Element): string {
    const root = element.getRootNode() as Document | ShadowRoot;
    const parts: string[] = [];
    for (let at: Element | null = element; at; at = at.parentElement) {
      const { localName } = at;
      const id = stableId(at);
      const twins = [...(at.parentNode?.children ?? [])].filter((each) => each.localName === localName);
      const place = twins.length > 1 ? `:nth-of-type(${twins.indexOf(at) + 1})` : '';
      parts.unshift(id && root.querySelector(`#${id}`) === at ? `#${id}` : CSS.escape(localName) + place);
      if (/^(#|body$|main$)/.test(parts[0] ?? '') && root.querySelector(parts.join(' > ')) === element) break;
    }
    const outer = root === element.ownerDocument ? frameOf(element) : (root as ShadowRoot).host;
    return (outer ? `${selectorOf(outer)} >> ` : '') + parts.join(' > ');
  }

  /** A point in an element's frame as one in the window; nothing when the frame is not on top there. */
  function onPage(point: Point, element: Element): Point | undefined {
    const frame = frameOf(element) as HTMLElement | null;
    if (!frame) return point;
    const box = frame.getBoundingClientRect();
    const { paddingLeft, paddingTop } = getComputedStyle(frame);
    const scale = box.width / frame.offsetWidth;
    const x = box.left + (frame.clientLeft + Number.parseFloat(paddingLeft) + point.x) * scale;
    const y = box.top + (frame.clientTop + Number.parseFloat(paddingTop) + point.y) * scale;
    const isOnTop = (frame.getRootNode() as Document).elementFromPoint(x, y) === frame;
    return isOnTop ? onPage({ x, y }, frame) : undefined;
  }

  function hitTest(element: Element): ReturnType<Dom['aim']> {
    const root = element.getRootNode() as Document | ShadowRoot;
    let cover: Element | undefined;
    for (const box of element.getClientRects()) {
      for (const share of [0.5, 0.15, 0.85]) {
        const point = { x: box.left + box.width * share, y: box.top + box.height * share };
        const top = root.elementFromPoint(point.x, point.y);
        if (top && (holds(element, top) || top.closest('label')?.control === element))
          return { point: onPage(point, element) };
        if (top && root.elementsFromPoint(point.x, point.y).includes(element)) cover ??= top;
      }
    }
    return { cover };
  }

  const listening = new WeakSet<EventTarget>();
  addEventListener('gstack-listens', (event) => listening.add(event.composedPath()[0] ?? window), true);

  window.gstackDom = {
    listening,
    devTools,
    isHost,
    all: <E extends Element>(selector: string) =>
      roots().flatMap((root) => [...root.querySelectorAll<E>(selector)]),
    textNodes: () =>
      roots().flatMap((root) => {
        const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
        const found: Text[] = [];
        while (walker.nextNode())
          if (walker.currentNode.nodeValue?.trim()) found.push(walker.currentNode as Text);
        return found;
      }),
    isShown(element) {
      if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
      const { width, height, right } = element.getBoundingClientRect();
      return width > 2 && height > 2 && right + scrollX > 0;
    },
    selectorOf,
    find(selector) {
      let found: HTMLElement | null | undefined;
      for (const [at, part] of selector.split(' >> ').entries()) {
        const inside: ParentNode | null | undefined =
          found?.shadowRoot ?? (found as HTMLIFrameElement)?.contentDocument;
        found = (at === 0 ? document : inside)?.querySelector<HTMLElement>(part);
      }
      return found ?? undefined;
    },
    kindOf(element) {
      const id = stableId(element);
      const classes = [...element.classList].filter(isStable).slice(0, 2);
      return element.localName + (id ? `#${id}` : classes.map((name) => `.${name}`).join(''));
    },
    nameOf(element) {
      const { labels, innerText, type, value } = element as HTMLInputElement;
      const names = [
        element.getAttribute('aria-label'),
        labels?.[0]?.innerText,
        element.matches('select, textarea') ? '' : innerText || element.textContent,
        /^(submit|button|reset)$/.test(type) ? value : '',
        ...['title', 'placeholder', 'alt', 'name'].map((name) => element.getAttribute(name)),
        element.querySelector('[alt]')?.getAttribute('alt'),
      ];
      const name = names.find((each) => each?.trim()) ?? '';
      return [...name.trim().replace(/\s+/g, ' ').slice(0, 120)].slice(0, 60).join('');
    },
    aim(element) {
      const here = hitTest(element);
      if (here.point) return here;
      element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
      return hitTest(element);
    },
  };
}

/** Ends fades and slides, so that things are judged where they come to rest. */
export function finishAnimations(): void {
  for (const animation of document.getAnimations()) {
    if (animation.playState !== 'running' || animation.playbackRate === 0) continue;
    if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
    // With no GPU, drawing one pulsing dot for ever takes more time than all that we do.
    else animation.pause();
  }
}

/** Shows an element in a screenshot, or takes that mark away. */
export function mark(selector: string | undefined): void {
  const { gstackDom: dom } = window;
  if (!dom) return;
  dom.outline?.cancel();
  const element = selector ? dom.find(selector) : undefined;
  element?.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  const outline = { outline: '3px solid #e5007d', outlineOffset: '2px' };
  // An animation changes no attribute, so the page's own scripts notice nothing.
  dom.outline = element?.animate([outline, outline], { fill: 'forwards' });
}
