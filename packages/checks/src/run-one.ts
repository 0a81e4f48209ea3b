import {
  bySeverity,
  type Check,
  type Context,
  commandFor,
  contentIdFor,
  type Evidence,
  evidenceFromRun,
  type FileChange,
  GstackError,
  inScope,
  isSprintDocument,
  listSome,
  machineKey,
  type RunRecord,
  recordHeader,
  remedyFor,
  UNFORMATTED,
} from '@gstack/core';
import { applyFixes } from './apply-fixes.ts';
import type { Job, JobResult, Kind, WebOptions } from './job.ts';
import { kindOf } from './kinds/index.ts';
import type { Workspace, Workspaces } from './workspace/workspaces.ts';

export interface RunOptions extends WebOptions {
  /** Run even what has a fresh record. */
  force?: boolean;
  onStart?(check: Check): void;
  onFinish?(check: Check, outcome: Outcome): void;
}

export interface Outcome extends Evidence {
  durationMs: number;
  /** What a failed check printed. */
  output?: string;
  /** It failed in a private checkout, where these files are not as they are in the working tree. */
  differences?: string[];
}

const DEFAULT_TIMEOUT_MS = 600_000;
const FINDINGS_KEPT = 2000;

/** Runs a check and signs what happened. After a fixer's edits, the context that comes back is a new one. */
export async function runOne(
  before: Context,
  check: Check,
  workspaces: Workspaces,
  options: RunOptions,
): Promise<Context> {
  const started = performance.now();
  const durationMs = () => Math.round(performance.now() - started);
  const kind = kindOf(check.kind);
  const mayFix = before.subject.kind !== 'commit';
  let used: Workspace | undefined;
  const workspace = () => {
    const apart = (kind?.fixer && !mayFix) || workspaces.needsCheckout(check);
    used ??= apart ? workspaces.subjectCheckout() : workspaces.inPlace();
    return used;
  };

  let context = before;
  let outcome: Outcome;
  options.onStart?.(check);
  try {
    if (!kind) throw new GstackError('usage', 'gstack cannot run this kind of check by itself');
    const timeoutMs = check.timeout ?? DEFAULT_TIMEOUT_MS;
    const job = { check, context, workspace, workspaces, timeoutMs, force: options.force ?? false, mayFix };
    // A record speaks for the whole check, and only CI keeps none.
    const shard = context.repo.ci ? options.shard : undefined;
    let result = await runJob(await kind.load(), { ...job, shard, reportFolder: options.reportFolder });
    // A fixer that fails may have edited some files first, and a failure opens nothing.
    if (used && (result.passed || !kind.fixer)) refuseMovedContent(context, check, used, result);
    if (used && result.fixed?.length) {
      if (mayFix) context = await applyFixes(context, used, result.fixed);
      result = mayFix ? { ...result, summary: `fixed ${namesOf(result.fixed)}` } : wouldAlter(result.fixed);
    }
    const record = recordOf(context, check, result, durationMs());
    if (!context.repo.ci) context.local.add(record, await machineKey());
    outcome = { ...evidenceFromRun(context, record), output: result.output, durationMs: record.durationMs };
  } catch (error) {
    if (!(error instanceof GstackError)) throw error;
    outcome = { state: 'error', reason: error.message, fix: remedyFor(error), durationMs: durationMs() };
  }
  const { output: _output, durationMs: _duration, ...evidence } = outcome;
  context.outcomes.set(check.id, evidence);
  const failedApart = used?.isPrivate && outcome.state === 'failed';
  options.onFinish?.(check, { ...outcome, differences: failedApart ? workspaces.differences(check) : [] });
  return context;
}

async function runJob(kind: Kind, job: Job): Promise<JobResult> {
  const { check } = job;
  if (!('report' in check && check.report)) return kind.run(job);
  const { runWithReports } = await import('./reports/run.ts');
  return runWithReports({ ...job, check }, kind.run);
}

/** A result says nothing of the content if the content did not stay put. */
function refuseMovedContent(context: Context, check: Check, { index }: Workspace, result: JobResult): void {
  const moved = index
    .changedOnDisk()
    .filter(inScope(check))
    .filter((path) => !isSprintDocument(path));
  if (moved.length === 0) return;
  const outcome = result.passed ? '' : `; it also failed (${result.summary})`;
  const advice = `If the check writes them itself, list them under its ignore${outcome}`;
  throw new GstackError(
    'state',
    `nothing was recorded, because files changed while it ran: ${listSome(moved, 10)}. ${advice}`,
    {
      fix: commandFor(context, `run ${check.id}`),
    },
  );
}

function wouldAlter(fixes: FileChange[]): JobResult {
  const message = 'The formatters would change this file.';
  return {
    passed: false,
    summary: `would change ${namesOf(fixes)}`,
    findings: fixes.map(({ path }) => ({ rule: UNFORMATTED, severity: 'high', message, file: path })),
  };
}

function namesOf(files: FileChange[]): string {
  return listSome(files.map(({ path }) => path));
}

function recordOf(context: Context, check: Check, result: JobResult, durationMs: number): RunRecord {
  const { passed, summary, metrics, files, suppressed, blobs } = result;
  // CI keeps no record, so there nothing needs cutting to fit one.
  const kept = context.repo.ci ? undefined : FINDINGS_KEPT;
  return {
    ...recordHeader(context, check),
    type: 'run',
    result: passed ? 'passed' : 'failed',
    content: contentIdFor(context, check),
    ...{ durationMs, summary, metrics, files, blobs },
    findings: result.findings?.toSorted(bySeverity).slice(0, kept),
    suppressed: suppressed?.slice(0, kept),
  };
}
