import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@gstack/core';
import type { CDPSession, Page, Request, Response } from 'playwright';
import { callOf, isOwnFrame, ownWindows, untilStill } from './in-page.ts';
import type { Site } from './open.ts';
import { trackTimers } from './timers.ts';

export const DESKTOP = { width: 1280, height: 800 };
const LOAD_MS = 30_000;

const NETWORK_MS = 5000;
const WORLD = 'gstack';
const REPLACED =
  /context was destroyed|Cannot find (default execution )?context|navigated|No frame|Promise was collected|Not attached/i;
const STREAMS = new Set(['eventsource', 'media', 'websocket', 'ping']);

// Requests that a site keeps open, such as long polls, are waited for only once.
const heldOpen = new WeakMap<Site, Set<string>>();

/** The page keeps its main thread for itself. */
export class Unresponsive extends Error {}

/** Our own code failed on this page's document. */
export class ProbeFailure extends Error {}

/** One visitor: a page with its own cookies, storage and cache. */
export class Tab {
  readonly page: Page;
  readonly devtools: CDPSession;
  readonly frameId: string;
  /** The answer that gave the page its present document. */
  response: Response | undefined;
  private readonly inFlight = new Set<Request>();
  private readonly heldOpen: Set<string>;
  private requests = 0;

  static async open(site: Site): Promise<Tab> {
    const context = await site.browser.newContext({
      storageState: site.state,
      viewport: DESKTOP,
      acceptDownloads: false,
    });
    await context.addInitScript(trackTimers);
    const page = await context.newPage();
    const devtools = await context.newCDPSession(page);
    const { frameTree } = await devtools.send('Page.getFrameTree');
    return new Tab(site, page, devtools, frameTree.frame.id);
  }

  private constructor(site: Site, page: Page, devtools: CDPSession, frameId: string) {
    this.page = page;
    this.devtools = devtools;
    this.frameId = frameId;
    this.heldOpen = heldOpen.get(site) ?? new Set();
    heldOpen.set(site, this.heldOpen);
    page.on('request', (request) => {
      if (STREAMS.has(request.resourceType()) || this.heldOpen.has(endpointOf(request))) return;
      if (!request.url().startsWith('http')) return;
      this.inFlight.add(request);
      this.requests++;
    });
    page.on('requestfinished', (request) => this.inFlight.delete(request));
    page.on('requestfailed', (request) => this.inFlight.delete(request));
    page.on('response', (response) => {
      const request = response.request();
      const replaces = response.status() !== 204 && !response.headers().location;
      if (!replaces || !request.isNavigationRequest() || request.frame() !== page.mainFrame()) return;
      this.response = response;
      // The browser does not always say what became of the last document's requests.
      for (const each of this.inFlight) if (each !== request) this.inFlight.delete(each);
    });
  }

  /** Loads a page afresh, and gives the browser's reason when it cannot. An error status is an answer. */
  async load(url: string): Promise<string | undefined> {
    // To go from one hash to another would keep the document.
    if (url.includes('#') && this.response) await this.page.goto('about:blank');
    this.response = undefined;
    try {
      await this.page.goto(url, { waitUntil: 'commit', timeout: LOAD_MS });
      return undefined;
    } catch (error) {
      if (this.page.isClosed()) throw error;
      if (this.status() >= 400) return undefined;
      return /net::\w+|Download|Timeout \d+ms/.exec(messageOf(error))?.[0] ?? messageOf(error).split('\n')[0];
    }
  }

  status(): number {
    return this.response?.status() ?? 0;
  }

  /** Runs a function on the page's document, in a world of its own where the page has patched nothing. */
  ask<T, A = undefined>(probe: (argument: A) => T | Promise<T>, argument?: A): Promise<T> {
    return this.evaluate(callOf(probe, argument), this.frameId);
  }

  /** Runs a function among the page's own scripts. */
  askPage<T, A = undefined>(probe: (argument: A) => T | Promise<T>, argument?: A): Promise<T> {
    return this.evaluate(callOf(probe, argument));
  }

  /** Like `ask`, in the page and then in each frame of its origin that shows. `prelude` is a script to run first. */
  async askEach<T, A = undefined>(
    probe: (argument: A) => T | Promise<T>,
    argument?: A,
    prelude = '',
  ): Promise<T[]> {
    const asked = `${prelude};${callOf(probe, argument)}`;
    const inFrames: T[] = [];
    // The page comes last: a probe that scrolls in a frame scrolls the page too.
    for (const frameId of await this.innerFrames()) {
      try {
        const isOurs = await this.evaluateOnce(callOf(isOwnFrame), frameId);
        if (isOurs) inFrames.push(await this.evaluateOnce(asked, frameId));
      } catch (error) {
        // Frames come and go.
        if (!REPLACED.test(messageOf(error))) throw error;
      }
    }
    return [await this.evaluate<T>(asked, this.frameId), ...inFrames];
  }

  /** Like `askPage`, for the page's window and that of each frame of its origin. */
  askWindows<T>(probe: (view: typeof window) => T | Promise<T>): Promise<T[]> {
    return this.evaluate(`Promise.all((${ownWindows})(window).map(${probe}))`);
  }

  private async innerFrames(): Promise<string[]> {
    if (this.page.frames().length === 1) return [];
    const { frameTree } = await inTime(this.devtools.send('Page.getFrameTree'));
    const below = ({ childFrames = [] }: typeof frameTree): string[] =>
      childFrames.flatMap((child) => [child.frame.id, ...below(child)]);
    return below(frameTree);
  }

  /** Tries again when the page was replaced meanwhile. */
  private async evaluate<T>(expression: string, frameId?: string): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.evaluateOnce(expression, frameId);
      } catch (error) {
        if (attempt === 8 || !REPLACED.test(messageOf(error))) throw error;
        await sleep(20 * attempt);
      }
    }
  }

  /** In our own world of that frame; with no frame, among the page's scripts. */
  private async evaluateOnce(expression: string, frameId?: string) {
    const own =
      frameId &&
      (await inTime(this.devtools.send('Page.createIsolatedWorld', { frameId, worldName: WORLD })));
    const { result, exceptionDetails } = await inTime(
      this.devtools.send('Runtime.evaluate', {
        expression,
        contextId: own ? own.executionContextId : undefined,
        awaitPromise: true,
        returnByValue: true,
      }),
    );
    if (exceptionDetails)
      throw new ProbeFailure(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  /** Runs a function in every document, in the world where `ask` runs. */
  async install(helpers: () => void): Promise<void> {
    await this.devtools.send('Page.enable');
    const script = { source: `(${helpers})()`, worldName: WORLD, runImmediately: true };
    await this.devtools.send('Page.addScriptToEvaluateOnNewDocument', script);
  }

  /** Waits until nothing loads and nothing changes. False when a request is still open after the wait. */
  async settle(quietMs = 30): Promise<boolean> {
    const started = Date.now();
    for (;;) {
      const before = this.requests;
      const wasIdle = this.inFlight.size === 0;
      if (wasIdle) await this.ask(untilStill, quietMs);
      else await sleep(10);
      if (wasIdle && before === this.requests) return true;
      // The document and its code are never long polls.
      const essential = [...this.inFlight].some((each) => /document|script/.test(each.resourceType()));
      if (Date.now() - started > (essential ? LOAD_MS : NETWORK_MS)) break;
    }
    for (const request of this.inFlight) this.heldOpen.add(endpointOf(request));
    this.inFlight.clear();
    return false;
  }

  /** Brings forward what the page has put off for up to half a minute, and what that puts off in turn. */
  async hurry(): Promise<boolean> {
    let rounds = 0;
    while (rounds < 3 && (await this.askWindows((view) => view.gstackTimers?.hurry(30_000))).some(Boolean)) {
      rounds++;
      if (!(await this.settle(0))) break;
    }
    return rounds > 0;
  }

  close(): Promise<void> {
    return this.page.context().close();
  }
}

/** Playwright waits for ever on a page that is in an endless loop. */
export function inTime<T>(work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Unresponsive('The page stopped responding.')), LOAD_MS).unref();
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function endpointOf(request: Request): string {
  return request.url().replace(/\?.*/, '');
}
