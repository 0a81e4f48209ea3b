// One change in the audit report.
import {
  type BadgeTone,
  badge,
  type Finding,
  facts,
  type Html,
  html,
  placeOf,
  plural,
  type ReviewKind,
  severityBadge,
  shortId,
} from '@gstack/core';
import type { AuditedCheck, AuditedRecord, ReportedChange, Standing, Testimony } from '@gstack/sprint';
import { STANDING_LABELS } from './audit.ts';
import { minuteOf } from './retro.ts';

const STANDING_TONES: Partial<Record<Standing, BadgeTone>> = {
  verified: 'good',
  'on-github': 'good',
  waived: 'warn',
  'no-evidence': 'bad',
};
const STATE_TONES: Partial<Record<AuditedCheck['state'], BadgeTone>> = {
  passed: 'good',
  waived: 'warn',
  skipped: 'plain',
};
const HOW: Record<ReviewKind, string> = {
  self: 'By the author or their agent (self)',
  independent: 'By a fresh reviewer that gstack started (independent)',
  person: 'By a person',
};

export function changeCard(change: ReportedChange): Html {
  const { commit, subject, author, byAgent, time, files, standing, checks, records, documents, runs } =
    change;
  const rerun = checks.filter(({ state }) => state === 'rerun').map(({ id }) => id);
  const ran = runs.map((run) => `${run.check} ${run.result} (${minuteOf(run.time)})`);
  return html`<article class="card" id="${commit}">
<h3><samp>${subject || 'No subject'}</samp> ${badge(STANDING_LABELS[standing], STANDING_TONES[standing])}</h3>
<p class="quiet"><code>${shortId(commit)}</code>, ${plural(files, 'file')}, ${minuteOf(time)}, by
<samp>${author.name} (${author.email})</samp>${byAgent && ' with an agent'}</p>
${facts({
  ...Object.fromEntries(
    checks.filter(({ state }) => state !== 'rerun').map((check) => [check.id, checkLine(check)]),
  ),
  'On GitHub': change.pullRequest && pullLine(change.pullRequest),
  'Left to CI': rerun.length > 0 && rerun.join(', '),
  'Ran here': ran.length > 0 && ran.join(', '),
})}
${records.map(recordDetails)}
${documents.map(({ path, text }) => html`<details><summary>Decisions: <samp>${path}</samp></summary><pre>${text}</pre></details>`)}
</article>`;
}

function pullLine({ number, author, approvers, checked }: Testimony): Html {
  const approved = approvers.length > 0 ? `approved by ${approvers.join(', ')}` : 'no approval that counts';
  return html`<samp>Pull request ${number}, by ${author}: ${approved}; the gstack check ${checked ? 'had passed' : 'had not passed'}</samp>`;
}

function checkLine({ state, reason, warn }: AuditedCheck): Html {
  return html`${badge(state, STATE_TONES[state] ?? (warn ? 'warn' : 'bad'))} <samp>${reason}</samp>`;
}

function recordDetails(record: AuditedRecord): Html {
  const { check, type, time, signer, actor, how, problem, summary, expires, pruned, path } = record;
  const { findings = [], dismissed = [], details = {} } = record;
  const title = time
    ? `${check === type ? type : `${check}: ${type}`}, signed by ${signer ?? 'a key that does not count'}, ${minuteOf(time)}`
    : path;
  const notes = Object.entries(details).map(
    ([key, value]) =>
      html`<li>${key}: <samp>${typeof value === 'string' ? value : JSON.stringify(value)}</samp></li>`,
  );
  const setAside = dismissed.map(
    ({ finding, reason }) => html`<li>${findingLine(finding)} Dismissed: <samp>${reason}</samp></li>`,
  );
  return html`<details><summary><samp>${title}</samp>${problem && html` ${badge('does not count', 'bad')}`}</summary>
${facts({
  Problem: problem && html`<samp>It ${problem}.</samp>`,
  How: how && HOW[how],
  'Run by': actor && (actor === 'agent' ? 'An agent' : 'A person'),
  [type === 'waiver' ? 'Reason' : 'Summary']: summary && html`<samp>${summary}</samp>`,
  Until: expires && minuteOf(expires),
  Findings:
    findings.length > 0 && html`<ul>${findings.map((each) => html`<li>${findingLine(each)}</li>`)}</ul>`,
  Dismissed: setAside.length > 0 && html`<ul>${setAside}</ul>`,
  Details: notes.length > 0 && html`<ul>${notes}</ul>`,
  Record: html`<code>${path}</code>${pruned && ' (pruned; read from history)'}`,
})}</details>`;
}

function findingLine(finding: Finding): Html {
  return html`${severityBadge(finding.severity)} <samp>${placeOf(finding)} ${finding.message}</samp>`;
}

/** Commit, check, signer, expiry and reason of every waiver. */
export function waiverRows(changes: ReportedChange[]): string[][] {
  return changes.flatMap(({ commit, records }) =>
    records
      .filter(({ type }) => type === 'waiver')
      .map(({ check = '', signer = 'a key that does not count', expires = '', summary = '' }) => [
        ...[commit, check, signer],
        ...[expires.slice(0, 10), summary],
      ]),
  );
}
