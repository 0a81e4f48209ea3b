import { setTimeout as sleep } from 'node:timers/promises';
import { GstackError } from '@gstack/core';
import type { Site } from '../app/open.ts';
import { Tab, Unresponsive } from '../app/tab.ts';
import { pathOf } from '../app/urls.ts';
import { replayFlow } from '../flow/replay.ts';
import { countTraffic } from './traffic.ts';
import type { Sample } from './types.ts';
import { INP_KEY, vitalsScript } from './vitals.ts';

/** Work that a page puts off for up to this long after it has loaded is still part of loading. */
const TAIL_MS = 1000;
const PAINT_MS = 3000;

/** The app's fault, not the tool's: it fails the benchmark. */
export class BadSample extends Error {
  readonly rule: string;

  constructor(rule: string, message: string) {
    super(message);
    this.rule = rule;
  }
}

/** A first visit: new cookies, an empty cache. */
export function samplePage(site: Site, url: string): Promise<Sample> {
  return measured(site, async (tab) => {
    const traffic = await countTraffic(tab.devtools, site.url);
    const failure = await tab.load(url);
    if (failure) {
      throw new GstackError('tool', `Could not load ${url}: ${failure}`, {
        fix: 'Check that the app runs there.',
      });
    }
    if (tab.status() >= 400) throw new BadSample('bad-status', `answers ${tab.status()}`);
    await tab.settle();
    const end = Date.now() + TAIL_MS;
    const isPending = () => tab.askPage((ms) => window.gstackTimers?.dueWithin(ms), end - Date.now());
    while (Date.now() < end && (await isPending())) await tab.settle();
    await tab.settle();

    const timings = await paintedVitals(tab);
    const asksPassword = await tab.ask(() => document.querySelector('input[type=password]') !== null);
    if (asksPassword && new URL(tab.page.url()).pathname !== new URL(url).pathname && url !== site.url) {
      throw new BadSample('bad-status', `redirects to the login at ${pathOf(tab.page.url(), url)}`);
    }
    const sample = traffic();
    return { ...sample, metrics: { ...timings, ...sample.metrics } };
  });
}

async function paintedVitals(tab: Tab) {
  const deadline = Date.now() + PAINT_MS;
  for (;;) {
    const vitals = (await tab.askPage(() => window.gstackVitals)) ?? {};
    if (vitals.ttfb !== undefined && vitals.fcp !== undefined && vitals.lcp !== undefined) return vitals;
    if (Date.now() > deadline) {
      // A canvas, or text that fades in, is painted without being anyone's largest paint.
      if (vitals.fcp !== undefined) return { ...vitals, lcp: vitals.fcp };
      throw new BadSample('missing-measurement', 'painted nothing, so it has no FCP or LCP');
    }
    await sleep(25);
  }
}

/** The slowest answer to a click or a key during the flow. */
export function sampleFlow(site: Site, file: string): Promise<Sample> {
  return measured(site, async (tab) => {
    const result = await replayFlow(file, tab.page, { baseUrl: site.url });
    if (!result.passed) throw new BadSample('flow', `fails: ${result.message.split('\n')[0]}`);
    // The last interaction is timed once it has been painted, and reported when the page is idle.
    await tab.settle(100);
    await tab.ask(() => new Promise<void>((done) => requestIdleCallback(() => done(), { timeout: 1000 })));
    const inp = await tab.ask((key) => sessionStorage.getItem(key), INP_KEY);
    if (inp === null)
      throw new BadSample('missing-measurement', 'has no click or key press, so it has no INP');
    return { metrics: { inp: Number(inp) }, resources: {}, missing: [] };
  });
}

async function measured(site: Site, take: (tab: Tab) => Promise<Sample>): Promise<Sample> {
  const tab = await Tab.open(site);
  try {
    await tab.page.addInitScript(vitalsScript());
    return await take(tab);
  } catch (error) {
    throw error instanceof Unresponsive ? new BadSample('missing-measurement', 'stops responding') : error;
  } finally {
    await tab.close();
  }
}
