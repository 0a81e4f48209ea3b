import type { Tab } from '../app/tab.ts';
import { pathOf, sameOrigin } from '../app/urls.ts';
import { type Action, labelOf } from './actions.ts';
import { pageOf } from './addresses.ts';
import { reasonToAvoid } from './caution.ts';
import { stuckControl } from './disabled.ts';
import { aftermath, shortenSteps } from './outcome.ts';
import type { PageLinks } from './page-links.ts';
import { showsHtml } from './page-state.ts';
import { type Control, readControls, readMemory } from './probes/controls.ts';
import type { Link } from './probes/links.ts';
import { announceListeners } from './probes/listeners.ts';
import type { Session } from './session.ts';

const ACTIONS_PER_PAGE = 30;
// Of the controls with one name: so many that stand in the same setting, and so many in all.
const TWINS = 2;
const NAMESAKES = 6;
const NESTING = 3;
const TOUR = 6;

/** An action, after those that bring its control into view. */
interface Plan {
  action: Action;
  before: Action[];
}

/** Presses the page's buttons and sends its forms, and those of the menus and dialogs that they open. */
export class Explorer {
  private readonly session: Session;
  private readonly found: PageLinks;
  private readonly known = new Set<string>();
  private readonly twins = new Map<string, number>();
  private readonly namesakes = new Map<string, number>();
  // The site's frame has an allowance of its own, so a page is explored alike whether or not it came first.
  private readonly spent = { own: 0, shared: 0 };

  constructor(session: Session, found: PageLinks) {
    this.session = session;
    this.found = found;
  }

  /** Whether the page has a control of its own, or is the first to have one of the site's. */
  static async hasWork({ tab, run }: Session): Promise<boolean> {
    const controls = await controlsOf(tab);
    return controls.filter(({ shared, shape }) => !shared || run.claim(`first ${shape}`)).length > 0;
  }

  async explore(): Promise<void> {
    const { tab, run, path } = this.session;
    if (run.isOutOfTime()) return run.missed(`the controls on ${path}`, 'time ran out');
    if ((await this.session.open()) || !this.isOnSite())
      return run.missed(`the controls on ${path}`, 'the page had gone');
    // What loading brings has been reported.
    this.session.listener.take();
    const memory = await tab.ask(readMemory);
    await this.carryOut(await this.newPlans([]));
    if (this.spent.own === 0 || !this.isOnSite() || (await tab.ask(readMemory)) === memory) return;
    // A cart is filled on one page and goes wrong on another.
    if (run.claim(`tour after ${[...this.namesakes.keys()].filter((shape) => shape.startsWith('own'))}`)) {
      await this.carryOut(this.tour());
    }
  }

  private async carryOut(plans: Plan[]): Promise<void> {
    const { run, path } = this.session;
    for (let plan = plans.shift(); plan; plan = plans.shift()) {
      const { control, kind } = plan.action;
      const part = control.shared ? 'shared' : 'own';
      const what = `${labelOf(control)} on ${path}`;
      if (run.isOutOfTime()) run.missed(what, 'time ran out');
      else if (this.spent[part] >= ACTIONS_PER_PAGE)
        run.missed(what, `a page gets ${ACTIONS_PER_PAGE} actions`);
      else if (await this.reach(plan)) {
        this.spent[part]++;
        run.actions++;
        plans.unshift(...(await this.review(plan)));
      } else if (kind !== 'send-empty') run.missed(what, 'it was hidden, covered or disabled');
    }
  }

  /** Tries from where the page is now, and then from a fresh load. */
  private async reach({ action, before }: Plan): Promise<boolean> {
    const { session } = this;
    const mayGoOn = before.length > 0 || action.kind === 'follow' ? this.isOnSite() : !this.hasLeft();
    if (mayGoOn && (await session.act(action))) return true;
    if (mayGoOn && action.control.disabled && action.kind !== 'send-filled') {
      if (action.kind === 'click') await session.report(await stuckControl(session, action.control));
      return false;
    }
    if (await session.open()) return false;
    for (const earlier of before) {
      if (!(await session.act(earlier))) return false;
      await session.rest();
    }
    await session.report(await session.look());
    if (await session.act(action)) return true;
    if (action.kind === 'send-filled') await session.report(await stuckControl(session, action.control));
    return false;
  }

  /** Reports what the action caused, and plans for the controls that it brought into view. */
  private async review({ action, before }: Plan): Promise<Plan[]> {
    const { session } = this;
    const way = [...before, action];
    const added = await aftermath(session, action, (seen) => session.report(seen));
    await shortenSteps(session, way, added);
    if (!this.isOnSite()) return [];
    await this.found.read(session);
    if (action.kind === 'click' && this.hasLeft() && session.tab.response?.request().method() === 'GET') {
      this.found.arrivedAt(pageOf(session.tab.page.url()));
    }
    if (way.length >= NESTING) return [];
    const plans = await this.newPlans(way);
    // Another page gets a visit of its own. Only its forms are worth sending with what we carry.
    const isElsewhere = this.hasLeft() && !action.control.fields;
    return isElsewhere ? plans.filter((plan) => plan.action.kind === 'send-filled') : plans;
  }

  private async newPlans(before: Action[]): Promise<Plan[]> {
    const controls = (await controlsOf(this.session.tab)).filter((each) => this.isWorthTrying(each, before));
    // What is disabled now may be enabled by the rest.
    const rank = ({ shared, disabled, fields }: Control) => Number(shared) * 2 + Number(disabled && !fields);
    return controls
      .sort((a, b) => rank(a) - rank(b))
      .flatMap((control) => {
        const kinds = control.fields ? (['send-empty', 'send-filled'] as const) : (['click'] as const);
        return kinds.map((kind) => ({ action: { kind, control }, before }));
      });
  }

  private isWorthTrying(control: Control, before: Action[]): boolean {
    const { run } = this.session;
    const { shape, shared, name, hints, selector, fields } = control;
    const id = `${selector ?? fields?.[0]?.selector} ${shape}`;
    if (this.known.has(id)) return false;
    this.known.add(id);
    const reason = reasonToAvoid(`${name} ${hints}`, run.options.avoid ?? []);
    if (reason) run.missed(labelOf(control), reason);
    const group = `${shared ? 'shared' : 'own'} ${shape}`;
    // "Save" in the dialog of one card is not "Save" in that of another.
    const settings = [...before.map((action) => action.control), control].map(({ setting }) => setting);
    if (count(this.twins, `${group} ${settings.join(' ')}`) > TWINS) return false;
    const nth = count(this.namesakes, group);
    return !reason && (shared ? nth <= TWINS && run.claim(`${nth} ${shape}`) : nth <= NAMESAKES);
  }

  private tour(): Plan[] {
    const isLikely = ({ url, name }: Link) => /cart|basket|bag|checkout|order|saved|list/i.test(url + name);
    const rank = (link: Link) => Number(isLikely(link)) * 2 + Number(link.inMenu);
    const links = this.found.safe.filter((link) => rank(link) > 0 && pageOf(link.url) !== this.session.url);
    return links
      .sort((a, b) => rank(b) - rank(a))
      .slice(0, TOUR)
      .map(({ selector, name, url }) => {
        const hints = pathOf(url, this.session.url);
        const control = { selector, name, hints, shape: name, setting: '', shared: false, disabled: false };
        return { action: { kind: 'follow', control }, before: [] };
      });
  }

  private isOnSite(): boolean {
    const { tab, url } = this.session;
    return sameOrigin(tab.page.url(), url) && tab.status() < 400 && showsHtml(tab);
  }

  private hasLeft(): boolean {
    return !this.isOnSite() || pageOf(this.session.tab.page.url()) !== pageOf(this.session.url);
  }
}

function count(counts: Map<string, number>, key: string): number {
  const now = (counts.get(key) ?? 0) + 1;
  counts.set(key, now);
  return now;
}

async function controlsOf(tab: Tab): Promise<Control[]> {
  await tab.askWindows(announceListeners);
  return (await tab.askEach(readControls)).flat();
}
