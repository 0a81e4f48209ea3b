import { isLive } from './style.ts';
import { note, writeTo } from './terminal.ts';

/** Progress through many things, on stderr. Short work prints nothing. */
export function showCount(what: string): (done: number, total: number) => void {
  const live = isLive();
  const started = performance.now();
  let shownAt: number | undefined;
  return (done, total) => {
    const isLong = total >= 500 || performance.now() - started > 500;
    const isDue = shownAt === undefined ? isLong : performance.now() - shownAt > (live ? 100 : 1000);
    if (done === total && live) return writeTo(2, '\r\x1b[K');
    if (!isDue) return;
    shownAt = performance.now();
    const line = `gstack: ${done} of ${total} ${what}`;
    if (live) writeTo(2, `\r\x1b[K${line}`);
    else note(line);
  };
}
