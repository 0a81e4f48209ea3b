import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { pathToFileURL } from 'node:url';
import { messageOf } from '@gstack/core';
import type { Response } from 'playwright';
import { type Answer, type Call, failed } from '../session/call.ts';
import { settle } from '../session/settle.ts';
import { usageError } from '../table/parse.ts';

// The command's own deadline applies, and `settle` waits for the rest.
const LOADING = { waitUntil: 'domcontentloaded', timeout: 0 } as const;
const LOCAL_HOST =
  /^([\w.-]*localhost|[\d.]+|\[[\da-f:]+\]|[\w.-]+:\d+|[\w.-]+\.(test|local))(:\d+)?([/?#]|$)/i;

/** What a person means by what they would type in an address bar. */
export function urlFor(call: Call, word: string): string {
  const path = resolve(call.cwd, word);
  const { url: current } = call.tab.watch;
  let text = word.trim();
  if (/\.(x?html?|svg)$/i.test(word) && statSync(path, { throwIfNoEntry: false })?.isFile())
    text = pathToFileURL(path).href;
  else if (LOCAL_HOST.test(text)) text = `http://${text}`;
  else if (/^[\w-]+(\.[\w-]+)+([/?#]|$)/.test(text) && !/^[^/]*\.html?$/.test(text)) text = `https://${text}`;

  const base = /^[/?#]/.test(text) && /^https?:/.test(current) ? current : undefined;
  const url = URL.canParse(text, base) ? new URL(text, base) : undefined;
  if (!url || !/^(https?:|file:|data:|about:blank$)/.test(url.href)) {
    throw usageError(`"${word}" is not a web address or an HTML file.`, 'goto');
  }
  call.session.setup.secrets.add(percentDecode(url.password));
  return url.href;
}

/** Waits for the page to settle, and returns its HTTP status if it was fetched. */
async function travel(call: Call, go: () => Promise<Response | null>): Promise<number | undefined> {
  try {
    const response = await go();
    await settle(call);
    return response?.status();
  } catch (error) {
    call.signal.throwIfAborted();
    // The browser goes on to its error page, which would interrupt the next navigation.
    await settle(call);
    const text = messageOf(error);
    if (/Download is starting|interrupted by another navigation/.test(text)) return undefined;
    const [, reason, url] = /(net::\w+) at (\S+)/.exec(text) ?? [];
    if (!reason) throw error;
    call.tab.takeMove();
    throw failed(
      `Could not open ${url}: ${reason}.`,
      reason.endsWith('REFUSED') ? 'Start the server, or check the port.' : undefined,
    );
  }
}

export function open(call: Call, url: string): Promise<number | undefined> {
  if (url.startsWith('http')) call.session.setup.opens(url);
  return travel(call, () => call.tab.page.goto(url, LOADING));
}

async function arrival(call: Call, status: number | undefined): Promise<Answer> {
  const title = (await (await call.mainDocument()).call('title')).slice(0, 100);
  const { url } = call.tab.watch;
  call.tab.takeMove();
  const message = `At ${url.slice(0, 500)}${status ? ` (${status})` : ''}${title && ` ${JSON.stringify(title)}`}`;
  return { message, data: { url, status, title } };
}

/** True when the page was stuck, and has been replaced by a blank one. */
async function leave(call: Call): Promise<boolean> {
  const wasStuck = await call.tab.unstick();
  call.signal.throwIfAborted();
  if (wasStuck) call.session.tell('the last page did not respond, so its script was stopped');
  return wasStuck;
}

export async function visit(call: Call, url: string): Promise<Answer> {
  const { recording } = call.session.setup;
  if (recording) call.code.push(`await page.goto(${recording.urlCode(url)});`);
  await leave(call);
  return arrival(call, await open(call, url));
}

export function goto(call: Call): Promise<Answer> {
  return visit(call, urlFor(call, call.args[0] ?? ''));
}

export async function reload(call: Call): Promise<Answer> {
  const { page, watch } = call.tab;
  const { url } = watch;
  call.code.push('await page.reload();');
  const status = (await leave(call)) ? await open(call, url) : await travel(call, () => page.reload(LOADING));
  return arrival(call, status);
}

async function throughHistory(call: Call, way: 'goBack' | 'goForward'): Promise<Answer> {
  const { page, watch } = call.tab;
  const { currentIndex, entries } = await watch.send('Page.getNavigationHistory');
  const entry = entries[currentIndex + (way === 'goBack' ? -1 : 1)];
  if (!entry) throw failed(`There is no page to go ${way === 'goBack' ? 'back' : 'forward'} to.`);
  call.code.push(`await page.${way}();`);
  const status = (await leave(call))
    ? await open(call, entry.url)
    : await travel(call, () => page[way](LOADING));
  return arrival(call, status);
}

export const back = (call: Call) => throughHistory(call, 'goBack');
export const forward = (call: Call) => throughHistory(call, 'goForward');

export async function url({ tab }: Call): Promise<Answer> {
  return { message: tab.watch.url, data: tab.watch.url };
}
