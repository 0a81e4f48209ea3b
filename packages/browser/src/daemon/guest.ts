// What a paired remote agent may do. It has a browser context of its own, so none of the user's cookies.
import { GstackError } from '@gstack/core';
import type { Chrome } from '../chrome/chrome.ts';
import { HANDLERS, type PageCommand } from '../commands/handlers.ts';
import { visit } from '../commands/navigate.ts';
import type { Result } from '../protocol.ts';
import { failed, type Handler } from '../session/call.ts';
import { runStep } from '../session/run.ts';
import { Session } from '../session/session.ts';
import { Setup } from '../session/setup.ts';
import { FRESH } from '../state-file.ts';
import { BROWSE_COMMANDS } from '../table/commands.ts';
import type { Step } from '../table/parse.ts';
import { Queue } from './queue.ts';

export const GUEST_COMMANDS = Object.entries(BROWSE_COMMANDS).flatMap(([name, spec]) =>
  spec.remote ? name : [],
);

export function checkAllowed({ name, args, flags }: Step): void {
  const refuse = (what: string) =>
    new GstackError('policy', `${what} is not open to a paired agent.`, {
      fix: `Use: ${GUEST_COMMANDS.join(', ')}.`,
    });
  if (!GUEST_COMMANDS.includes(name)) throw refuse(name);
  const flag = ['annotate', 'output', 'session'].find((each) => flags[each] !== undefined);
  if (flag) throw refuse(`--${flag}`);
  // The clipboard is the user's.
  if (name === 'press' && /(\+(key)?v|insert|numpad0|paste)(\+|$)/i.test(args.at(-1) ?? ''))
    throw refuse('Pasting');
}

export class Guest {
  private readonly queue = new Queue();
  private readonly setup = new Setup({ ...FRESH });
  private session: Session | undefined;
  private isClosed = false;

  constructor(
    private readonly origins: string[],
    private readonly host: { root: string; chrome(): Promise<Chrome> },
  ) {}

  run(step: Step): Promise<Result> {
    return this.queue.add(async () => {
      if (this.isClosed) throw failed('The pairing has ended.');
      if (!this.session?.chrome.isRunning) this.session = await this.open();
      const { session } = this;
      await session.mend();
      await this.closeStrays(session);
      const result = await runStep(
        session,
        step,
        { cwd: this.host.root, display: {} },
        this.handlerFor(step),
      );
      await this.closeStrays(session);
      return result;
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.session?.context.close().catch(() => {});
  }

  /** A redirect gets past the route that keeps the tab on its sites. */
  private async closeStrays(session: Session): Promise<void> {
    const strays = session.tabs.filter(({ page }) =>
      page.frames().some((frame) => !this.allows(frame.url())),
    );
    if (strays.length === 0) return;
    await Promise.all(strays.map(({ page }) => page.close()));
    session.takeNews();
    session.unread = '';
    throw failed('The page led to a site that this pairing does not allow, and was closed.');
  }

  private allows(url: string): boolean {
    return /^(about:|chrome-error:|data:|$)/.test(url) || this.origins.includes(new URL(url).origin);
  }

  private handlerFor({ name, args }: Step): Handler {
    if (name !== 'goto') return HANDLERS[name as PageCommand];
    return async (call) => {
      const [word = ''] = args;
      const url = URL.canParse(word, this.origins[0]) ? new URL(word, this.origins[0]) : undefined;
      if (url && /^https?:$/.test(url.protocol) && this.allows(url.href)) return visit(call, url.href);
      throw new GstackError('policy', `This pairing may open only ${this.origins.join(', ')}.`);
    };
  }

  private async open(): Promise<Session> {
    const chrome = await this.host.chrome();
    const context = await chrome.browser.newContext({ acceptDownloads: false, serviceWorkers: 'block' });
    const isElsewhere = (url: URL) => !this.allows(url.href);
    await context.route(isElsewhere, (route) =>
      route.request().isNavigationRequest() ? route.abort('blockedbyclient') : route.fallback(),
    );
    return new Session(chrome, context, this.setup, this.host.root).start();
  }
}
