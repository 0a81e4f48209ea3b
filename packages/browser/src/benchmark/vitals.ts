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

  // Chromium often leaves out long tasks that come before the first paint, so a beat that they hold up times them.
  const BEAT_MS = 5;
  let last = performance.now();
  // Taken now: a page may bring a `scheduler` of its own.
  const post = scheduler.postTask.bind(scheduler);
  const beat = () => {
    const now = performance.now();
    values.tbt = (values.tbt ?? 0) + Math.max(0, now - last - BEAT_MS / 2 - 50);
    last = now;
    void post(beat, { priority: 'user-blocking', delay: BEAT_MS });
  };
  beat();
}
