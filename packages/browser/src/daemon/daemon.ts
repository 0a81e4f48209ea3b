import { GstackError, listSome, messageOf, plural } from '@gstack/core';
import { Chrome } from '../chrome/chrome.ts';
import { HANDLERS, type PageCommand } from '../commands/handlers.ts';
import { sandboxIsOn } from '../launch.ts';
import type { Reply, Request, Result } from '../protocol.ts';
import { type Answer, type Call, failed, type Handler } from '../session/call.ts';
import { present } from '../session/present.ts';
import { runStep } from '../session/run.ts';
import { Session } from '../session/session.ts';
import { Setup } from '../session/setup.ts';
import type { DaemonState } from '../state-file.ts';
import type { Step } from '../table/parse.ts';
import { moveSession } from './move.ts';
import type { Pairing } from './pairing.ts';
import { Queue } from './queue.ts';

/** Owns the browser, and runs the user's commands in it one at a time. */
export class Daemon {
  readonly queue = new Queue();
  lastUsedAt = Date.now();
  private readonly setup: Setup;
  private session: Session | undefined;
  private starting: Promise<Session> | undefined;
  private pairing: Pairing | undefined;
  private notices: string[] = [];
  /** Noted after each command: by the time a browser is known to be dead, its tabs are gone. */
  private browserHolds: string[] = [];

  constructor(private readonly state: DaemonState) {
    this.setup = new Setup(state.carried);
    if (!sandboxIsOn())
      this.notices.push(
        `Chromium's sandbox is off: ${process.getuid?.() === 0 ? 'it cannot start as root' : 'GSTACK_BROWSER_SANDBOX says so'}.`,
      );
  }

  get hasStarted(): boolean {
    return this.session !== undefined;
  }

  /** What would be lost with the daemon, in words. */
  get holds(): string[] {
    const { headers, routes, recording } = this.setup;
    return [
      ...this.browserHolds,
      ...(headers.length > 0 ? [plural(headers.length, 'header')] : []),
      ...(routes.size > 0 ? [plural(routes.size, 'route')] : []),
      ...(recording ? ['the recording'] : []),
      ...(this.pairing?.isOn ? ['the pairing'] : []),
    ];
  }

  /** `isWanted` turns false when the caller has gone, and its remaining steps are then dropped. */
  async answer(request: Request, isWanted: () => boolean): Promise<Reply> {
    const results: Result[] = [];
    const runAll = async () => {
      for (const step of request.steps) {
        if (!isWanted() || results.at(-1)?.ok === false) break;
        results.push(await this.run(step, request));
      }
    };
    // It must answer while a page is stuck.
    await (request.steps.every((step) => step.name === 'status') ? runAll() : this.queue.add(runAll));
    this.lastUsedAt = Date.now();
    return { results, notices: this.notices.splice(0) };
  }

  /** The live session; a browser that has died is replaced. */
  ready(): Promise<Session> {
    if (this.session?.chrome.isRunning) return Promise.resolve(this.session);
    this.starting ??= this.start().finally(() => {
      this.starting = undefined;
    });
    return this.starting;
  }

  async close(): Promise<void> {
    await this.session?.chrome.kill();
  }

  private async start(): Promise<Session> {
    const { carried } = this.setup;
    if (this.session) {
      const lost =
        this.browserHolds.length > 0 ? `Lost: ${this.browserHolds.join('; ')}.` : 'It held nothing.';
      this.notices.push(
        `The browser had crashed or been killed. ${lost} Started a new one, with the same settings.`,
      );
      this.browserHolds = [];
      await this.session.chrome.kill();
    }
    const launch = () => Chrome.start(this.state.folder, { headed: Boolean(carried.headed) });
    const chrome = await launch().catch((error) => {
      if (!carried.headed) throw error;
      carried.headed = false;
      this.notices.push('The visible window could not be opened again, so this browser is headless.');
      return launch();
    });
    this.session = await new Session(
      chrome,
      await chrome.firstContext(),
      this.setup,
      this.state.root,
    ).start();
    return this.session;
  }

  private async run(step: Step, request: Request): Promise<Result> {
    try {
      if (step.name === 'status') return this.status();
      const session = await this.ready();
      this.notices.push(...(await session.mend()));
      const result = await runStep(session, step, request, this.handlerFor(step, request));
      if (this.session?.chrome.isRunning) this.browserHolds = holdsOf(this.session);
      return result;
    } catch (error) {
      const { code, fix } =
        error instanceof GstackError ? error : { code: 'tool', fix: 'gstack browse restart' };
      return { command: step.name, ok: false, error: { code, message: messageOf(error), fix } };
    }
  }

  private handlerFor({ name }: Step, { display }: Request): Handler {
    if (name === 'restart') return async () => ({ message: 'Restarted.' });
    if (name === 'pair') return (call) => this.pair(call);
    if (name === 'handoff') {
      const message =
        'A window is open. Ask the person to do their part in it, then run: gstack browse resume';
      return (call) => this.move(call, { headed: true, env: display }, message);
    }
    if (name === 'resume')
      return (call) => this.move(call, { headed: false }, 'Resumed. Refs from before are stale.');
    return HANDLERS[name as PageCommand];
  }

  /** The old browser goes only once the new one has everything. */
  private async move(
    { session, signal }: Call,
    options: Parameters<typeof Chrome.start>[1],
    message: string,
  ): Promise<Answer> {
    const { carried } = this.setup;
    if (options.headed && carried.headed) return { message };
    if (!options.headed && !carried.headed) throw failed('There was no handoff to resume from.');
    const chrome = await Chrome.start(this.state.folder, options);
    try {
      const moved = await moveSession(session, chrome);
      signal.throwIfAborted();
      this.session = moved;
    } catch (error) {
      await chrome.kill();
      throw error;
    }
    carried.headed = options.headed;
    await session.chrome.kill();
    session.takeNews();
    this.session.tab.takeMove();
    return { message: `${message}\nAt ${this.session.tab.watch.url}` };
  }

  private async pair(call: Call): Promise<Answer> {
    const wasOn = this.pairing?.isOn;
    await this.pairing?.end();
    if (call.flags.revoke) return { message: wasOn ? 'The pairing has ended.' : 'There is no pairing.' };
    if (wasOn) call.notes.push('The earlier token no longer works.');
    const { Pairing } = await import('./pairing.ts');
    const [pairing, answer] = await Pairing.start(call, {
      root: this.state.root,
      chrome: async () => (await this.ready()).chrome,
      touch: () => {
        this.lastUsedAt = Date.now();
      },
    });
    this.pairing = pairing;
    return answer;
  }

  private status(): Result {
    const { session, holds } = this;
    const chrome = session?.chrome.isRunning ? session.chrome : undefined;
    const data = {
      running: true,
      pid: process.pid,
      memoryMb: Math.round(process.memoryUsage.rss() / 2 ** 20),
      busy: this.queue.length > 0,
      browser: chrome && {
        pid: chrome.child.pid,
        program: chrome.program,
        version: chrome.browser.version(),
      },
      headed: Boolean(this.setup.carried.headed),
      sandbox: sandboxIsOn(),
      holds,
    };
    const mode = `${data.headed ? 'visible' : 'headless'}, sandbox ${data.sandbox ? 'on' : 'off'}`;
    const absent = session ? 'it has died; the next command starts another' : 'starting';
    const message = [
      `Running${data.busy ? ', and busy' : ''} (pid ${data.pid}, ${data.memoryMb} MB).`,
      `Browser: ${data.browser ? `${data.browser.program} ${data.browser.version} (pid ${data.browser.pid}, ${mode})` : absent}.`,
      `Holds: ${holds.join('; ') || 'nothing'}.`,
    ];
    const result = { command: 'status', ok: true, message: message.join('\n'), data };
    return session ? present(session, result, { all: true }) : result;
  }
}

// These words go into a file, so queries, which may hold tokens, are left out.
function holdsOf({ tabs, setup }: Session): string[] {
  const urls = tabs
    .map(({ watch }) => setup.secrets.hide(watch.url.replace(/[?#].*/s, '')).slice(0, 200))
    .filter((url) => url !== 'about:blank');
  const pages = urls.length > 0 ? [`${plural(urls.length, 'tab')} (${listSome(urls)})`] : [];
  return [...pages, 'any cookies, storage and refs'];
}
