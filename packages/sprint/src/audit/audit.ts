import {
  blockers,
  type CheckVerdict,
  type Entry,
  idOf,
  isSprintDocument,
  openRepo,
  type Repo,
  shortId,
} from '@gstack/core';
import { Hearing } from './hearing.ts';
import { judgeArrival } from './judge.ts';
import { type Rules, underTheirRules } from './rules.ts';
import { readTrail } from './trail.ts';
import type {
  Audit,
  AuditedChange,
  AuditedCheck,
  AuditedRecord,
  AuditOptions,
  Standing,
  Testimony,
} from './types.ts';

/** Judges each commit of a range under the policy and the signers of its time. It needs only git's objects. */
export async function auditRange(
  own: Repo,
  range: string,
  { witness, onProgress }: AuditOptions = {},
): Promise<Audit> {
  const repo = openRepo(own.root, { ci: true });
  const trail = await readTrail(repo, range);
  const changes: AuditedChange[] = [];
  const problems: Audit['problems'] = [];
  let unasked = 0;
  for await (const [arrival, rules] of underTheirRules(repo, trail.arrivals)) {
    const commit = arrival.commit.id;
    const hearing = new Hearing(trail, arrival, { signers: rules.signers, at: arrival.commit.committedAt });
    let checks = checksOf(repo, own, hearing, rules);
    if (unmetIn(checks).length > 0) {
      const testimony = witness ? await witness(commit) : 'unasked';
      if (testimony === 'unasked') unasked++;
      else if (testimony) {
        hearing.testimony = testimony;
        checks = vouchedFor(checksOf(repo, own, hearing, rules), testimony);
      }
    }
    const change = changeOf(hearing, rules, checks);
    for (const stored of arrival.records) {
      const problem = hearing.entry(stored).fault();
      if (problem) problems.push({ commit, path: stored.path, problem });
    }
    if (change.standing === 'no-evidence') {
      const lacks = unmetIn(change.checks).map(({ id, reason }) => `${id}: ${reason}`);
      problems.push({ commit, problem: `${shortId(commit)} has no evidence. ${lacks.join('; ')}` });
    }
    onProgress?.(changes.push(change), trail.arrivals.length);
  }
  const records = trail.arrivals.reduce((sum, arrival) => sum + arrival.records.length, 0);
  return { range, valid: problems.length === 0, records, unasked, problems, changes: changes.reverse() };
}

function checksOf(repo: Repo, own: Repo, hearing: Hearing, { policy, unreadable }: Rules): AuditedCheck[] {
  if (hearing.arrival.files.length === 0) return [];
  if (unreadable) return [{ id: 'policy', state: 'error', reason: unreadable }];
  return policy ? judgeArrival(repo, own, policy, hearing) : [];
}

/** A check that passed in CI has also seen what left no record, such as a review that ran there. */
function vouchedFor(checks: AuditedCheck[], { number, checked }: Testimony): AuditedCheck[] {
  const unmet = checked ? unmetIn(checks).map(({ id }) => id) : [];
  const reason = `the gstack check passed on pull request ${number}`;
  return checks.map((check) =>
    unmet.includes(check.id) ? { id: check.id, state: 'passed', reason } : check,
  );
}

function unmetIn(checks: AuditedCheck[]): CheckVerdict[] {
  return blockers({ checks: checks.filter((check): check is CheckVerdict => check.state !== 'rerun') });
}

function standingOf(checks: AuditedCheck[], { policy }: Rules, { testimony }: Hearing): Standing {
  if (unmetIn(checks).length > 0) return 'no-evidence';
  if (testimony) return 'on-github';
  if (!policy) return 'no-policy';
  if (checks.some(({ state }) => state === 'waived')) return 'waived';
  return checks.some(({ records }) => records?.length) ? 'verified' : 'not-required';
}

function changeOf(hearing: Hearing, rules: Rules, checks: AuditedCheck[]): AuditedChange {
  const { commit, files, changes, records } = hearing.arrival;
  const restsOn = new Set(checks.flatMap((check) => check.records ?? []));
  const entries = new Set([
    ...records.map((stored) => hearing.entry(stored)),
    ...[...hearing.entries.values()].filter(({ path }) => restsOn.has(path)),
  ]);
  return {
    commit: commit.id,
    subject: commit.subject,
    author: { name: commit.name, email: commit.email },
    byAgent: commit.byAgent,
    time: new Date(commit.committedAt).toISOString(),
    files: files.length,
    standing: standingOf(checks, rules, hearing),
    checks,
    pullRequest: hearing.testimony,
    records: [...entries].map((entry) => recordOf(entry, hearing.trail.pruned.has(entry.path))),
    documents: changes
      .filter(({ path, to }) => to && isSprintDocument(path, to))
      .map(({ path, to }) => ({ path, blob: idOf(to) })),
  };
}

function recordOf(entry: Entry, pruned: boolean): AuditedRecord {
  const { path, record } = entry;
  const verification = entry.verify();
  const standing = verification.trusted ? { signer: verification.principal } : { problem: verification.why };
  if (!record) return { path, pruned, ...standing };
  const common = {
    path,
    check: record.check,
    type: record.type,
    time: record.time,
    actor: record.actor,
    pruned,
    ...standing,
  };
  if (record.type === 'waiver') return { ...common, summary: record.reason, expires: record.expires };
  if (record.type !== 'review' && record.type !== 'document') return { ...common, summary: record.summary };
  const { how, summary, findings, dismissed, details } = record;
  return { ...common, how, summary, findings, dismissed, details };
}
