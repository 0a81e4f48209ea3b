import { GstackError } from '@gstack/core';
import type { Browser } from 'playwright';
import { replayFlow } from '../flow/replay.ts';
import { readSavedState, type StorageState } from '../saved-state.ts';
import type { AppSpec } from './types.ts';
import { isLoopback } from './urls.ts';

export type Login = Pick<AppSpec, 'login' | 'state'>;

export class LoginFailure extends GstackError {}

/** The cookies and storage that every visit starts with. */
export async function logIn(browser: Browser, url: string, app: Login): Promise<StorageState | undefined> {
  const saved = app.state ? movedTo(url, readSavedState(app.state)) : undefined;
  if (!app.login) return saved;
  const context = await browser.newContext({ storageState: saved });
  try {
    const page = await context.newPage();
    const result = await replayFlow(app.login, page, { baseUrl: url });
    if (!result.passed) {
      const where = result.step ? ` at \`${result.step}\`` : '';
      throw new LoginFailure('input', `The login flow failed${where}: ${result.message.split('\n')[0]}`, {
        fix: `Mend the login page, or record ${app.login} again. Its password comes from GSTACK_PASSWORD.`,
      });
    }
    // A flow may end on the click that sends the form, and `networkidle` has fired for that page already.
    await page.waitForTimeout(500);
    await page.waitForLoadState();
    return await context.storageState({ indexedDB: true });
  } finally {
    await context.close();
  }
}

// The state was saved while the app ran on another port.
function movedTo(url: string, state: StorageState): StorageState {
  if (!isLoopback(url)) return state;
  const { hostname, origin } = new URL(url);
  const isLocal = (domain: string) => isLoopback(`http://${domain.replace(/^\./, '')}`);
  return {
    cookies: state.cookies.map((each) => (isLocal(each.domain) ? { ...each, domain: hostname } : each)),
    origins: state.origins.map((each) => (isLoopback(each.origin) ? { ...each, origin } : each)),
  };
}
