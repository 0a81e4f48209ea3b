import { pathOf } from '../app/urls.ts';
import { anchorOf, identityOf, isFile, pageOf } from './addresses.ts';
import { looksLikeWrite, reasonToAvoid } from './caution.ts';
import type { Entry, Frontier } from './frontier.ts';
import { type LinkMap, REFUSALS } from './links.ts';
import { readContent } from './probes/content.ts';
import { type Link, readAnchors, readLinks } from './probes/links.ts';
import type { Session } from './session.ts';

const FRAGMENTS_TRIED = 12;

export interface SiteMap {
  frontier: Frontier;
  links: LinkMap;
  /** When set, the only paths that links are followed to. */
  only?: Set<string>;
}

/** Where one page leads: on loading, and after each action. */
export class PageLinks {
  /** The links to pages that are safe to follow. */
  readonly safe: Link[] = [];
  private readonly entry: Entry;
  private readonly map: SiteMap;
  private readonly seen: string[] = [];

  constructor(entry: Entry, map: SiteMap) {
    this.entry = entry;
    this.map = map;
  }

  /** Takes in the links that the page has now. */
  async read(session: Session): Promise<void> {
    const { entry, map } = this;
    const { run, tab } = session;
    const hidden = session.trigger === 'action' || entry.hidden;
    const steps = [...session.steps];
    if (run.inspects(entry)) map.links.addAnchors(pageOf(tab.page.url()), await tab.ask(readAnchors));
    for (const link of (await tab.askEach(readLinks, this.seen)).flat()) {
      this.seen.push(link.url);
      const url = pageOf(link.url);
      const path = pathOf(url, url);
      const writes = link.kind === 'write' || looksLikeWrite(path);
      const isHere = identityOf(url) === identityOf(session.url);
      const reason = writes
        ? 'it changes data'
        : reasonToAvoid(`${link.name} ${path}`, run.options.avoid ?? []);
      if (reason && !isHere) run.missed(path, reason);
      if (reason || (map.only && !map.only.has(path))) continue;
      map.links.add(session.url, link, steps);
      if (link.kind === 'file' || isFile(url)) await this.checkFile(session, url);
      else {
        this.safe.push(link);
        map.frontier.add({ url, depth: entry.depth + 1, via: 'link', hidden });
      }
    }
  }

  /** A button, or a fragment that a script reads, led to this view. */
  arrivedAt(url: string): void {
    if (this.map.only || isFile(url)) return;
    this.map.frontier.add({ url, depth: this.entry.depth + 1, via: 'button', hidden: true });
  }

  /** A fragment that names no element may name a view, as `#about` does for a simple router. */
  async tryFragments(session: Session): Promise<void> {
    const { tab } = session;
    const anchors = new Set(await tab.ask(readAnchors));
    const loose = this.safe.flatMap(({ url }) => {
      const anchor = anchorOf(url);
      return anchor && pageOf(url) === session.url && !anchors.has(anchor) ? [{ url, anchor }] : [];
    });
    const start = loose.length > 0 ? (await tab.ask(readContent)).text : '';
    let last = start;
    for (const { url, anchor } of loose.slice(0, FRAGMENTS_TRIED)) {
      await tab.ask((address) => location.assign(address), url);
      await session.rest();
      await session.report(await session.look(), [`Go to ${new URL(url).hash}`]);
      const { text, error } = await tab.ask(readContent);
      const isView = text !== last && !error;
      last = text;
      if (isView) this.map.links.addAnchors(session.url, [anchor]);
      if (isView && text !== start) this.arrivedAt(url);
    }
  }

  private async checkFile({ run, tab }: Session, url: string): Promise<void> {
    if (!run.inspects(this.entry) || !run.claim(`file ${url}`)) return;
    if (run.isOutOfTime()) return run.missed(pathOf(url, url), 'time ran out');
    const statusOf = (method: string) =>
      tab.page.request.fetch(url, { method, maxRedirects: 0, timeout: 10_000 }).then(
        (response) => response.status(),
        () => 0,
      );
    // Some servers know no HEAD.
    const status = (await statusOf('HEAD')) >= 400 ? await statusOf('GET') : 0;
    if (status < 400 || REFUSALS[status]) return;
    this.map.links.setDead(url, {
      rule: 'dead-link',
      severity: run.missingSeverity(),
      outcome: `answers ${status}`,
    });
  }
}
