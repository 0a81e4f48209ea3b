import { join } from 'node:path';
import { GstackError, readText, writeAtomic } from '@gstack/core';
import type { BenchmarkReport, SavedRun } from './types.ts';

export const SAVED_RUNS = '.gstack/benchmarks.json';
const KEPT = 200;

/** The runs that `--save` has kept, oldest first. */
export function readSavedRuns(root: string): SavedRun[] {
  const text = readText(join(root, SAVED_RUNS));
  if (text === undefined) return [];
  const isRun = (run: SavedRun) =>
    run.savedAt && run.pages.every((page) => page.name && page.metrics && page.resources);
  try {
    const { version, runs } = JSON.parse(text);
    if (version === 1 && runs.every(isRun)) return runs;
  } catch {
    // Reported below, like any other content that is not ours.
  }
  throw new GstackError('input', `${SAVED_RUNS} is damaged, or was written by a newer gstack.`, {
    fix: 'Restore it from git, upgrade gstack, or delete it to start a new trend.',
  });
}

export function saveRun(root: string, report: BenchmarkReport, commit: string | undefined): SavedRun[] {
  const pages = report.pages.map(({ name, results, resources }) => ({
    name,
    metrics: Object.fromEntries(results.map(({ metric, head }) => [metric, head.median])),
    resources,
  }));
  const runs = [...readSavedRuns(root), { savedAt: new Date().toISOString(), commit, pages }].slice(-KEPT);
  // A line for each run keeps diffs short.
  const lines = runs.map((run) => JSON.stringify(run)).join(',\n');
  writeAtomic(join(root, SAVED_RUNS), `{"version":1,"runs":[\n${lines}\n]}\n`);
  return runs;
}
