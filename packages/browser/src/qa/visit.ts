import { pathOf, sameOrigin } from '../app/urls.ts';
import { identityOf, pageOf } from './addresses.ts';
import { Explorer } from './explore.ts';
import type { Fallbacks } from './fallback.ts';
import type { Entry } from './frontier.ts';
import { inspect } from './inspect.ts';
import { type DeadEnd, REFUSALS } from './links.ts';
import { PageLinks, type SiteMap } from './page-links.ts';
import { contentOf, showsHtml } from './page-state.ts';
import type { Session } from './session.ts';

export interface Crawl extends SiteMap {
  fallbacks: Fallbacks;
  /** The pages that have been read, and whose controls are still to be tried. */
  toExplore: { url: string; links: PageLinks }[];
  /** Why each page that was to be a start could not be inspected. */
  failures: string[];
}

/** Reads one page: is it there, what is wrong with it, and where does it lead? */
export class Visit {
  private readonly session: Session;
  private readonly entry: Entry;
  private readonly crawl: Crawl;
  private readonly isOurs: boolean;

  constructor(session: Session, entry: Entry, crawl: Crawl) {
    this.session = session;
    this.entry = entry;
    this.crawl = crawl;
    this.isOurs = session.run.inspects(entry);
  }

  async carryOut(): Promise<void> {
    const { session } = this;
    if (!(await this.arrive())) return;
    const links = new PageLinks(this.entry, this.crawl);
    await links.read(session);
    if (this.isOurs) {
      await inspect(session);
      await links.read(session);
      if (session.run.acts && (await Explorer.hasWork(session)))
        this.crawl.toExplore.push({ url: session.url, links });
      await links.tryFragments(session);
    }
    this.count();
  }

  private count(): void {
    const { run, path } = this.session;
    run.reached++;
    if (this.isOurs) run.pages.push(path);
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
    const missing = session.run.missingSeverity();
    if (status >= 500)
      return this.fail({ rule: 'error-page', severity: 'high', outcome: `answers ${status}` });
    if (status >= 400)
      return this.fail({ rule: 'dead-link', severity: missing, outcome: `answers ${status}` });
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
        severity: isMissing ? missing : 'high',
        outcome: content.error ? `shows "${content.error}"` : 'is blank',
      });
    }
    if (identityOf(landed) !== identityOf(pageOf(entry.url)))
      return this.follow(landed, content.asksPassword);

    const deadRoute = entry.via === 'link' && (await this.crawl.fallbacks.judge(session, content));
    if (deadRoute) await this.fail(deadRoute);
    if (deadRoute && deadRoute.severity === 'high') return false;
    if (content.hollow && this.isOurs) {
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
    if (entry.via === 'link' && this.isOurs) {
      crawl.links.setDead(entry.url, { ...deadEnd, picture: await session.picture({}) });
    } else if (entry.via === 'start') {
      await session.report([{ ...deadEnd, message, key: session.path }]);
      // A page that is there but shows nothing, or an error, has been reached and judged.
      if (session.tab.response?.ok()) this.count();
      else crawl.failures.push(message);
    }
    return false;
  }
}
