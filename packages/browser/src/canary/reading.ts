import type { Site } from '../app/open.ts';
import { Tab, Unresponsive } from '../app/tab.ts';
import { pathOf, withoutHashes } from '../app/urls.ts';
import { isFile, pageOf } from '../qa/addresses.ts';
import { looksLikeWrite, reasonToAvoid } from '../qa/caution.ts';
import { type Heard, Listener } from '../qa/listener.ts';
import { contentOf, showsHtml } from '../qa/page-state.ts';
import { installDom } from '../qa/probes/dom.ts';
import { readLinks } from '../qa/probes/links.ts';
import type { Problem } from './types.ts';

/** The key of every way in which a page shows nothing, so that a 502 and then a 503 are one lasting problem. */
export const DOWN = 'down';

export interface Reading {
  loadMs?: number;
  problems: Problem[];
  /** The paths in the page's menu that are safe to open. */
  menu: string[];
}

/** Opens one page as a new visitor, and presses nothing. */
export async function readPage(site: Site, url: string): Promise<Reading> {
  const tab = await Tab.open(site);
  try {
    const listener = new Listener(site.url);
    await Promise.all([listener.listenTo(tab), tab.install(installDom)]);
    const failure = await tab.load(url);
    if (failure) return down(`does not load (${failure})`);
    if (tab.status() >= 400) return down(`answers ${tab.status()}`);
    const isIdle = await tab.settle();
    const loadMs = await tab.ask(loadTime);
    if (!showsHtml(tab)) return { loadMs, problems: [], menu: [] };
    if (isIdle) await tab.hurry();

    const { blank, hollow, error } = await contentOf(tab);
    const problems = listener.take().flatMap((heard) => problemOf(heard, site.url));
    if (blank) problems.unshift({ kind: 'blank-page', key: DOWN, message: 'is blank' });
    else if (hollow) problems.unshift({ kind: 'blank-page', key: 'hollow', message: 'shows no content' });
    if (error) problems.unshift({ kind: 'load-failure', key: error, message: `shows "${error}"` });
    return { loadMs, problems, menu: await menuOf(tab) };
  } catch (error) {
    if (error instanceof Unresponsive) return down('stops responding');
    throw error;
  } finally {
    await tab.close();
  }
}

function down(message: string): Reading {
  return { problems: [{ kind: 'load-failure', key: DOWN, message }], menu: [] };
}

function problemOf({ severity, message, key, address, status }: Heard, appUrl: string): Problem[] {
  // Another site's outage, or a missing icon, is no reason to roll back.
  if (severity === 'low') return [];
  const kind = !address ? 'console-error' : status === 404 ? 'not-found' : 'load-failure';
  return [
    {
      kind,
      message: message.replaceAll(`${new URL(appUrl).origin}/`, '/'),
      key: withoutHashes(`${kind} ${key}`),
    },
  ];
}

function loadTime(): number {
  const [visit] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return Math.round(visit?.loadEventEnd || performance.now());
}

async function menuOf(tab: Tab): Promise<string[]> {
  const links = (await tab.ask(readLinks, [])).filter(
    ({ inMenu, kind, url }) => inMenu && kind === 'page' && !isFile(url),
  );
  return links.flatMap(({ url, name }) => {
    const path = pathOf(pageOf(url), url);
    return looksLikeWrite(path) || reasonToAvoid(`${name} ${path}`, []) ? [] : [path];
  });
}
