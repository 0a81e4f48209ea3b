import { GstackError } from '@gstack/core';
import type { PageDocument } from '../chrome/document.ts';
import { type Request, type Result, STEP_FAILED } from '../protocol.ts';
import { type Flags, readTime, type Step } from '../table/parse.ts';
import type { Session } from './session.ts';
import type { Tab } from './tab.ts';

/** `ok: false` is for a plain "no", as from `is`. */
export type Answer = Partial<Pick<Result, 'ok' | 'message' | 'content' | 'data' | 'cut'>>;
export type Handler = (call: Call) => Promise<Answer>;
export type Caller = Pick<Request, 'cwd' | 'display'>;

const DEADLINE_MS = 30_000;
const PATIENCE_MS = 2000;

export function failed(message: string, fix?: string): GstackError {
  return new GstackError(STEP_FAILED, message, { fix });
}

/** One command being run. */
export class Call {
  readonly args: string[];
  readonly flags: Flags;
  readonly cwd: string;
  readonly startedAt = performance.now();
  readonly limitMs: number;
  /** Aborted once the command has been answered. */
  readonly signal: AbortSignal;
  /** Playwright code for this step, while a recording runs. */
  readonly code: string[] = [];
  /** Remarks to add to the answer. */
  readonly notes: string[] = [];
  /** The page has run what the action queued, so `settle` need not ask it to. */
  hasDrained = false;
  /** How things stood when the command began. */
  readonly before: { tab: Tab; url: string; windows: number; tabs: number };

  constructor(
    readonly session: Session,
    step: Step,
    caller: Caller,
    signal: AbortSignal,
  ) {
    this.args = step.args;
    this.flags = step.flags;
    this.cwd = caller.cwd;
    this.signal = signal;
    // A plain wait may be longer than the usual deadline.
    const pause = step.name === 'wait' ? readTime(step.args[0] ?? '') : undefined;
    this.limitMs = readTime(step.flags.timeout ?? '') ?? DEADLINE_MS + Math.min(pause ?? 0, 3_600_000);
    const { url, windowsOpened } = session.tab.watch;
    this.before = { tab: session.tab, url, windows: windowsOpened, tabs: session.tabsOpened };
  }

  get tab(): Tab {
    return this.session.tab;
  }

  get root(): string {
    return this.session.root;
  }

  /** Ends a little before the deadline, so that a step can fail with its own, better message. */
  get remainingMs(): number {
    return Math.max(1, this.startedAt + this.limitMs * 0.9 - performance.now());
  }

  /** How long an element gets to appear or become usable. */
  patience(usualMs = PATIENCE_MS): { ms: number; signal: AbortSignal } {
    return {
      ms: this.flags.timeout ? this.remainingMs : Math.min(usualMs, this.remainingMs),
      signal: this.signal,
    };
  }

  /** The same for one of Playwright's own actions, whose time also goes on loading its script. */
  get playwright(): { timeout: number; signal: AbortSignal } {
    return { timeout: this.patience(8000).ms, signal: this.signal };
  }

  /** The document that selectors and reading commands work in. */
  async document(frameId = this.tab.frameId): Promise<PageDocument> {
    const document = await this.tab.documentOf(frameId, this.signal);
    if (!document) throw failed('The chosen frame is gone.', 'gstack browse frame main');
    return document;
  }

  mainDocument(): Promise<PageDocument> {
    return this.document(this.tab.watch.targetId);
  }
}
