import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import type { Browser, BrowserContext, Page } from 'playwright';
import { isShell } from '../installed.ts';
import { findBrowser, launchFailure } from '../launch.ts';
import { within } from '../time.ts';
import { loadPlaywright } from './load-playwright.ts';
import { Pipe } from './pipe.ts';
import { switches } from './switches.ts';
import { type PageWatch, Watches } from './watch.ts';

// Lets a Playwright locator name an element by our id. It runs in the same isolated world as our page script.
const ENGINE = '({ queryAll: (root, body) => globalThis.gstack?.query(root, body) ?? [] })';
const START_MS = 60_000;
const FROZEN_MS = 5000;

let engine: Promise<void> | undefined;

/** A running browser, with Playwright connected. */
export class Chrome {
  private constructor(
    readonly program: string,
    readonly browser: Browser,
    readonly child: ChildProcess,
    private readonly parts: { pipe: Pipe; watches: Watches; profile: string },
  ) {}

  /** We start the process ourselves, so that it starts while Playwright loads. */
  static async start(folder: string, options: { headed: boolean; env?: NodeJS.ProcessEnv }): Promise<Chrome> {
    const { headed } = options;
    const program = await findBrowser({ headed });
    const profile = mkdtempSync(join(folder, 'profile-'));
    const firstPage = isShell(program) ? 'about:blank' : '--no-startup-window';
    const child = spawn(program, [...switches({ profile, headed }), firstPage], {
      env: { ...process.env, ...options.env, TMPDIR: folder },
      detached: process.platform !== 'win32',
      windowsHide: !headed,
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    });
    let log = '';
    const keep = (text: unknown) => {
      log = `${log}${text}`.slice(-4000);
    };
    child.on('error', keep).stderr?.on('data', keep);
    const pipe = new Pipe(child.stdio[3] as Writable, child.stdio[4] as Readable);
    const watches = new Watches(pipe);
    const answered = pipe.send('Browser.getVersion');
    // It is awaited once Playwright has loaded.
    answered.catch(() => {});
    try {
      const { playwright, saveCode } = loadPlaywright();
      const { chromium, selectors } = playwright;
      engine ??= selectors.register('gstack', ENGINE, { contentScript: true });
      await engine;
      if (!(await within(START_MS, answered))) throw new Error('It did not answer.');
      const browser = await chromium.connectOverCDP(pipe.transport, {
        artifactsDir: profile,
        timeout: START_MS,
      });
      saveCode();
      return new Chrome(program, browser, child, { pipe, watches, profile });
    } catch (error) {
      await end(child);
      throw launchFailure(program, log || String(error));
    }
  }

  get isRunning(): boolean {
    return !this.parts.pipe.isClosed;
  }

  /** The browser itself answers at once, however busy its pages are. */
  async isFrozen(): Promise<boolean> {
    return (
      (await within(
        FROZEN_MS,
        this.parts.pipe.send('Browser.getVersion').catch(() => true),
      )) === undefined
    );
  }

  /** The shell's own context has a page ready. A full browser's would offer to save passwords. */
  async firstContext(): Promise<BrowserContext> {
    return (
      (isShell(this.program) && this.browser.contexts()[0]) || this.browser.newContext({ viewport: null })
    );
  }

  async watchOf(page: Page): Promise<PageWatch> {
    const [only, another] = this.parts.watches.all();
    if (only && !another) return only;
    const session = await page.context().newCDPSession(page);
    const { targetInfo } = await session.send('Target.getTargetInfo');
    session.detach().catch(() => {});
    return this.parts.watches.of(targetInfo.targetId);
  }

  /** Also those whose first page is still on its way, of which Playwright has not told yet. */
  tabsOpenedBy({ targetId }: PageWatch): PageWatch[] {
    return this.parts.watches.all().filter(({ openerId }) => openerId === targetId);
  }

  async kill(): Promise<void> {
    await end(this.child);
    rmSync(this.parts.profile, { recursive: true, force: true, maxRetries: 5 });
  }
}

// The profile is thrown away, so there is nothing to shut down gently for.
async function end(child: ChildProcess): Promise<void> {
  if (child.pid === undefined) return;
  const closed = child.stderr?.closed || new Promise((resolve) => child.on('close', resolve));
  try {
    process.kill(process.platform === 'win32' ? child.pid : -child.pid, 'SIGKILL');
  } catch {
    // The whole group has ended already.
  }
  await within(1000, Promise.resolve(closed));
}
