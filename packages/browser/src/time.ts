import { setTimeout as sleep } from 'node:timers/promises';

/** The work's value, or undefined if it takes longer. The work itself goes on. */
export async function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), ms);
  });
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}

/** Tries until the value is good or the time is up, and returns the last value. */
export async function retry<T>(
  limits: { ms: number; signal: AbortSignal; everyMs?: number },
  attempt: () => T | Promise<T>,
  isGood: (value: T) => boolean = Boolean,
): Promise<T> {
  const end = performance.now() + limits.ms;
  for (;;) {
    const value = await attempt();
    // A command that has been given up on must not act when the page wakes.
    limits.signal.throwIfAborted();
    if (isGood(value) || performance.now() >= end) return value;
    await sleep(limits.everyMs ?? 25);
  }
}
