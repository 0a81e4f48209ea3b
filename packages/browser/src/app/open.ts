import { GstackError, messageOf } from '@gstack/core';
import type { Browser } from 'playwright';
import { launchBrowser } from '../launch.ts';
import type { StorageState } from '../saved-state.ts';
import { within } from '../time.ts';
import { build, startServer } from './command.ts';
import { OutOfTime, timeLeft } from './deadline.ts';
import { type Login, logIn } from './login.ts';
import type { AppSpec, Progress, Server } from './types.ts';
import { parseUrl } from './urls.ts';

/** An app that answers, and a browser that is logged in to it. */
export interface Site {
  browser: Browser;
  url: string;
  state: StorageState | undefined;
}

/** Builds and serves the app for as long as `use` runs, and stops it whatever happens. */
export async function withApp<T>(
  app: AppSpec,
  progress: Progress | undefined,
  use: (url: string) => Promise<T>,
): Promise<T> {
  if (app.build) {
    progress?.(`Building: ${app.build}`);
    await build(app.build, app);
  }
  const server = await serve(app, progress);
  try {
    return await use(server.url).finally(server.assertAlive);
  } finally {
    await server.stop();
  }
}

async function serve(app: AppSpec, progress: Progress | undefined): Promise<Server> {
  if (app.url) return { url: parseUrl(app.url), assertAlive() {}, async stop() {} };
  if (app.static) return (await import('./static.ts')).serveFolder(app.static, app);
  if (!app.start) throw new GstackError('usage', 'The app has no start command, folder or URL.');
  progress?.(`Starting: ${app.start}`);
  return startServer(app.start, app);
}

export async function openSite(browser: Browser, url: string, app: Login): Promise<Site> {
  return { browser, url, state: await logIn(browser, url, app) };
}

/** A browser that dies says nothing about the app, so that alone is tried again, once. */
export async function withBrowser<T>(
  app: Pick<AppSpec, 'endsAt'>,
  use: (browser: Browser) => Promise<T>,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    const left = timeLeft(app);
    const browser = await launchBrowser();
    try {
      // Some calls to a browser that has died are never answered.
      const died = new Promise<never>((_, reject) =>
        browser.on('disconnected', () => reject(new Error('It closed.'))),
      );
      const work = Promise.race([use(browser), died]).then((result) => ({ result }));
      const done = await (left ? within(left, work) : work);
      if (!done) throw new OutOfTime();
      if (browser.isConnected()) return done.result;
      throw new Error('Its results cannot be trusted.');
    } catch (cause) {
      if (cause instanceof OutOfTime || (await isResponsive(browser))) throw cause;
      if (attempt === 1) continue;
      throw new GstackError('tool', `The browser stopped twice. ${messageOf(cause).split('\n')[0]}`, {
        fix: 'Free some memory and try again.',
        cause,
      });
    } finally {
      await browser.close();
    }
  }
}

// A call can fail a moment before Playwright learns that the browser has gone.
function isResponsive(browser: Browser): Promise<boolean> {
  return browser.newContext().then(
    () => true,
    () => false,
  );
}
