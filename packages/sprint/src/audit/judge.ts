// The merge gate, asked again of a past commit, from the ledger alone.
import {
  baseAt,
  type Check,
  Content,
  type Context,
  coverageFor,
  decide,
  Entry,
  type Evidence,
  evidenceFor,
  factsOf,
  findCheck,
  idOf,
  isMechanical,
  isSatisfied,
  LocalLedger,
  once,
  type Policy,
  type Records,
  type Repo,
  type Requirement,
  type ReviewCheck,
  remembered,
  requirementsOf,
  reviewEvidence,
  subjectAt,
  type Trust,
} from '@gstack/core';
import { reviewedSpan } from './spans.ts';
import type { Arrival, Stored, Trail } from './trail.ts';
import type { AuditedCheck } from './types.ts';

const NEIGHBOURS = 30;

/** One commit, and the records as its own signers judge them. */
export class Hearing {
  readonly trail: Trail;
  readonly arrival: Arrival;
  readonly trust: Trust;
  readonly entries = new Map<Stored, Entry>();

  constructor(trail: Trail, arrival: Arrival, trust: Trust) {
    this.trail = trail;
    this.arrival = arrival;
    this.trust = trust;
  }

  entry(stored: Stored): Entry {
    return remembered(this.entries, stored, () => new Entry(stored.path, stored.envelope, this.trust));
  }

  readonly records: Records = {
    about: (digests) => this.trail.about(digests).map((stored) => this.entry(stored)),
    recent: once(() => {
      const { at, files } = this.arrival;
      const near = this.trail.arrivals.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1);
      const exact = this.trail.about(files.map(({ from, to }) => idOf(to || from)));
      return [...new Set([...near.flatMap(({ records }) => records), ...exact])].map((each) =>
        this.entry(each),
      );
    }),
  };
}

/** `repo` is opened as in CI, so that nothing on this machine counts. `own` only keeps the list of records. */
export function judgeArrival(repo: Repo, own: Repo, policy: Policy, hearing: Hearing): AuditedCheck[] {
  const context = contextOf(repo, own, policy, hearing);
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
  const found = isMechanical(check)
    ? { state: 'missing' as const }
    : pastReview(context, check as ReviewCheck, hearing);
  const hasWaiver = hearing.arrival.records.some(
    ({ envelope }) => envelope?.record.type === 'waiver' && envelope.record.check === check.id,
  );
  if (isSatisfied(found) || !hasWaiver) return found;
  return evidenceFor({ ...context, outcomes: new Map([[check.id, found]]) }, check, 'merge');
}

function pastReview(context: Context, check: ReviewCheck, { trail, arrival, records }: Hearing): Evidence {
  const coverage = coverageFor(context, check, records);
  const files = context.files.map((file) => reviewedSpan(trail, arrival.at, file, coverage));
  return reviewEvidence({ ...context, files }, check, records);
}

function contextOf(repo: Repo, own: Repo, policy: Policy, { arrival, trust, records }: Hearing): Context {
  const { commit } = arrival;
  const [parent = commit.id] = commit.parents;
  const branch = arrival.records.map(({ envelope }) => envelope?.record.branch).findLast(Boolean);
  return {
    ...{ repo, policy, trust, files: arrival.files, policyCommit: parent },
    subject: subjectAt(commit.id, branch),
    base: baseAt(parent, 'the trunk before it'),
    content: new Content(own, commit.id),
    ...{ actor: 'person', author: undefined, approvers: [], mergedHeads: commit.parents.slice(1), flags: '' },
    local: new LocalLedger(repo, trust),
    shared: { committed: records, withWaiting: records },
    outcomes: new Map(),
  };
}
