import {
  baseAt,
  type CheckKind,
  contentIdFor,
  decode,
  isMechanical,
  LocalLedger,
  latestRun,
  localTrust,
  openContext,
  type Policy,
  policyBase,
  type Repo,
  type RunRecord,
  readBlobs,
  resolveCommit,
  subjectAt,
  trunkRefs,
} from '@gstack/core';
import { trunkRemote } from '../history/remote.ts';
import { type Trend, trendsOf } from '../retro/checks.ts';
import { DAY_MS } from '../retro/period.ts';
import { type Retro, retroOf } from '../retro/retro.ts';
import { auditRange } from './audit.ts';
import type { Audit, AuditedChange, AuditOptions } from './types.ts';

export interface ReportedChange extends Omit<AuditedChange, 'documents'> {
  /** The sprint's documents, as this change left them. */
  documents: { path: string; text: string }[];
  /** Commands that this machine ran on exactly this content. */
  runs: Pick<RunRecord, 'check' | 'result' | 'time' | 'actor' | 'summary'>[];
}

export interface AuditReport extends Omit<Audit, 'changes'> {
  version: 1;
  generatedAt: string;
  changes: ReportedChange[];
  /** Over the time that the range spans. Undefined for an empty range. */
  retro: Retro | undefined;
  /** What QA and benchmark checks measured on this machine. */
  trends: Trend[];
}

// Each costs several calls to git, and this machine keeps only its latest runs.
const CHANGES_WITH_RUNS = 25;

const PLOTTED: Partial<Record<CheckKind, string[]>> = {
  qa: ['findings', 'pages'],
  benchmark: ['bytes', 'lcp', 'tbt', 'inp'],
};

/** The trunk, from the commit that added the policy. */
export function wholeTrunk(repo: Repo, policy: Policy | undefined): string {
  const trunks = policy ? trunkRefs(repo, policy) : [];
  const trunk = trunks.find(({ remote }) => remote && remote === trunkRemote(repo)) ?? trunks[0];
  const { name = 'HEAD', commit = resolveCommit(repo, name) } = trunk ?? {};
  const adopted = policyBase(repo, commit).commit;
  return adopted ? `${adopted.slice(0, 12)}..${name}` : name;
}

export async function reportOn(
  repo: Repo,
  policy: Policy | undefined,
  range: string,
  options?: AuditOptions,
): Promise<AuditReport> {
  const audit = await auditRange(repo, range, options);
  // The retro's diffs run in git while the rest is looked up.
  const [retro, { changes, trends }] = await Promise.all([
    retroOver(repo, policy, audit.changes),
    withDetails(repo, policy, audit.changes),
  ]);
  return { version: 1, generatedAt: new Date().toISOString(), ...audit, changes, retro, trends };
}

/** Over the time that the changes span, and at least a week. */
function retroOver(
  repo: Repo,
  policy: Policy | undefined,
  changes: AuditedChange[],
): Promise<Retro> | undefined {
  const times = changes.map(({ time }) => Date.parse(time)).sort((a, b) => a - b);
  const end = (times.at(-1) ?? 0) + 1000;
  const period = { start: Math.min(times[0] ?? 0, end - 7 * DAY_MS), end };
  return changes[0] && retroOf(repo, policy, period, changes[0].commit);
}

/** Adds the text of the documents, and what this machine has run. */
async function withDetails(
  repo: Repo,
  policy: Policy | undefined,
  audited: AuditedChange[],
): Promise<Pick<AuditReport, 'changes' | 'trends'>> {
  const runs = await localRuns(repo);
  const ids = audited.flatMap(({ documents }) => documents.map(({ blob }) => blob));
  const texts = new Map(readBlobs(repo, ids).map((bytes, at) => [ids[at], bytes ? decode(bytes) : '']));
  const changes: ReportedChange[] = [];
  for (const [at, change] of audited.entries()) {
    // What the trunk had left behind before this machine's first run was hardly ever run here.
    const replacedAt = audited[at - 1]?.time;
    const mayHaveRun = runs[0] && (!replacedAt || Date.parse(replacedAt) >= Date.parse(runs[0].time) - 1000);
    const lookUp = policy && mayHaveRun && at < CHANGES_WITH_RUNS && change.checks.length > 0;
    changes.push({
      ...change,
      documents: change.documents.map(({ path, blob }) => ({ path, text: texts.get(blob) ?? '' })),
      runs: lookUp ? await runsOn(repo, policy, change.commit, audited[at + 1]?.commit) : [],
    });
  }
  return { changes, trends: browserTrends(runs, policy) };
}

/** This machine's own runs, oldest first. */
export async function localRuns(repo: Repo): Promise<RunRecord[]> {
  const entries = new LocalLedger(repo, await localTrust(repo)).all();
  const runs = entries.flatMap((entry) =>
    entry.record?.type === 'run' && !entry.fault() ? [entry.record] : [],
  );
  return runs.sort((a, b) => a.time.localeCompare(b.time));
}

async function runsOn(
  repo: Repo,
  policy: Policy,
  commit: string,
  parent = resolveCommit(repo, `${commit}^`),
): Promise<ReportedChange['runs']> {
  const base = baseAt(parent, 'the trunk before it');
  const context = await openContext({ repo, policy, subject: subjectAt(commit), base });
  return policy.checks.filter(isMechanical).flatMap((check) => {
    const run = latestRun(context, check, contentIdFor(context, check));
    if (typeof run !== 'object') return [];
    return [{ check: run.check, result: run.result, time: run.time, actor: run.actor, summary: run.summary }];
  });
}

function browserTrends(runs: RunRecord[], policy: Policy | undefined): Trend[] {
  return (policy?.checks ?? []).flatMap(({ id, kind }) =>
    trendsOf(
      runs.filter(({ check }) => check === id),
      PLOTTED[kind] ?? [],
    ),
  );
}
