// The merge gate, asked again of a past commit, from the ledger alone.
import {
  baseAt,
  type Check,
  type CheckVerdict,
  Content,
  type Context,
  coverageFor,
  decide,
  documentRoleOf,
  type Evidence,
  evidenceFor,
  factsOf,
  findCheck,
  isMechanical,
  isSatisfied,
  isSprintDocument,
  isTrunk,
  LocalLedger,
  needsProtection,
  type Policy,
  type Repo,
  type Requirement,
  type ReviewCheck,
  remembered,
  requirementsOf,
  reviewEvidence,
  subjectAt,
  withProtection,
} from '@gstack/core';
import type { Hearing } from './hearing.ts';
import { reviewedSpan } from './spans.ts';
import type { AuditedCheck } from './types.ts';

/** `repo` is opened as in CI, so that nothing on this machine counts. `own` only keeps the list of records. */
export function judgeArrival(repo: Repo, own: Repo, policy: Policy, hearing: Hearing): AuditedCheck[] {
  const context = contextOf(repo, own, policy, hearing);
  const checks = judgeUnder(context, hearing);
  const decided = checks.filter((check): check is CheckVerdict => check.state !== 'rerun');
  if (!needsProtection(context, decided)) return checks;
  return judgeUnder({ ...context, policy: withProtection(policy) }, hearing);
}

function judgeUnder(context: Context, hearing: Hearing): AuditedCheck[] {
  const { policy } = context;
  const known = new Map<string, Evidence>();
  const evidence = (id: string) =>
    remembered(known, id, () => pastEvidence(context, findCheck(policy, id), hearing));
  const asked = requirementsOf(policy, 'merge').filter((entry) => 'check' in entry);
  const isRerun = ({ check, when }: Extract<Requirement, { check: string }>) =>
    [check, ...(when?.reads ?? [])].some((id) => isMechanical(findCheck(policy, id)));

  // Whether a check was required matters only where it is not met, and some predicates call git.
  const unmet = asked.filter((entry) => !isRerun(entry) && !isSatisfied(evidence(entry.check)));
  const facts = { ...factsOf(context, 'merge'), check: evidence };
  const decided = decide({ ...policy, gates: { merge: unmet } }, 'merge', facts).checks;
  return [...new Set(asked.map(({ check }) => check))].map((id): AuditedCheck => {
    const line = decided.find((each) => each.id === id) ?? { ...evidence(id), warn: undefined };
    const { state, reason, how, warn, records } = line;
    const leftToCi = !isSatisfied(line) && !unmet.some(({ check }) => check === id);
    return leftToCi ? { id, state: 'rerun' } : { id, state, reason, how, warn, records };
  });
}

function pastEvidence(context: Context, check: Check, hearing: Hearing): Evidence {
  const found = recorded(context, check, hearing);
  const hasWaiver = hearing.arrival.records.some(
    ({ envelope }) => envelope?.record.type === 'waiver' && envelope.record.check === check.id,
  );
  if (isSatisfied(found) || !hasWaiver) return found;
  return evidenceFor({ ...context, outcomes: new Map([[check.id, found]]) }, check, 'merge');
}

function recorded(context: Context, check: Check, hearing: Hearing): Evidence {
  if (isMechanical(check)) return { state: 'missing' };
  if (documentRoleOf(context.policy, check)) return pastDocument(context, check, hearing);
  return pastReview(context, check as ReviewCheck, hearing);
}

/** Only its own branch's records tell which sprint a commit is part of. A neighbour's would stand in for a plan. */
function pastDocument(context: Context, check: Check, hearing: Hearing): Evidence {
  const { branch } = context.subject;
  const { trail, arrival, records } = hearing;
  const near = branch && !isTrunk(context.policy, branch) ? trail.around(arrival.at) : [];
  const related = near
    .flatMap((each) => each.records)
    .filter(({ envelope }) => envelope?.record.branch === branch);
  const own = [...arrival.records, ...related];
  const committed = { ...records, recent: () => own.map((each) => hearing.entry(each)) };
  // Most commits are part of no sprint, which takes no call to git to tell. Waivers are looked up apart.
  const mayHaveSprint =
    own.some(({ envelope }) => envelope?.record.type === 'document') ||
    arrival.changes.some(({ path }) => isSprintDocument(path));
  const asked = {
    ...context,
    policy: { ...context.policy, waivable: [] },
    content: mayHaveSprint ? context.content : trail.noContent,
    shared: { committed, withWaiting: committed },
  };
  return evidenceFor(asked, check, 'merge');
}

function pastReview(context: Context, check: ReviewCheck, { trail, arrival, records }: Hearing): Evidence {
  const coverage = coverageFor(context, check, records);
  const files = context.files.map((file) => reviewedSpan(trail, arrival.at, file, coverage));
  return reviewEvidence({ ...context, files }, check, records);
}

function contextOf(
  repo: Repo,
  own: Repo,
  policy: Policy,
  { trail, arrival, trust, records, testimony }: Hearing,
): Context {
  const { commit } = arrival;
  const [parent = commit.id] = commit.parents;
  return {
    ...{ repo, policy, trust, files: arrival.files, policyCommit: parent },
    subject: subjectAt(commit.id, testimony?.branch ?? trail.branchOf(arrival)),
    base: baseAt(parent, 'the trunk before it'),
    content: new Content(own, commit.id),
    ...{ actor: 'person', mergedHeads: commit.parents.slice(1), flags: '' },
    author: testimony?.author,
    approvers: testimony?.approvers ?? [],
    local: new LocalLedger(repo, trust),
    shared: { committed: records, withWaiting: records },
    outcomes: new Map(),
  };
}
