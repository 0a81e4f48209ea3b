// A browser cannot change between headless and visible, so `handoff` and `resume` move to a new one.
import type { Chrome } from '../chrome/chrome.ts';
import { Session } from '../session/session.ts';
import type { Tab } from '../session/tab.ts';
import { within } from '../time.ts';

/** The same cookies, storage and tabs in another browser. Pages are loaded again. */
export async function moveSession(from: Session, chrome: Chrome): Promise<Session> {
  const saved = await from.context.storageState({ indexedDB: true });
  const context = await chrome.firstContext();
  await context.setStorageState(saved);
  const to = await new Session(chrome, context, from.setup, from.root).start();
  for (const [at, old] of from.tabs.entries()) {
    const tab = at === 0 ? to.tab : await to.newTab();
    await reopen(old, tab);
    if (old === from.tab) to.switchTo(tab);
  }
  await to.tab.page.bringToFront();
  return to;
}

async function reopen(old: Tab, { page }: Tab): Promise<void> {
  const { url, documents, targetId } = old.watch;
  if (url === 'about:blank') return;
  // Playwright's saved state leaves session storage out, and some logins live there.
  const reading = documents
    .get(targetId)
    ?.call('readStorage', 'sessionStorage')
    .catch(() => undefined);
  const items = (reading && (await within(2000, reading))) ?? {};
  const script = await page.addInitScript(
    (saved) => {
      if (location.origin === saved.origin) Object.assign(sessionStorage, saved.items);
    },
    { origin: new URL(url).origin, items },
  );
  // A page that no longer loads shows up among the failed requests.
  await page.goto(url, { waitUntil: 'domcontentloaded', timeout: 10_000 }).catch(() => {});
  await script.dispose();
}
