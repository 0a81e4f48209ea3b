import { ProbeFailure, Tab, Unresponsive } from '../app/tab.ts';
import { pathOf } from '../app/urls.ts';
import { type Action, perform } from './actions.ts';
import { Fence } from './fence.ts';
import { Listener } from './listener.ts';
import { findBrokenImages, findLeakedValues } from './probes/content.ts';
import { finishAnimations, installDom, mark } from './probes/dom.ts';
import { trackListeners } from './probes/listeners.ts';
import type { Run } from './run.ts';
import type { Observation, QaFinding } from './types.ts';

const MOST_LOADS = 3;
const DELETES = /delete|remove|destroy|clear|archive/i;

/** One visitor's stay on a page: it remembers its steps, and reports what it sees with them. */
export class Session {
  readonly run: Run;
  readonly tab: Tab;
  /** The page that the visit is about. */
  url: string;
  readonly steps: string[] = [];
  readonly fence = new Fence();
  readonly listener: Listener;
  trigger: QaFinding['trigger'] = 'load';

  /** Runs `use` with a new visitor. A saved flow goes unfenced: the team has chosen its steps. */
  static async with<T>(
    run: Run,
    { url, fenced = true, site = run.site }: { url: string; fenced?: boolean; site?: Run['site'] },
    use: (session: Session) => Promise<T>,
  ): Promise<T> {
    const session = new Session(run, await Tab.open(site), url);
    try {
      await Promise.all([
        session.tab.install(installDom),
        run.acts && session.tab.page.addInitScript(trackListeners),
        session.listener.listenTo(session.tab),
        fenced && session.fence.surround(session.tab, site.url),
      ]);
      return await use(session);
    } finally {
      await session.tab.close();
    }
  }

  private constructor(run: Run, tab: Tab, url: string) {
    this.run = run;
    this.tab = tab;
    this.url = url;
    this.listener = new Listener(run.site.url);
    tab.page.on('response', (response) => {
      const method = response.request().method();
      const deletes =
        method === 'DELETE' || (method !== 'GET' && DELETES.test(response.url() + this.steps.at(-1)));
      run.hasDeleted ||= this.fence.acting && deletes && response.status() < 400;
    });
  }

  get path(): string {
    return pathOf(this.url, this.run.site.url);
  }

  /** A page that hangs is a finding, and one that defeats our probes is a gap. Neither ends the run. */
  async survive(work: () => Promise<void>): Promise<string | undefined> {
    try {
      await work();
      return undefined;
    } catch (error) {
      if (error instanceof ProbeFailure) {
        this.run.missed(this.path, `looking at it failed (${error.message.split('\n')[0]})`);
        return `${this.path} could not be looked at.`;
      }
      if (!(error instanceof Unresponsive) && !/crashed/.test(String(error))) throw error;
      const message = `${this.path} stops responding.`;
      await this.report([{ rule: 'unresponsive', severity: 'high', message, key: this.path }]);
      return message;
    }
  }

  /** Gives the browser's reason when the page does not load. */
  async open(): Promise<string | undefined> {
    this.fence.acting = false;
    this.listener.sentForm = false;
    this.steps.push(`Open ${this.path}`);
    for (let load = 1; load <= MOST_LOADS; load++) {
      const failure = await this.tab.load(this.url);
      if (failure) return failure;
      await this.rest();
      if (!this.listener.isOutdated) break;
    }
    // What still goes wrong by now is the app's doing.
    this.listener.isOutdated = false;
    return undefined;
  }

  async act(action: Action): Promise<boolean> {
    this.trigger = 'action';
    this.fence.acting = true;
    this.fence.take();
    this.listener.sentForm ||= action.control.fields !== undefined;
    return perform(this.tab, action, this.steps);
  }

  /** Waits for the page, and for what it has put off. `look` sees it before its timers have run, and after. */
  async rest(look?: () => Promise<void>): Promise<void> {
    const isIdle = await this.tab.settle();
    await this.tab.askEach(finishAnimations);
    await look?.();
    if (!isIdle || !(await this.tab.hurry())) return;
    await this.tab.askEach(finishAnimations);
    await look?.();
  }

  /** What has gone wrong since the last look. */
  async look(): Promise<Observation[]> {
    const isOurs = await this.tab.ask(
      () => window.gstackDom !== undefined && location.protocol.startsWith('http'),
    );
    const [leaked, images] = isOurs
      ? await Promise.all([this.tab.askEach(findLeakedValues), this.tab.askEach(findBrokenImages)])
      : [[], []];
    const heard = this.listener
      .take()
      .map((each) =>
        each.status === 404 && each.rule === 'failed-request' && each.severity === 'high'
          ? { ...each, severity: this.run.missingSeverity() }
          : each,
      );
    const isShownBroken = (address?: string) => images.flat().some((image) => image.address === address);
    return [...heard.filter(({ address }) => !isShownBroken(address)), ...images.flat(), ...leaked.flat()];
  }

  /** Gives the findings that had not been seen before. */
  async report(observations: Observation[], moreSteps: string[] = []): Promise<QaFinding[]> {
    const added: QaFinding[] = [];
    for (const seen of observations) {
      const finding = await this.run.findings.add(seen, {
        url: this.tab.page.url().startsWith('http') ? this.tab.page.url() : this.url,
        page: this.url,
        steps: [...this.steps, ...moreSteps],
        trigger: this.trigger,
        picture: () => this.picture(seen.rule === 'unresponsive' ? undefined : seen),
      });
      if (finding) added.push(finding);
    }
    return added;
  }

  /** The window, with the element outlined. A finding stands without one, so a failure here is passed over. */
  async picture(of?: { selector?: string }): Promise<Buffer | undefined> {
    if (!of) return undefined;
    try {
      await this.tab.ask(mark, of.selector);
      const image = await this.tab.page.screenshot({
        type: 'jpeg',
        quality: 55,
        caret: 'initial',
        timeout: 10_000,
      });
      await this.tab.ask(mark);
      return image;
    } catch {
      return undefined;
    }
  }
}
