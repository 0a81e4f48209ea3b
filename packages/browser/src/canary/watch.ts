import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration, plural } from '@gstack/core';
import { LoginFailure } from '../app/login.ts';
import type { Site } from '../app/open.ts';
import { parseUrl } from '../app/urls.ts';
import { keyPages, withSite } from './baseline.ts';
import { DOWN, type Reading, readPage } from './reading.ts';
import { Tally } from './tally.ts';
import {
  CANARY_DEFAULTS,
  type CanaryBaseline,
  type CanaryReport,
  type Problem,
  type WatchOptions,
} from './types.ts';

// Twice a very short time is still no wait to a person, and is within the network's own jitter.
const NOTICEABLE_MS = 200;

type Before = CanaryBaseline['pages'][number] | undefined;

/** Watches the key pages after a deploy, and alerts on what is new and lasts for two rounds. */
export async function watchCanary(options: WatchOptions): Promise<CanaryReport> {
  const {
    durationMs = CANARY_DEFAULTS.durationMs,
    intervalMs = CANARY_DEFAULTS.intervalMs,
    signal,
  } = options;
  const tally = new Tally(parseUrl(options.url), options.baseline);
  const started = Date.now();
  let paths = options.baseline?.pages.map(({ path }) => path);
  let isOvertime = false;

  for (let round = 1; !signal?.aborted; round++) {
    // A browser for each round: nothing is held while waiting, and a login is always fresh.
    const seen = await withSite(options, async (site) => {
      if (round === 1) paths = await keyPages(site, options.pages?.length ? options.pages : paths);
      return readAll(site, paths ?? [], options);
    }).catch((error: unknown) => (signal?.aborted ? [] : loginFailure(error, options)));
    if (signal?.aborted) break;

    const alerts = tally.add(seen);
    const problems = seen.flatMap((page) => page.problems).length;
    options.progress?.(`Round ${round}: ${plural(seen.length, 'page')}, ${plural(problems, 'new problem')}`);
    if (alerts.length > 0) await options.onAlert?.(alerts);
    if (alerts.length > 0 && options.stopOnAlert) break;

    const next = Math.max(started + round * intervalMs, Date.now());
    if (next > started + durationMs) {
      // What the last round was the first to see gets one more, to be confirmed or cleared.
      if (isOvertime || !tally.hasUnconfirmed()) break;
      isOvertime = true;
    }
    const waitMs = Math.min(Math.max(0, next - Date.now()), durationMs);
    await sleep(waitMs, undefined, { signal }).catch(() => {});
  }
  return tally.report({ interrupted: signal?.aborted ?? false });
}

async function readAll(site: Site, paths: string[], { baseline, signal }: WatchOptions) {
  const stop = () => void site.browser.contexts().map((context) => context.close());
  signal?.addEventListener('abort', stop);
  try {
    const seen = [];
    for (const path of paths) {
      signal?.throwIfAborted();
      const before = baseline?.pages.find((page) => page.path === path);
      seen.push({ path, ...(await readAgainst(site, path, before)) });
    }
    return seen;
  } finally {
    signal?.removeEventListener('abort', stop);
  }
}

async function readAgainst(site: Site, path: string, before: Before): Promise<Omit<Reading, 'menu'>> {
  const url = new URL(path, site.url).href;
  const isSlow = (ms = 0) =>
    before?.loadMs !== undefined && ms > before.loadMs + Math.max(before.loadMs, NOTICEABLE_MS);
  const first = await readPage(site, url);
  // One slow visit may be this machine's doing.
  const again = isSlow(first.loadMs) ? (await readPage(site, url)).loadMs : undefined;
  const loadMs = first.loadMs && Math.min(first.loadMs, again ?? first.loadMs);
  // A page that is down is never excused, even if it was down before the deploy too.
  const isOld = ({ key }: Problem) => key !== DOWN && before?.problems.some((old) => old.key === key);
  const problems = first.problems.filter((each) => !isOld(each));
  if (isSlow(loadMs)) {
    const message = `takes ${formatDuration(loadMs ?? 0)} to load, up from ${formatDuration(before?.loadMs ?? 0)}`;
    problems.push({ kind: 'slow', key: 'slow', message });
  }
  return { loadMs, problems };
}

/** After a deploy, a login that no longer works is the site's problem and not a reason to stop watching. */
function loginFailure(error: unknown, { baseline }: WatchOptions) {
  if (!baseline || !(error instanceof LoginFailure)) throw error;
  return [
    { path: 'login', problems: [{ kind: 'load-failure' as const, key: 'login', message: error.message }] },
  ];
}
