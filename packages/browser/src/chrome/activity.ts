import { type ConsoleEntry, clip, consoleEntryOf, hasFailed, Log, type RequestEntry } from './logs.ts';
import type { Payload } from './pipe.ts';

// These stay open by design, or nothing on the page waits for them.
const BACKGROUND =
  /^(EventSource|WebSocket|Media|Ping|Prefetch|Preflight|CSPViolationReport|Manifest|Other)$/;
const MOST_NEWS = 5;

interface Open {
  entry: RequestEntry;
  startedAt: number;
  frameId?: string;
  loaderId?: string;
}

/** A tab's console and requests, and what of them has not been reported yet. */
export class Activity {
  readonly console = new Log<ConsoleEntry>();
  readonly network = new Log<RequestEntry>();
  lastRequestAt = 0;
  private readonly open = new Map<string, Open>();
  private news = { console: new News('console'), network: new News('network') };

  handle(method: string, params: Payload): void {
    if (method.startsWith('Network.')) this.handleNetwork(method, params);
    const entry = consoleEntryOf(method, params);
    if (entry) this.console.add(entry);
    if (entry?.level === 'error') this.news.console.add(`console error: ${entry.text.split('\n')[0]}`);
  }

  /** Requests that the page is waiting for, of those made since a moment. */
  openSince(moment: number): RequestEntry[] {
    const waitedFor = [...this.open.values()].filter(
      (each) => each.startedAt >= moment && !BACKGROUND.test(each.entry.type),
    );
    return waitedFor.map((each) => each.entry).filter((entry) => entry.ms === undefined);
  }

  /** A document's requests end with it, and not always with an event. */
  forgetRequests(frameId: string | undefined, keptLoader?: string): void {
    for (const [id, each] of this.open) {
      if ((frameId && each.frameId !== frameId) || each.loaderId === keptLoader) continue;
      if (each.entry.status === undefined) each.entry.failure = 'cancelled';
      this.open.delete(id);
    }
  }

  takeNews(): string[] {
    return [...this.news.console.take(), ...this.news.network.take()];
  }

  private handleNetwork(method: string, params: Payload): void {
    const open = this.open.get(params.requestId);
    if (method === 'Network.requestWillBeSent') {
      if (open && params.redirectResponse) open.entry.status = params.redirectResponse.status;
      const { request, type = 'Other', frameId, loaderId } = params;
      if (/^(data|blob|chrome[\w-]*):/.test(request.url)) return;
      const entry = { method: request.method, url: clip(request.url), type };
      this.network.add(entry);
      this.lastRequestAt = performance.now();
      this.open.set(params.requestId, { entry, startedAt: this.lastRequestAt, frameId, loaderId });
    }
    if (!open) return;
    const { entry } = open;
    if (method === 'Network.responseReceived') {
      entry.status = params.response.status;
      if (hasFailed(entry)) this.report(entry);
      // The page may never read such a body, and then the request never finishes.
      if (hasFailed(entry) || entry.status === 204) entry.ms = Math.round(performance.now() - open.startedAt);
    } else if (method === 'Network.loadingFinished' || method === 'Network.loadingFailed') {
      entry.ms = Math.round(performance.now() - open.startedAt);
      entry.bytes = params.encodedDataLength;
      this.open.delete(params.requestId);
      if (method === 'Network.loadingFinished' || hasFailed(entry) || (params.canceled && entry.status))
        return;
      entry.failure = params.canceled ? 'cancelled' : params.errorText || params.blockedReason || 'failed';
      if (hasFailed(entry)) this.report(entry);
    }
  }

  private report({ method, url, status, failure }: RequestEntry): void {
    // The browser asks for this by itself.
    if (!url.endsWith('/favicon.ico'))
      this.news.network.add(`request failed: ${failure ?? status} ${method} ${url}`);
  }
}

class News {
  private readonly counts = new Map<string, number>();
  private others = 0;

  constructor(private readonly command: string) {}

  add(line: string): void {
    if (this.counts.has(line) || this.counts.size < MOST_NEWS)
      this.counts.set(line, (this.counts.get(line) ?? 0) + 1);
    else this.others++;
  }

  take(): string[] {
    const lines = [...this.counts].map(([line, count]) => (count > 1 ? `${count} x ${line}` : line));
    if (this.others > 0) lines.push(`and ${this.others} more: see "${this.command}"`);
    this.counts.clear();
    this.others = 0;
    return lines;
  }
}
