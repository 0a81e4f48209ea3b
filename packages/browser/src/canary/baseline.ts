import { openSite, type Site, withBrowser } from '../app/open.ts';
import { pageUrls, parseUrl, pathOf } from '../app/urls.ts';
import { median } from '../benchmark/statistics.ts';
import { DOWN, type Reading, readPage } from './reading.ts';
import type { CanaryBaseline, CanaryTarget } from './types.ts';

const MENU_PAGES = 5;
const VISITS = 3;

/** Notes how the site is before a deploy. A page that is down then is noted as down. */
export function takeBaseline(target: CanaryTarget): Promise<CanaryBaseline> {
  return withSite(target, async (site) => {
    const pages: CanaryBaseline['pages'] = [];
    for (const path of await keyPages(site, target.pages)) {
      target.progress?.(`Baseline of ${path}`);
      const readings: Reading[] = [];
      while (readings.length < VISITS) readings.push(await readPage(site, new URL(path, site.url).href));
      const times = readings.flatMap(({ loadMs }) => loadMs ?? []);
      const problems = new Map(readings.flatMap((each) => each.problems).map((each) => [each.key, each]));
      // A page that was not asked for, and does not work, is no key page.
      if (problems.has(DOWN) && !target.pages?.length && pages.length > 0) continue;
      pages.push({
        path,
        loadMs: times.length > 0 ? median(times) : undefined,
        problems: [...problems.values()],
      });
    }
    return { version: 1, url: site.url, takenAt: new Date().toISOString(), pages };
  });
}

export function withSite<T>(target: CanaryTarget, use: (site: Site) => Promise<T>): Promise<T> {
  const url = parseUrl(target.url);
  return withBrowser({}, async (browser) => use(await openSite(browser, url, target)));
}

/** The paths that were named, or else the first page and the first few of its menu. */
export async function keyPages(site: Site, named: string[] | undefined): Promise<string[]> {
  const paths = pageUrls(site.url, named).map((url) => pathOf(url, site.url));
  if (named?.length) return paths;
  const { menu } = await readPage(site, site.url);
  return [...new Set([...paths, ...menu])].slice(0, 1 + MENU_PAGES);
}
