import type { PageWatch } from '../chrome/watch.ts';
import { retry, within } from '../time.ts';
import type { Call } from './call.ts';

const REQUESTS_MS = 2000;

/**
 * Waits for what an action set off: a navigation, its requests and the ones that they lead to, a new tab.
 * There is no fixed pause, so an action that sets nothing off costs one round trip.
 */
export async function settle(call: Call): Promise<void> {
  const { session, signal, before } = call;
  const { watch, page } = call.tab;
  const requests = () => watch.activity.openSince(call.startedAt);
  const awaitsTab = () => watch.windowsOpened - before.windows > session.tabsOpened - before.tabs;
  const isQuiet = () =>
    page.isClosed() || (requests().length === 0 && !awaitsTab() && session.saving.size === 0);
  const isKnown = (opened: PageWatch) => session.tabs.some((tab) => tab.watch === opened);
  // A new tab's first page is a navigation too, however slow its server.
  const loadsTab = () => awaitsTab() && !session.chrome.tabsOpenedBy(watch).every(isKnown);
  const hasArrived = () => page.isClosed() || !(watch.isNavigating || loadsTab());

  if (call.hasDrained && hasArrived() && isQuiet()) return;
  let end: number | undefined;
  for (let hasWaited = false; ; hasWaited = true) {
    const document = watch.documents.get(watch.targetId);
    // After a response, frameworks render over a few tasks and a frame. A failure means that the document has just gone.
    const drained = document?.call(hasWaited ? 'nextPaint' : 'tick').catch(() => {});
    if (drained && hasArrived()) await within(Math.min(REQUESTS_MS, call.remainingMs), drained);
    if (hasArrived() && isQuiet()) return;
    if (!(await retry({ ms: call.remainingMs, signal, everyMs: 4 }, hasArrived))) {
      return session.tell('the page is still loading');
    }
    end ??= performance.now() + Math.min(REQUESTS_MS, call.remainingMs);
    await retry({ ms: end - performance.now(), signal, everyMs: 4 }, isQuiet);
    if (performance.now() >= end) break;
  }
  const [first, ...others] = requests();
  if (first)
    session.tell(
      `still waiting for ${first.method} ${first.url}${others.length > 0 ? ` and ${others.length} more` : ''}`,
    );
}
