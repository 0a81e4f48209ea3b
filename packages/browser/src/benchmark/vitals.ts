import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { type Metrics, packageFile, type Timing } from '@gstack/core';
import type * as WebVitals from 'web-vitals';

declare global {
  var gstackVitals: Metrics;
}

/** Kept across the pages of a flow. */
export const INP_KEY = 'gstack-inp';

let script: string | undefined;

/** What every measured page runs first. */
export function vitalsScript(): string {
  const folder = dirname(createRequire(packageFile('package.json')).resolve('web-vitals'));
  script ??= `(() => {${readFileSync(join(folder, 'web-vitals.iife.js'), 'utf8')}\n;(${watch})(webVitals, '${INP_KEY}')})()`;
  return script;
}

function watch(vitals: typeof WebVitals, inpKey: string): void {
  if (window !== top) return;
  const values: Metrics = { cls: 0, tbt: 0 };
  window.gstackVitals = values;
  for (const on of [vitals.onTTFB, vitals.onFCP, vitals.onLCP, vitals.onCLS]) {
    on(({ name, value }) => Object.assign(values, { [name.toLowerCase() as Timing]: value }), {
      reportAllChanges: true,
    });
  }
  const keepWorst = ({ value }: { value: number }) =>
    sessionStorage.setItem(inpKey, String(Math.max(value, Number(sessionStorage.getItem(inpKey)))));
  vitals.onINP(keepWorst, { reportAllChanges: true, durationThreshold: 16 });

  // From the start of loading, not from the first paint: a script that holds that paint back blocks too.
  const tasks: PerformanceEntry[] = [];
  // The browser does not report the task that we start in, which may go on to run the page's inline scripts.
  const first = { start: performance.now(), end: 0 };
  const addUp = () => {
    const reported = tasks.filter(({ startTime, duration }) => startTime + duration / 2 < first.end);
    const unreported = reported.reduce((left, { duration }) => left - duration, first.end - first.start);
    const durations = [unreported, ...tasks.map(({ duration }) => duration)];
    values.tbt = durations.reduce((sum, duration) => sum + Math.max(0, duration - 50), 0);
  };
  const endFirst = () => {
    first.end = performance.now();
    addUp();
  };
  void scheduler.postTask(endFirst, { priority: 'user-blocking' });
  new PerformanceObserver((list) => {
    tasks.push(...list.getEntries());
    addUp();
  }).observe({ type: 'longtask', buffered: true });
}
