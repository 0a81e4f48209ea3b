import type { BrowserContext, Page } from 'playwright';
import type { Recording } from '../flow/recording.ts';
import type { Carried } from '../state-file.ts';
import { Secrets } from './secrets.ts';

export interface Header {
  name: string;
  value: string;
  host?: string;
}

export type Mock = { abort: true } | { status: number; contentType?: string; body?: string; path?: string };

/** What the user has set. It belongs to the daemon, so it outlives a browser. */
export class Setup {
  readonly secrets = new Secrets();
  readonly routes = new Map<string, Mock>();
  /** The sites that the user has opened by name. */
  readonly origins = new Set<string>();
  headers: Header[] = [];
  recording: Recording | undefined;
  private readonly intercepted = new WeakSet<Page>();

  constructor(readonly carried: Carried) {}

  async applyRoutes(context: BrowserContext): Promise<void> {
    await context.unrouteAll({ behavior: 'ignoreErrors' });
    for (const [pattern, mock] of this.routes) {
      await context.route(pattern, (route) =>
        ('abort' in mock ? route.abort() : route.fulfill(mock)).catch(() => {}),
      );
    }
  }

  /** Playwright's ways of adding a header also send it to third parties, directly or through a redirect. */
  async applyHeaders(page: Page): Promise<void> {
    if (this.headers.length === 0 || this.intercepted.has(page)) return;
    this.intercepted.add(page);
    const session = await page.context().newCDPSession(page);
    session.on('Fetch.requestPaused', ({ requestId, request }) => {
      const added = this.headersFor(new URL(request.url).hostname);
      const own = Object.entries(request.headers).map(([name, value]) => ({ name, value }));
      const kept = own.filter((header) => !added.some(({ name }) => name === header.name.toLowerCase()));
      const headers = added.length > 0 ? [...kept, ...added] : undefined;
      session.send('Fetch.continueRequest', { requestId, headers }).catch(() => {});
    });
    await session.send('Fetch.enable');
  }

  private headersFor(hostname: string): Header[] {
    const isOpened = [...this.origins].some((origin) => new URL(origin).hostname === hostname);
    const wanted = this.headers.filter(({ host }) => (host ? host === hostname : isOpened));
    return wanted.map(({ name, value }) => ({ name, value }));
  }
}
