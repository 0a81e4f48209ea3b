import type { FrameLocator, Locator, Page } from 'playwright';
import type { PageDocument } from '../chrome/document.ts';
import type { PageWatch } from '../chrome/watch.ts';
import type { Carried } from '../state-file.ts';
import { retry, within } from '../time.ts';

/** An element, by its id in a document. */
export interface Located {
  document: PageDocument;
  id: number;
}

const PATIENCE_WITH_SCRIPT_MS = 2000;
const STOP_MS = 500;
const MOST_STOPS = 20;

export class Tab {
  /** The frame chosen with `frame`, until the tab loads another document. */
  frame: { id: string; loads: number } | undefined;
  /** The last snapshot of each kind, for `snapshot -D`. */
  readonly snapshots = new Map<string, string[]>();
  /** The `<iframe>` element of each frame that has been entered. */
  private readonly owners = new Map<string, Located>();
  private reported = { url: 'about:blank', loads: 0 };
  private hasOwnAgent = false;

  constructor(
    readonly number: number,
    readonly page: Page,
    readonly watch: PageWatch,
  ) {}

  get frameId(): string {
    return this.frame?.loads === this.watch.loads ? this.frame.id : this.watch.targetId;
  }

  /** Waits, since between two documents a frame has none. */
  documentOf(frameId: string, signal: AbortSignal): Promise<PageDocument | undefined> {
    const ms = frameId === this.watch.targetId ? Number.POSITIVE_INFINITY : 1000;
    return retry({ ms, signal, everyMs: 5 }, () => {
      if (this.watch.hasCrashed) throw new Error('The page has crashed.');
      if (this.page.isClosed()) throw new Error('The tab has closed.');
      return this.watch.documents.get(frameId);
    });
  }

  /** The id of the frame in an `<iframe>`. Playwright can reach into it from then on. */
  async enter(owner: Located): Promise<string | undefined> {
    const frameId = await owner.document.frameIn(owner.id);
    for (const [known, { document }] of this.owners) {
      if (this.watch.documents.get(document.frameId) !== document) this.owners.delete(known);
    }
    if (frameId) this.owners.set(frameId, owner);
    return frameId;
  }

  ownerOf(document: PageDocument): Located | undefined {
    return this.owners.get(document.frameId);
  }

  rootOf(document: PageDocument): Page | FrameLocator {
    const owner = this.ownerOf(document);
    return owner ? this.locatorOf(owner).contentFrame() : this.page;
  }

  locatorOf({ document, id }: Located): Locator {
    return this.rootOf(document).locator(`gstack=${id}`);
  }

  find(ref: number): Located | undefined {
    for (const document of this.watch.documents.values()) {
      const id = document.refs.indexOf(ref);
      if (id > 0) return { document, id };
    }
    return undefined;
  }

  async dress({ viewport, userAgent }: Carried): Promise<void> {
    await this.page.setViewportSize(viewport);
    if (userAgent || this.hasOwnAgent)
      await this.watch.send('Emulation.setUserAgentOverride', { userAgent: userAgent ?? '' });
    this.hasOwnAgent = Boolean(userAgent);
  }

  async responds(ms: number): Promise<boolean> {
    const answered = this.watch.send('Runtime.evaluate', { expression: '0' }).catch(() => true);
    return (await within(ms, answered)) !== undefined;
  }

  /** A page in an endless loop cannot even be left. True when a script had to be stopped. */
  async unstick(): Promise<boolean> {
    // A page does not answer during a navigation either, and then the next navigation replaces that one.
    if (this.watch.isNavigating) await this.watch.send('Page.stopLoading').catch(() => {});
    if (await this.responds(PATIENCE_WITH_SCRIPT_MS)) return false;
    // Its timers would start the loop again, and one may do so before the page has heard that they are off.
    const muted = Promise.allSettled([
      this.watch.send('Emulation.setScriptExecutionDisabled', { value: true }),
    ]);
    for (let tries = 0; tries < MOST_STOPS; tries++) {
      const stopped = Promise.allSettled([muted, this.watch.send('Runtime.terminateExecution')]);
      if ((await within(STOP_MS, stopped)) && (await this.responds(STOP_MS))) break;
    }
    await this.page.goto('about:blank');
    await this.watch.send('Emulation.setScriptExecutionDisabled', { value: false });
    return true;
  }

  /** Says where the tab has gone, once. */
  takeMove(): string[] {
    const { url, loads } = this.watch;
    const before = this.reported;
    this.reported = { url, loads };
    if (url !== before.url) return [`navigated: ${url}`];
    return loads === before.loads ? [] : [`loaded again: ${url}`];
  }
}
