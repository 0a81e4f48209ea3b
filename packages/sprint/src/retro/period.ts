import { GstackError, parseDuration } from '@gstack/core';

export const DAY_MS = 86_400_000;

/** In milliseconds. It holds its start, and not its end. */
export interface Period {
  start: number;
  end: number;
}

export function isWithin({ start, end }: Period, time: number): boolean {
  return start <= time && time < end;
}

export function periodBefore({ start, end }: Period): Period {
  return { start: 2 * start - end, end: start };
}

/** `since` is a length of time before the end, or a date. A date without a zone is this machine's. */
export function parsePeriod(since: string, until?: string, now = Date.now()): Period {
  const end = until === undefined ? now : momentOf('--until', until, now);
  const start = momentOf('--since', since, end);
  if (start < end) return { start, end };
  throw new GstackError('usage', `The period is empty: it starts at ${since} and ends ${until ?? 'now'}.`, {
    fix: 'Give --since an earlier time.',
  });
}

function momentOf(option: string, written: string, from: number): number {
  const text = written.trim();
  const length = parseDuration(text.replace(/^(\d+) ?y$/, (_, years) => `${years * 365}d`));
  // `1m` is a minute, and whoever types it here means a month.
  const moment = length === undefined ? dateOf(text) : /[hdwy]$/.test(text) ? from - length : Number.NaN;
  if (!Number.isNaN(new Date(2 * moment - from).getTime())) return moment;
  throw new GstackError('usage', `${option} cannot be "${written}".`, {
    fix: 'Give hours, days, weeks or years, such as 24h, 30d, 2w or 1y, or a date such as 2026-03-01.',
  });
}

function dateOf(text: string): number {
  const [, day, time = 'T00:00'] = /^(\d{4}-\d\d-\d\d)([T ]\d\d:\d\d.*)?$/.exec(text) ?? [];
  // JavaScript reads 30 February as a day in March.
  const exists = day && new Date(day).toJSON()?.startsWith(day);
  return exists ? Date.parse(`${day}T${time.slice(1)}`) : Number.NaN;
}
