import type { Tab } from '../app/tab.ts';
import { isLoopback, pathOf, sameOrigin } from '../app/urls.ts';
import { logsOut } from './caution.ts';
import { stayInOneWindow } from './probes/links.ts';

/** Stops the requests that would take the explorer off the origin, log it out, or write to another site. */
export class Fence {
  /** The page's own requests while it loads are its business. What our clicks send is ours. */
  acting = false;
  private stopped: string[] = [];

  // Not Playwright's `route`: that turns the cache off and does not see where a redirect leads.
  async surround({ page, devtools, frameId: top }: Tab, appUrl: string): Promise<void> {
    await page.addInitScript(stayInOneWindow);
    page.on('popup', (popup) => popup.close().catch(() => {}));
    devtools.on('Fetch.requestPaused', ({ requestId, request, resourceType, frameId }) => {
      const navigates = resourceType === 'Document' && frameId === top;
      const stops = this.forbids(request, navigates, appUrl);
      if (stops) this.stopped.push(request.url);
      // "No content" leaves the page where it is.
      const answer = stops
        ? devtools.send('Fetch.fulfillRequest', { requestId, responseCode: 204 })
        : devtools.send('Fetch.continueRequest', { requestId });
      // The page may have dropped the request, or closed.
      answer.catch(() => {});
    });
    const patterns = (['Document', 'XHR', 'Fetch', 'Ping'] as const).map((resourceType) => ({
      resourceType,
    }));
    await devtools.send('Fetch.enable', { patterns });
  }

  hasStopped(): boolean {
    return this.stopped.length > 0;
  }

  /** The addresses that were stopped since the last call. */
  take(): string[] {
    return this.stopped.splice(0);
  }

  private forbids(
    { url, method }: { url: string; method: string },
    navigates: boolean,
    appUrl: string,
  ): boolean {
    const isOurs = sameOrigin(url, appUrl);
    if (navigates && !isOurs) return true;
    const [path = ''] = pathOf(url, appUrl).split('?');
    if ((this.acting || navigates) && logsOut(path)) return true;
    if (!this.acting) return false;
    if (method === 'DELETE' && /\/sessions?\/?$/.test(path)) return true;
    // An API on another local port is part of the app.
    return !isOurs && method !== 'GET' && !(isLoopback(url) && isLoopback(appUrl));
  }
}
