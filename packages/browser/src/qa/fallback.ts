import { identityOf, isHashRoute } from './addresses.ts';
import type { DeadEnd } from './links.ts';
import type { Content } from './probes/content.ts';
import type { Run } from './run.ts';
import { Session } from './session.ts';

const NOWHERE = 'gstack-no-such-page';

interface View {
  text: string;
  /** Two months of a calendar may read alike, but they link to different places. */
  links: string;
  markup: string;
}

/** A router answers 200 to anything. A route is dead when it shows what a made-up address shows. */
export class Fallbacks {
  private readonly run: Run;
  private readonly views = new Map<string, Promise<View | undefined>>();

  private hasRoutes = false;

  constructor(run: Run) {
    this.run = run;
  }

  /** Says so when the session's page is only the fallback. */
  async judge(session: Session, content: Content): Promise<DeadEnd | undefined> {
    const { hash, pathname, search, origin } = new URL(session.url);
    const isHash = isHashRoute(hash);
    const home = isHash ? origin + pathname + search : new URL('.', this.run.site.url).href;
    const isHome = identityOf(origin + pathname) === home && !isHash;
    if (isHome || content.asksPassword || /\/(home|all|index)\/?$|404/.test(session.url)) return undefined;

    const fallback = await this.viewAt(home + (isHash ? `${hash.split('/')[0]}/` : '') + NOWHERE);
    if (!fallback) return undefined;
    const view = await viewOf(session);
    // A "not found" page often repeats the address.
    const route = hash.replace(/^#!?/, '') || pathname;
    const wording = ({ text, links }: View) =>
      (text + links).replace(new RegExp(`[\\w/]*/${NOWHERE}`, 'g'), '').replaceAll(route, '');
    const isAlike = wording(view) === wording(fallback);
    this.hasRoutes ||= !isAlike;
    if (!isAlike) return undefined;

    const dead = { rule: 'dead-route', outcome: 'shows what any unknown address shows' };
    const start = await this.viewAt(home);
    if (start && start.text !== view.text) {
      const isRouted = await session.tab.ask(() => document.scripts.length > 0);
      const isBrief = view.text.length < Math.max(300, start.text.length);
      return { ...dead, severity: isRouted && isBrief ? 'high' : 'medium' };
    }
    // It shows the first page. So does a filter on an empty list, but then no route of the app shows another.
    return view.markup === fallback.markup
      ? { ...dead, severity: 'medium', holds: () => this.hasRoutes }
      : undefined;
  }

  private viewAt(url: string): Promise<View | undefined> {
    const view =
      this.views.get(url) ??
      Session.with(this.run, { url }, async (session) => {
        const failure = await session.open();
        const wasSentAway = url.endsWith(NOWHERE) && session.tab.page.url() !== url;
        return failure || session.tab.status() >= 400 || wasSentAway ? undefined : viewOf(session);
      });
    this.views.set(url, view);
    return view;
  }
}

function viewOf({ tab }: Session): Promise<View> {
  return tab.ask(() => ({
    text: document.body?.textContent ?? '',
    links: [...document.links].map((link) => link.getAttribute('href')).join(' '),
    markup: document.body?.innerHTML ?? '',
  }));
}
