import { createHash } from 'node:crypto';
import { ProbeFailure, Unresponsive } from '../app/tab.ts';
import { pathOf, sameOrigin } from '../app/urls.ts';
import { anchorOf, identityOf, isFile, pageOf } from './addresses.ts';
import { looksLikeWrite, reasonToAvoid } from './caution.ts';
import { type Discoveries, Explorer } from './explore.ts';
import type { Fallbacks } from './fallback.ts';
import type { Entry, Frontier } from './frontier.ts';
import { inspect } from './inspect.ts';
import type { DeadEnd, LinkMap } from './links.ts';
import { contentOf, showsHtml } from './page-state.ts';
import { readContent } from './probes/content.ts';
import { type Link, readAnchors, readLinks } from './probes/links.ts';
import type { Session } from './session.ts';

const REFUSALS: Record<number, string> = {
  401: 'it needs a login',
  403: 'it is forbidden',
  405: 'it is not a page',
  429: 'the server asks for fewer requests',
};
const FRAGMENTS_TRIED = 12;

export interface Crawl {
  frontier: Frontier;
  links: LinkMap;
  fallbacks: Fallbacks;
  /** When set, the only paths that links are followed to. */
  only?: Set<string>;
  /** Why each page that was to be a start could not be inspected. */
  failures: string[];
}

/** One page: is it there, what is wrong with it, and where does it lead? */
export class Visit implements Discoveries {
  readonly links: Link[] = [];
  private readonly session: Session;
  private readonly entry: Entry;
  private readonly crawl: Crawl;
  private readonly seen: string[] = [];

  constructor(session: Session, entry: Entry, crawl: Crawl) {
    this.session = session;
    this.entry = entry;
    this.crawl = crawl;
  }

  async carryOut(): Promise<void> {
    const { session } = this;
    try {
      if (!(await this.arrive())) return;
      await this.readLinks();
      if (this.isOurs()) await inspect(session);
      this.count();
      await this.readLinks();
      await this.tryFragments();
      if (this.isOurs() && session.run.acts) await new Explorer(session, this).explore();
    } catch (error) {
      if (error instanceof ProbeFailure)
        return void this.miss(`looking at it failed (${error.message.split('\n')[0]})`);
      if (!(error instanceof Unresponsive) && !/crashed/.test(String(error))) throw error;
      const message = `${session.path} stops responding.`;
      await session.report([{ rule: 'unresponsive', severity: 'high', message, key: session.path }]);
      this.crawl.failures.push(message);
    }
  }

  private count(): void {
    const { run, path } = this.session;
    run.reached++;
    if (this.isOurs()) run.pages.push(path);
  }

  /** Every shard reads every page for its links. One of them inspects it. */
  private isOurs(): boolean {
    const { index = 1, count = 1 } = this.session.run.options.shard ?? {};
    const path = pathOf(identityOf(this.entry.url), this.entry.url);
    const number = createHash('sha256').update(path).digest().readUInt32BE();
    return this.entry.hidden === true || number % count === index - 1;
  }

  /** Opens the page, and says whether there is one to inspect. */
  private async arrive(): Promise<boolean> {
    const { session, entry } = this;
    const { tab } = session;
    const failure = await session.open();
    const [stopped] = session.fence.take();
    const status = tab.status();
    if (failure && stopped) return this.miss(`it redirects to ${pathOf(stopped, entry.url).split('?')[0]}`);
    if (failure === 'Download' || failure === 'net::ERR_ABORTED') return this.miss('it is not a page');
    if (failure)
      return this.fail({ rule: 'error-page', severity: 'high', outcome: `does not load (${failure})` });
    if (REFUSALS[status]) return this.miss(REFUSALS[status]);
    if (status >= 400) {
      return this.fail({
        rule: status < 500 ? 'dead-link' : 'error-page',
        severity: 'high',
        outcome: `answers ${status}`,
      });
    }
    if (!showsHtml(tab) || !sameOrigin(tab.page.url(), entry.url)) return this.miss('it is not a page');

    const content = await contentOf(tab);
    const landed = pageOf(tab.page.url());
    if (content.blank && stopped) return this.miss(`it redirects to ${stopped.split('?')[0]}`);
    if (content.blank || content.error) {
      const isMissing = /404|found|exist|cannot get/i.test(content.error ?? '');
      // What was thrown on the way is usually the cause.
      if (!isMissing) await session.report(await session.look());
      const rule = content.error ? (isMissing ? 'dead-route' : 'error-page') : 'blank-page';
      return this.fail({
        rule,
        severity: 'high',
        outcome: content.error ? `shows "${content.error}"` : 'is blank',
      });
    }
    if (identityOf(landed) !== identityOf(pageOf(entry.url)))
      return this.follow(landed, content.asksPassword);

    const deadRoute = entry.via === 'link' && (await this.crawl.fallbacks.judge(session, content));
    if (deadRoute) await this.fail(deadRoute);
    if (deadRoute && deadRoute.severity === 'high') return false;
    if (content.hollow && this.isOurs()) {
      const message = `${session.path} shows the site's frame, but no content.`;
      await session.report([{ rule: 'blank-page', severity: 'medium', message, key: session.path }]);
    }
    return true;
  }

  private follow(landed: string, asksPassword: boolean): boolean {
    const { session } = this;
    if (asksPassword) session.run.missed(session.path, 'it needs a login');
    if (!this.crawl.frontier.claim(landed)) return false;
    session.url = landed;
    return true;
  }

  private miss(reason: string): false {
    const { run, path } = this.session;
    if (reason !== 'it is not a page') run.missed(path, reason);
    if (this.entry.via === 'start') this.crawl.failures.push(`${path}: ${reason}.`);
    return false;
  }

  private async fail(deadEnd: DeadEnd): Promise<false> {
    const { session, entry, crawl } = this;
    const message = `${session.path} ${deadEnd.outcome}.`;
    if (entry.via === 'button') return this.miss(`opened directly, it ${deadEnd.outcome}`);
    if (entry.via === 'link' && this.isOurs()) {
      crawl.links.setDead(entry.url, { ...deadEnd, picture: await session.picture({}) });
    } else if (entry.via === 'start') {
      await session.report([{ ...deadEnd, message, key: session.path }]);
      // A page that is there but shows nothing, or an error, has been reached and judged.
      if (session.tab.response?.ok()) this.count();
      else crawl.failures.push(message);
    }
    return false;
  }

  async readLinks(): Promise<void> {
    const { session, crawl } = this;
    const { run, tab } = session;
    const hidden = session.trigger === 'action' || this.entry.hidden;
    const steps = [...session.steps];
    if (this.isOurs()) crawl.links.addAnchors(pageOf(tab.page.url()), await tab.ask(readAnchors));
    for (const link of await tab.ask(readLinks, this.seen)) {
      this.seen.push(link.url);
      const url = pageOf(link.url);
      const path = pathOf(url, url);
      const writes = link.kind === 'write' || (!run.acts && looksLikeWrite(path));
      const isHere = identityOf(url) === identityOf(session.url);
      const reason = writes
        ? 'it changes data'
        : reasonToAvoid(`${link.name} ${path}`, run.options.avoid ?? []);
      if (reason && !isHere) run.missed(path, reason);
      if (reason || (crawl.only && !crawl.only.has(path))) continue;
      crawl.links.add(session.url, link, steps);
      if (link.kind === 'file' || isFile(url)) await this.checkFile(url);
      else {
        this.links.push(link);
        crawl.frontier.add({ url, depth: this.entry.depth + 1, via: 'link', hidden });
      }
    }
  }

  arrivedAt(url: string): void {
    if (this.crawl.only || isFile(url)) return;
    this.crawl.frontier.add({ url: pageOf(url), depth: this.entry.depth + 1, via: 'button', hidden: true });
  }

  private async checkFile(url: string): Promise<void> {
    const { run, tab } = this.session;
    if (!this.isOurs() || !run.claim(`file ${url}`)) return;
    if (run.isOutOfTime()) return run.missed(pathOf(url, url), 'time ran out');
    const statusOf = (method: string) =>
      tab.page.request.fetch(url, { method, maxRedirects: 0, timeout: 10_000 }).then(
        (response) => response.status(),
        () => 0,
      );
    // Some servers know no HEAD.
    const status = (await statusOf('HEAD')) >= 400 ? await statusOf('GET') : 0;
    if (status < 400 || REFUSALS[status]) return;
    this.crawl.links.setDead(url, { rule: 'dead-link', severity: 'high', outcome: `answers ${status}` });
  }

  /** A fragment that names no element may name a view, as `#about` does for a simple router. */
  private async tryFragments(): Promise<void> {
    const { session, crawl } = this;
    const { tab } = session;
    if (!this.isOurs()) return;
    const anchors = new Set(await tab.ask(readAnchors));
    const isLoose = ({ url }: Link) =>
      pageOf(url) === session.url && !anchors.has(anchorOf(url) ?? '') && anchorOf(url);
    const loose = this.links.filter(isLoose).slice(0, FRAGMENTS_TRIED);
    const start = loose.length > 0 ? (await tab.ask(readContent)).text : '';
    for (const { url } of loose) {
      await tab.ask((address) => location.assign(address), url);
      await session.rest();
      await session.report(await session.look(), [`Go to ${new URL(url).hash}`]);
      const { text, error } = await tab.ask(readContent);
      if (text === start || error) continue;
      crawl.links.addAnchors(session.url, [anchorOf(url) ?? '']);
      crawl.frontier.add({ url, depth: this.entry.depth + 1, via: 'button', hidden: true });
    }
    if (loose.length > 0) await session.open();
  }
}
