import { pageUrls, pathOf } from '../app/urls.ts';
import { Explorer } from './explore.ts';
import { Fallbacks } from './fallback.ts';
import { type Entry, Frontier } from './frontier.ts';
import { LinkMap } from './links.ts';
import type { Run } from './run.ts';
import { Session } from './session.ts';
import { type Crawl, Visit } from './visit.ts';

/** Visits the site from its first pages outwards, within the bounds. Gives the reasons why starts failed. */
export async function crawl(run: Run, pages: string[] | undefined, only?: Set<string>): Promise<string[]> {
  const { maxPages, maxDepth, workers, progress } = run.options;
  const frontier = new Frontier();
  const state: Crawl = {
    frontier,
    links: new LinkMap(run),
    fallbacks: new Fallbacks(run),
    only,
    toExplore: [],
    failures: [],
  };
  for (const url of pageUrls(run.site.url, pages)) frontier.add({ url, depth: 0, via: 'start' });

  let [taken, done] = [0, 0];
  const visit = async (entry: Entry) => {
    const path = pathOf(entry.url, run.site.url);
    if (entry.via !== 'start' && run.isOutOfTime()) return run.missed(path, 'time ran out');
    const failure = await Session.with(run, entry, (session) =>
      session.survive(() => new Visit(session, entry, state).carryOut()),
    );
    if (failure) state.failures.push(failure);
    progress?.(`[${++done}/${Math.min(maxPages, taken + frontier.size)}] ${path}`);
  };
  const explore = async ({ url, links }: Crawl['toExplore'][number]) => {
    progress?.(`Trying the controls on ${pathOf(url, url)}`);
    await Session.with(run, { url }, (session) =>
      session.survive(() => new Explorer(session, links).explore()),
    );
  };
  for (;;) {
    const round = frontier.take(maxPages - taken, maxDepth);
    taken += round.length;
    // All reading comes first: a "Delete" on one page would make dead links of what it removes.
    if (round.length > 0) await inParallel(round, workers, visit);
    else if (state.toExplore.length > 0) await inParallel(state.toExplore.splice(0), workers, explore);
    else break;
  }

  for (const { url, depth } of frontier.left()) {
    const reason = depth > maxDepth ? `it is over ${maxDepth} links deep` : `the limit is ${maxPages} pages`;
    run.missed(pathOf(url, run.site.url), reason);
  }
  await reportLinks(run, state.links);
  return state.failures;
}

function reportLinks(run: Run, links: LinkMap): Promise<void> {
  return Session.with(run, run.site, (session) =>
    links.report(async (from, link) => {
      if (run.isOutOfTime()) return undefined;
      const isThere = session.tab.response && session.url === from;
      session.url = from;
      return isThere || !(await session.open()) ? session.picture(link) : undefined;
    }),
  );
}

async function inParallel<T>(items: T[], workers: number, each: (item: T) => Promise<void>): Promise<void> {
  const queue = [...items];
  const work = async () => {
    for (let item = queue.shift(); item; item = queue.shift()) await each(item);
  };
  try {
    await Promise.all(Array.from({ length: workers }, work));
  } finally {
    queue.length = 0;
  }
}
