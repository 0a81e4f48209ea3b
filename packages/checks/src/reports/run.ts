// Turns the reports that a command writes into findings and metrics.
import {
  addedLines,
  type CheckOf,
  Content,
  digestOf,
  type Finding,
  GstackError,
  isAskedFor,
  isBlocking,
  isRegular,
  listSome,
  maskSecrets,
  plural,
  readCache,
  writeCache,
} from '@gstack/core';
import type { Job, JobResult } from '../job.ts';
import { awaitReports, type Reports } from './files.ts';
import { type LineCoverage, percentRun } from './lcov.ts';
import type { Ranged } from './sarif.ts';

type ReportingJob = Job<CheckOf<'run' | 'script'>>;
type Execute = (job: ReportingJob) => Promise<JobResult>;

const LONGEST_MESSAGE = 500;
const COVERAGES_KEPT = 50;

export async function runWithReports(job: ReportingJob, execute: Execute): Promise<JobResult> {
  const { check, context } = job;
  const { result, reports } = await collect(job, execute);
  if (!reports) return result;

  const files = context.files.filter(({ to }) => isRegular(to));
  const added = new Map(addedLines(context.repo, files).map((lines, at) => [files[at]?.path, lines]));
  const results = reports.results?.filter((finding) => isInChange(finding, added));
  // A test that fails is the change's concern wherever it stands.
  const findings = [...reports.failures, ...(results ?? [])].map(forRecord);
  const metrics = {
    ...reports.counts,
    ...(results && { findings: results.length }),
    ...(reports.coverage && coverageMetrics(reports.coverage, added)),
  };
  const drop =
    metrics.coverage !== undefined && result.passed ? await dropFromBase(job, execute, metrics.coverage) : {};
  const blocking = check.fail ? findings.filter((finding) => isBlocking(finding, check.fail)) : [];
  const summary = [
    result.summary,
    reports.counts && `${plural(reports.counts.tests, 'test')}, ${reports.counts.testsFailed} failed`,
    results && `${plural(results.length, 'finding')} in the change`,
    metrics.coverage !== undefined && `${metrics.coverage}% of lines covered`,
    !drop && 'the base wrote no coverage to compare with',
  ];
  return {
    ...result,
    passed: result.passed && blocking.length === 0,
    summary: summary.filter(Boolean).join('; '),
    metrics: { ...metrics, ...drop },
    findings,
  };
}

/** A command that failed may have died before it wrote its reports. One that passed has no excuse. */
async function collect(
  job: ReportingJob,
  execute: Execute,
): Promise<{ result: JobResult; reports?: Reports }> {
  const changed = job.context.files.map(({ path }) => path);
  const read = awaitReports(job.workspace().folder, job.check.report ?? [], changed);
  const result = await execute(job);
  try {
    const reports = read();
    if (reports.missing.length === 0 || !result.passed) return { result, reports };
    throw new GstackError('input', `it passed, but did not write ${listSome(reports.missing)}`, {
      fix: 'Have the command write it, or correct report: in gstack.yml.',
    });
  } catch (error) {
    if (result.passed || !(error instanceof GstackError)) throw error;
    return { result };
  }
}

function isInChange({ file, line, endLine }: Ranged, added: Map<string | undefined, Set<number>>): boolean {
  if (!file) return true;
  const lines = added.get(file);
  if (!lines || !line) return Boolean(lines);
  return (
    lines.has(line) || (endLine !== undefined && [...lines].some((each) => each > line && each <= endLine))
  );
}

function forRecord({ endLine: _endLine, message, ...finding }: Ranged): Finding {
  return { ...finding, message: maskSecrets(message).slice(0, LONGEST_MESSAGE) };
}

function coverageMetrics(coverage: LineCoverage, added: Map<string | undefined, Set<number>>) {
  const lines = [...coverage].flatMap(([path, counted]) =>
    [...counted].map(([line, ran]) => ({ ran, isAdded: added.get(path)?.has(line) })),
  );
  return {
    coverage: percentRun(lines.map(({ ran }) => ran)),
    changedCoverage: percentRun(lines.filter(({ isAdded }) => isAdded).map(({ ran }) => ran)),
    uncoveredLines: lines.filter(({ ran }) => !ran).length,
  };
}

/** Runs the command on the base, but only when a predicate asks, and only once for the same content. */
async function dropFromBase(
  job: ReportingJob,
  execute: Execute,
  coverage: number,
): Promise<JobResult['metrics']> {
  const { check, context, workspaces } = job;
  const { repo, base } = context;
  if (!isAskedFor(context.policy, check, /baseCoverage|coverageDrop/)) return {};
  const cache = repo.cacheName('coverage');
  const known = new Map<string, number>(repo.ci || job.force ? [] : JSON.parse(readCache(cache) ?? '[]'));
  const keyOf = (content: Content) => digestOf([check.definition, content.id(check)]);
  known.set(keyOf(context.content), coverage);

  const key = keyOf(new Content(repo, base.tree));
  if (!known.has(key) && base.commit) {
    const workspace = workspaces.checkOut(base.tree, [base.commit]);
    const { reports } = await collect({ ...job, workspace: () => workspace }, execute).catch(
      (error: unknown) => {
        if (error instanceof GstackError) return { reports: undefined };
        throw error;
      },
    );
    if (!reports?.coverage) return undefined;
    known.set(key, coverageMetrics(reports.coverage, new Map()).coverage);
  }
  if (!repo.ci) writeCache(cache, JSON.stringify([...known].slice(-COVERAGES_KEPT)));
  const baseCoverage = known.get(key) ?? 0;
  return { baseCoverage, coverageDrop: Math.round(100 * (baseCoverage - coverage)) / 100 };
}
