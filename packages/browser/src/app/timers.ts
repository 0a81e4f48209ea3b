export interface Timers {
  /** Whether a timeout is due within this many milliseconds. */
  dueWithin(ms: number): boolean;
  /** Runs now, in order, what would have run within this many milliseconds. Says whether there was any. */
  hurry(ms: number): Promise<boolean>;
}

declare global {
  var gstackTimers: Timers;
}

/** Runs in the page, before its scripts. An error that comes after five seconds is seen without the wait. */
export function trackTimers(): void {
  const { setTimeout: later, setInterval: every, clearTimeout: cancel } = window;
  const pending = new Map<number, { due: number; repeats: boolean; run: () => void }>();
  let skipped = 0;
  const now = () => performance.now() + skipped;

  const tracked = (start: Window['setTimeout'], repeats: boolean) => {
    return (handler: TimerHandler, delay?: number, ...args: unknown[]) => {
      if (typeof handler !== 'function') return start(handler, delay);
      const run = () => {
        pending.delete(id);
        handler.apply(window, args);
      };
      const id = start(run, delay);
      pending.set(id, { due: now() + (Number(delay) || 0), repeats, run });
      return id;
    };
  };
  const clear = (id: number) => {
    pending.delete(id);
    cancel(id);
  };
  Object.assign(window, {
    setTimeout: tracked(later, false),
    setInterval: tracked(every, true),
    clearTimeout: clear,
    clearInterval: clear,
  });

  // Through a timer of its own, so that what it throws is as uncaught as it would have been.
  const inTask = (run: () => void) =>
    new Promise<void>((done) => {
      later(() => {
        done();
        run();
      });
    });

  window.gstackTimers = {
    dueWithin: (ms) => [...pending.values()].some(({ due, repeats }) => !repeats && due <= now() + ms),
    // Not the timers that these set in turn: one of those may be the timeout of a request just sent.
    async hurry(ms) {
      const horizon = now() + ms;
      const coming = [...pending].filter(([, { due }]) => due <= horizon);
      for (const [id, { due, repeats, run }] of coming.sort(([, a], [, b]) => a.due - b.due)) {
        skipped += Math.max(0, due - now());
        if (!repeats) cancel(id);
        await inTask(() => pending.has(id) && run());
      }
      return coming.length > 0;
    },
  };
}
