import type { Severity } from '@gstack/core';
import type { Page, Request } from 'playwright';
import type { Tab } from '../app/tab.ts';
import { isLoopback, sameOrigin, withoutHashes } from '../app/urls.ts';
import type { Observation } from './types.ts';

export type Heard = Observation & { address?: string; status?: number };

const CODE_ERROR = /\b(Type|Reference|Range|Syntax)Error\b/;
// The browser's own notes on requests, which are reported from the requests themselves.
const ECHOES =
  /^(Failed to load resource|Access to .* has been blocked by CORS|Refused to (apply style|execute script) from .* MIME)/;
const HARMLESS =
  /^(ResizeObserver loop|AbortError|NotAllowedError)|Write permission denied|Transition was skipped/;
const OPTIONAL_FILES = /favicon|apple-touch-icon|\.map$|\.webmanifest$|\/manifest\.json$/;
const NETWORK_ERROR = /Failed to fetch|Network ?Error|Load(ing)? .*failed|Failed to load/i;
const VITE_RELOAD = '{"type":"full-reload","path":"*"}';

/** Hears what a page throws, logs and fails to load. */
export class Listener {
  /** Set once a form has been sent: the server may rightly turn made-up values down. */
  sentForm = false;
  /** Vite has bundled its dependencies anew under this document, so its errors are not the app's. */
  isOutdated = false;
  private readonly appUrl: string;
  private readonly heard = new Map<number | object, Heard>();
  private readonly unreachable: string[] = [];

  constructor(appUrl: string) {
    this.appUrl = appUrl;
  }

  async listenTo({ page, devtools }: Tab): Promise<void> {
    devtools.on('Runtime.exceptionThrown', ({ exceptionDetails: { exceptionId, text, exception, url } }) => {
      const thrown =
        exception?.description ??
        String(exception?.value ?? text.replace(/^Uncaught (\(in promise\) )?/, ''));
      const rule = text.includes('in promise') ? 'unhandled-rejection' : 'exception';
      if (!HARMLESS.test(thrown)) this.heard.set(exceptionId, this.fromError(rule, thrown, url));
    });
    // The promise got its handler after all.
    devtools.on('Runtime.exceptionRevoked', ({ exceptionId }) => this.heard.delete(exceptionId));
    page.on('console', (entry) => {
      if (!/^(error|assert)$/.test(entry.type()) || ECHOES.test(entry.text())) return;
      this.heard.set(entry, this.fromError('console-error', entry.text(), entry.location().url));
    });
    page.on('response', (response) => {
      const request = response.request();
      const wantsCode = /^(script|stylesheet)$/.test(request.resourceType());
      const isPage = response.headers()['content-type']?.includes('text/html') && response.status() === 200;
      if (response.status() >= 400)
        this.onFailure(request, `answers ${response.status()}`, response.status());
      else if (wantsCode && isPage) this.onFailure(request, 'answers with an HTML page', 404);
    });
    page.on('requestfailed', (request) => {
      const reason = request.failure()?.errorText ?? '';
      if (!reason.includes('ERR_ABORTED')) this.onFailure(request, `fails with ${reason}`, 0);
    });
    this.watchVite(page);
    await devtools.send('Runtime.enable');
  }

  private watchVite(page: Page): void {
    page.on('websocket', (socket) =>
      socket.on('framereceived', ({ payload }) => {
        this.isOutdated ||= payload === VITE_RELOAD;
      }),
    );
    page.on('response', (response) => {
      this.isOutdated ||= response.status() === 504 && /^Outdated/.test(response.statusText());
    });
    page.on('framenavigated', (frame) => {
      if (!this.isOutdated || frame !== page.mainFrame()) return;
      this.isOutdated = false;
      this.heard.clear();
    });
  }

  /** What has been heard since the last call. */
  take(): Heard[] {
    if (this.isOutdated) return [];
    const heard = [...this.heard.values()];
    this.heard.clear();
    return heard.map((each) => (this.followsOutage(each) ? { ...each, severity: 'medium' } : each));
  }

  private fromError(rule: string, text: string, source = ''): Heard {
    const [first = '', ...stack] = text.trim().split('\n');
    const said = first.slice(0, 300);
    const script = /https?:\/\/[^\s)]+/.exec(stack.join('\n'))?.[0] ?? source;
    const isOurs = !script.startsWith('http') || this.isOurs(script);
    // Vue and Angular catch what a component throws, and log it.
    const isCrash = rule !== 'console-error' || (CODE_ERROR.test(said) && !NETWORK_ERROR.test(said));
    const lead =
      { exception: 'Uncaught', 'unhandled-rejection': 'Unhandled rejection:' }[rule] ?? 'Console error:';
    // Only a name that a person gave: a chunk's changes with its content.
    const file = /\/([a-z_.-]+\.[cm]?[jt]sx?)\b/i.exec(withoutHashes(script))?.[1] ?? '';
    return {
      rule,
      severity: isCrash && isOurs ? 'high' : 'medium',
      message: `${lead} ${said}`,
      // Numbers and minified names differ between runs and builds.
      key: `${said.replace(/https?:\/\/[^/\s]+/g, '').replace(/\d+|(?<![\w'"$])[\w$]{1,2}(?![\w'"$])/g, '_')} ${file}`,
      fix: script && isCrash ? `See ${script}` : undefined,
    };
  }

  private onFailure(request: Request, outcome: string, status: number): void {
    const address = request.url();
    const [path = ''] = address.split('?');
    // Whoever loads a page judges its status.
    if (request.isNavigationRequest() && !request.frame().parentFrame()) return;
    const isOurs = this.isOurs(address);
    if (!isOurs) this.unreachable.push(address.toLowerCase());
    const isCall = /^(xhr|fetch|eventsource|ping|other)$/.test(request.resourceType());
    const severity = isOurs ? this.severityOf(request, isCall, status) : 'low';
    if (!severity || !address.startsWith('http') || this.heard.has(request)) return;
    const what = isCall ? request.method() : `The ${request.resourceType()}`;
    this.heard.set(request, {
      rule: isCall ? 'failed-request' : 'missing-asset',
      severity,
      message: `${what} ${path} ${outcome}.`,
      key: isOurs
        ? `${request.method()} ${new URL(path).pathname.replace(/\/\d+\b/g, '/#')} ${severity}`
        : new URL(path).host,
      address,
      status,
    });
  }

  private severityOf(request: Request, isCall: boolean, status: number): Severity | undefined {
    if (OPTIONAL_FILES.test(new URL(request.url()).pathname)) return 'low';
    if (request.headers()['sec-purpose'] || /^(other|ping|font)$/.test(request.resourceType()))
      return 'medium';
    if (!isCall) return 'high';
    if (status === 0 || (status >= 500 && status !== 501)) return 'high';
    // Pages ask for optional files, such as a list of versions, and do without. One that cannot will throw.
    const isNeeded = request.method() !== 'GET' || /\/api\/./.test(request.url());
    if (status === 404 && isNeeded && !this.sentForm) return 'high';
    if ([404, 405, 501].includes(status)) return 'medium';
    // "Who am I?" answers 401 to a visitor, and a form's server answers 400 or 422 to bad values.
    if (this.sentForm || status === 401) return undefined;
    return 'medium';
  }

  /** An error that comes of another site being out of reach, as a CDN is from a closed network. */
  private followsOutage({ severity, message, address }: Heard): boolean {
    if (severity !== 'high' || address || this.unreachable.length === 0) return false;
    const missing = /ReferenceError: (\S+) is not defined/.exec(message)?.[1]?.toLowerCase();
    if (!missing) return NETWORK_ERROR.test(message);
    return missing.length <= 2 || this.unreachable.some((each) => each.includes(missing.replace(/js$/, '')));
  }

  private isOurs(address: string): boolean {
    if (!URL.canParse(address)) return false;
    return sameOrigin(address, this.appUrl) || (isLoopback(address) && isLoopback(this.appUrl));
  }
}
