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

/** Such a header is for one host. Opening another site later must not hand it over. */
export function isCredential(header: string): boolean {
  return /auth|token|key|secret|passw|session|bypass/.test(header);
}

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

  /** Notes a site that the user opens by name. */
  opens(url: string): void {
    const { origin, hostname } = new URL(url);
    this.origins.add(origin);
    for (const header of this.headers) if (isCredential(header.name)) header.host ??= hostname;
  }

  /** The address's host, if the user has opened it by name. A redirect may have led anywhere. */
  openedHost(url: string): string | undefined {
    const { hostname } = new URL(url);
    return [...this.origins].some((origin) => new URL(origin).hostname === hostname) ? hostname : undefined;
  }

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
      const added = this.headersFor(request.url);
      const own = Object.entries(request.headers).map(([name, value]) => ({ name, value }));
      const kept = own.filter((header) => !added.some(({ name }) => name === header.name.toLowerCase()));
      const headers = added.length > 0 ? [...kept, ...added] : undefined;
      session.send('Fetch.continueRequest', { requestId, headers }).catch(() => {});
    });
    await session.send('Fetch.enable');
  }

  private headersFor(url: string): Header[] {
    const isWanted = ({ name, host }: Header) =>
      host ? host === new URL(url).hostname : !isCredential(name) && this.openedHost(url) !== undefined;
    // By name, so that a newer value replaces an older one.
    const wanted = new Map(this.headers.filter(isWanted).map(({ name, value }) => [name, { name, value }]));
    return [...wanted.values()];
  }
}
