import {
  BENCHMARK_AGAIN,
  benchmarkSummary,
  flowFile,
  pathOf,
  runBenchmark,
  writeBenchmarkReport,
} from '@gstack/browser';
import { type CheckOf, GstackError } from '@gstack/core';
import type { Job, JobResult } from '../job.ts';
import { appsFor, reportFolderFor, unlessTimedOut } from '../web/job.ts';

export function run(job: Job<CheckOf<'benchmark'>>): Promise<JobResult> {
  return unlessTimedOut(job, measure(job));
}

async function measure(job: Job<CheckOf<'benchmark'>>): Promise<JobResult> {
  const { pages, flow, budgets, thresholds, time } = job.check;
  const { app, ...base } = await appsFor(job);
  const report = await runBenchmark({
    ...base,
    app: { ...app, pages: pages ?? app.pages },
    flow: flow && flowFile(app.folder, flow),
    budgets,
    thresholds,
    timeMs: time,
  });
  const files = writeBenchmarkReport(reportFolderFor(job), report);
  if (report.inconclusive) throw new GstackError('state', report.notes.join(' '), { fix: BENCHMARK_AGAIN });
  const hints = new Set(report.findings.flatMap(({ fix }) => fix ?? []));
  return {
    passed: report.passed,
    summary: [benchmarkSummary(report), report.notes.join(' ')].filter(Boolean).join('. '),
    output: [...hints, `Report: ${files.html}`].join('\n'),
    findings: report.findings.map(({ url = report.url, ...finding }) => ({
      ...finding,
      url: pathOf(url, url),
    })),
    metrics: report.metrics,
  };
}
