// Follows each tab through the events that Playwright has already asked the browser for.
import { Activity } from './activity.ts';
import { PageDocument } from './document.ts';
import type { Message, Payload, Pipe, Send } from './pipe.ts';

const ISOLATED_WORLD = '__playwright_utility_world';
// A requested navigation may never start: a mailto: link, or a leave-page prompt that was refused.
const START_GRACE_MS = 300;

export class PageWatch {
  readonly activity = new Activity();
  /** By frame id. */
  readonly documents = new Map<string, PageDocument>();
  /** The page's own world in each frame. */
  readonly mainWorlds = new Map<string, string>();
  url = 'about:blank';
  /** Counts the main frame's documents. */
  loads = 0;
  windowsOpened = 0;
  hasCrashed = false;
  private loading = false;
  private requestedAt = Number.NEGATIVE_INFINITY;

  constructor(
    /** Also the id of the main frame. */
    readonly targetId: string,
    readonly send: Send,
    /** The target id of the tab that opened this one. */
    readonly openerId?: string,
  ) {}

  /** The main frame is on its way to another document. */
  get isNavigating(): boolean {
    return this.loading || performance.now() - this.requestedAt < START_GRACE_MS;
  }

  /** `send` reaches the process that the event came from: a cross-origin frame has its own. */
  handle(method: string, params: Payload, send: Send): void {
    if (method.startsWith('Page.')) this.handlePage(method, params);
    else if (method === 'Runtime.executionContextCreated') this.addWorld(params.context, send);
    else if (method === 'Runtime.executionContextsCleared') this.drop((each) => each.send === send);
    else if (method === 'Runtime.executionContextDestroyed') {
      this.drop((each) => each.world.uniqueId === params.executionContextUniqueId);
    } else if (method === 'Inspector.targetCrashed') this.hasCrashed ||= send === this.send;
    else this.activity.handle(method, params);
  }

  drop(isGone: (document: PageDocument) => boolean): void {
    for (const [frameId, document] of this.documents) {
      if (isGone(document)) this.documents.delete(frameId);
    }
  }

  private addWorld({ id, uniqueId, name, auxData }: Payload, send: Send): void {
    if (auxData?.isDefault) this.mainWorlds.set(auxData.frameId, uniqueId);
    if (name.startsWith(ISOLATED_WORLD)) {
      this.documents.set(auxData.frameId, new PageDocument(auxData.frameId, { id, uniqueId }, send));
    }
  }

  private handlePage(method: string, params: Payload): void {
    const frameId = params.frameId ?? params.frame?.id;
    const isMain = frameId === this.targetId;
    if (method === 'Page.windowOpen') this.windowsOpened++;
    if (method === 'Page.frameNavigated')
      this.activity.forgetRequests(isMain ? undefined : frameId, params.frame.loaderId);
    if (method === 'Page.frameDetached' && params.reason === 'remove') {
      this.activity.forgetRequests(frameId);
      this.mainWorlds.delete(frameId);
    }
    if (!isMain) return;
    if (method === 'Page.frameRequestedNavigation' && params.disposition === 'currentTab') {
      this.requestedAt = performance.now();
    } else if (method === 'Page.frameStartedLoading') {
      this.loading = true;
      this.requestedAt = Number.NEGATIVE_INFINITY;
    } else if (
      method === 'Page.frameStoppedLoading' ||
      (method === 'Page.lifecycleEvent' && params.name === 'DOMContentLoaded')
    ) {
      this.loading = false;
    } else if (method === 'Page.frameNavigated') {
      const { unreachableUrl, url, urlFragment = '' } = params.frame;
      this.url = unreachableUrl ?? url + urlFragment;
      this.loads++;
    } else if (method === 'Page.navigatedWithinDocument') {
      this.url = params.url;
    }
  }
}

/** Hands each event to the tab that it belongs to, also from that tab's frames and workers. */
export class Watches {
  private readonly sessions = new Map<string, { watch: PageWatch; send: Send }>();

  constructor(private readonly pipe: Pipe) {
    pipe.onEvent = (event) => this.dispatch(event);
  }

  all(): PageWatch[] {
    return [...new Set([...this.sessions.values()].map(({ watch }) => watch))];
  }

  of(targetId: string): PageWatch {
    const found = this.all().find((watch) => watch.targetId === targetId);
    if (!found) throw new Error('The tab has closed.');
    return found;
  }

  private dispatch({ method = '', params, sessionId }: Message): void {
    const source = sessionId ? this.sessions.get(sessionId) : undefined;
    if (method === 'Target.attachedToTarget') {
      const send: Send = (command, values) => this.pipe.send(command, values, params.sessionId);
      const { type, targetId, openerId } = params.targetInfo;
      const isTab = !sessionId && type === 'page';
      const watch = isTab ? new PageWatch(targetId, send, openerId) : source?.watch;
      if (watch) this.sessions.set(params.sessionId, { watch, send });
    } else if (method === 'Target.detachedFromTarget') {
      const gone = this.sessions.get(params.sessionId);
      gone?.watch.drop((document) => document.send === gone.send);
      this.sessions.delete(params.sessionId);
    } else {
      source?.watch.handle(method, params, source.send);
    }
  }
}
