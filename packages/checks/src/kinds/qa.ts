import { flowFile, listFlows, qaSummary, runQa, writeQaReport } from '@gstack/browser';
import { type CheckOf, listSome } from '@gstack/core';
import type { Job, JobResult } from '../job.ts';
import { appsFor, reportFolderFor, unlessTimedOut } from '../web/job.ts';

export function run(job: Job<CheckOf<'qa'>>): Promise<JobResult> {
  return unlessTimedOut(job, explore(job));
}

async function explore(job: Job<CheckOf<'qa'>>): Promise<JobResult> {
  const { fail, maxPages, maxDepth, time, workers, act, avoid, skip, flows } = job.check;
  const { app, base } = await appsFor(job);
  const result = await runQa({
    ...{ app, base, maxPages, maxDepth, workers, act, avoid },
    flows: flows?.map((name) => flowFile(app.folder, name)) ?? listFlows(app.folder),
    failOn: fail?.severity,
    timeMs: time,
    skipRules: skip,
    shard: job.shard,
  });
  const { report } = result;
  const files = writeQaReport(reportFolderFor(job), result);
  const blocking = report.findings.filter((finding) => finding.blocking);
  const steps = blocking.map(({ message, steps }) => `${message}\n  ${steps.join(' > ')}`);
  const gaps =
    report.notReached.length > 0
      ? `; not reached: ${listSome(
          report.notReached.map(({ what }) => what),
          2,
        )}`
      : '';
  return {
    passed: report.passed,
    summary: qaSummary(report) + gaps,
    output: [...steps, ...report.notes, `Report: ${files.html}`].join('\n'),
    // The server is gone by now, so its port would only mislead. What the base has too is not this change's.
    findings: report.findings
      .filter((finding) => finding.new !== false)
      .map(({ pages: [page], steps: _steps, ...finding }) => ({ ...finding, url: page })),
    metrics: {
      pages: report.pages.length,
      actions: report.actions,
      findings: report.findings.length,
      blocking: blocking.length,
      notReached: report.notReached.length,
    },
  };
}
