import { messageOf } from '../errors.ts';
import { evaluatePredicate, type Facts } from '../policy/predicate.ts';
import type { GateName, Policy, Predicate, Requirement } from '../policy/types.ts';
import { blockers, type CheckVerdict, type Evidence, isSatisfied, type Verdict } from './verdict.ts';

export interface GateFacts extends Facts {
  check(id: string): Evidence;
}

// Rebases, cherry-picks and merges run no pre-commit hook, so a later gate cannot assume that an earlier one ran.
const INHERITED: Partial<Record<GateName, GateName[]>> = { push: ['commit'], merge: ['commit', 'push'] };

export function requirementsOf(policy: Policy, gate: GateName): Requirement[] {
  const inherited = (INHERITED[gate] ?? []).flatMap((earlier) => policy.gates[earlier] ?? []);
  // Who made a commit is not known later, so an entry about the actor holds only at its own gate.
  const lasting = inherited.filter((entry) => !('assert' in entry ? entry.assert : entry.when)?.usesActor);
  return [...lasting, ...(policy.gates[gate] ?? [])];
}

/** The one place where a gate is decided. It runs nothing and prints nothing. */
export function decide(policy: Policy, gate: GateName, facts: GateFacts): Verdict {
  const byCheck = new Map<string, CheckVerdict>();
  let asserts = 0;
  for (const entry of requirementsOf(policy, gate)) {
    const line =
      'assert' in entry ? judgeAssert(`assert:${++asserts}`, entry, facts) : judgeCheck(entry, facts);
    const earlier = byCheck.get(line.id);
    if (!earlier || strictness(line) > strictness(earlier)) byCheck.set(line.id, line);
  }
  const checks = [...byCheck.values()];
  return { gate, open: blockers({ checks }).length === 0, checks };
}

// When several entries name one check, the strictest holds.
function strictness(line: CheckVerdict): number {
  if (line.state === 'skipped') return 0;
  if (line.warn) return 1;
  return isSatisfied(line) ? 2 : 3;
}

function judgeCheck(
  { check: id, when, warn }: Extract<Requirement, { check: string }>,
  facts: GateFacts,
): CheckVerdict {
  const applies = when ? ask(when, facts) : true;
  const reads = when?.reads.length ? { reads: when.reads } : {};
  if (applies === true) return { id, ...facts.check(id), ...(warn && { warn }), ...reads };
  if (applies === false) return { id, state: 'skipped', reason: 'not required for this change', ...reads };
  return { id, ...applies, reads: when?.reads ?? [] };
}

function judgeAssert(
  id: string,
  entry: Extract<Requirement, { message: string }>,
  facts: GateFacts,
): CheckVerdict {
  const { assert, message } = entry;
  const holds = ask(assert, facts);
  if (holds === true) return { id, state: 'passed', reason: assert.source, reads: assert.reads };
  if (holds !== false) return { id, ...holds, reads: assert.reads };
  return { id, state: 'failed', reason: message, fix: unmetFix(assert, facts), reads: assert.reads };
}

/** A predicate that throws closes the gate. */
function ask(predicate: Predicate, facts: GateFacts): boolean | Evidence {
  try {
    return evaluatePredicate(predicate, facts);
  } catch (error) {
    const [cause] = messageOf(error).split('\n');
    const fix = unmetFix(predicate, facts) ?? 'Correct that predicate in gstack.yml.';
    return { state: 'error', reason: `${predicate.source} could not be worked out: ${cause}`, fix };
  }
}

function unmetFix({ reads }: Predicate, facts: GateFacts): string | undefined {
  return reads.map((id) => facts.check(id)).find((evidence) => !isSatisfied(evidence))?.fix;
}
