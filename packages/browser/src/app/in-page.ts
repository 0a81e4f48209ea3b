// Functions that a tab sends to its page as text. Each can use nothing outside itself.

export function callOf<A>(probe: (argument: A) => unknown, argument?: A): string {
  return `(${probe})(${JSON.stringify(argument) ?? ''})`;
}

/** Whether this frame shows, runs scripts, and has the page's origin all the way up. */
export function isOwnFrame(): boolean {
  for (let view: Window = window; view !== top; view = view.parent) {
    const owner = view.frameElement;
    if (!owner?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
    if (owner.clientWidth < 3 || owner.clientHeight < 3) return false;
  }
  const isHtml = /html/.test(document.contentType) && document.body !== null;
  return isHtml && window.gstackDom !== undefined && !matchMedia('(scripting: none)').matches;
}

/** It runs among the page's scripts, which may have patched any method of the DOM, so it calls none. */
export function ownWindows(top: Window): Window[] {
  const found = [top];
  for (const view of found) {
    for (let at = 0, inner = view[0]; inner; inner = view[++at]) {
      // A window of another origin shows no prototype.
      if (Object.getPrototypeOf(inner)) found.push(inner);
    }
  }
  return found;
}

/** Two frames and `quietMs` without a change. A page that never rests gets half a second. */
export async function untilStill(quietMs: number): Promise<void> {
  const started = performance.now();
  let [changed, frames] = [started, 0];
  const observer = new MutationObserver(() => {
    [changed, frames] = [performance.now(), 0];
  });
  observer.observe(document, { childList: true, characterData: true, subtree: true });
  const isStill = () => frames >= 2 && performance.now() - changed >= quietMs;
  do {
    await new Promise(requestAnimationFrame);
    frames++;
  } while (!isStill() && performance.now() - started < 500);
  observer.disconnect();
}
