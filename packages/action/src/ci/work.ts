import {
  assess,
  type Check,
  type Context,
  evidenceFor,
  findCheck,
  isMechanical,
  isSatisfied,
  type Policy,
  requirementsOf,
} from '@gstack/core';

/** Whether running the check runs the change's own code. The scan only reads blobs. */
export function runsTheChange(check: Check): boolean {
  return isMechanical(check) && check.kind !== 'scan';
}

/** The checks whose results a predicate looks at. */
export function checksRead(policy: Policy): Set<string> {
  const predicates = requirementsOf(policy, 'merge').map((entry) =>
    'assert' in entry ? entry.assert : entry.when,
  );
  return new Set(predicates.flatMap((predicate) => predicate?.reads ?? []));
}

/**
 * Every check that the merge gate may ask about. Jobs share the work out before any result is known, so
 * an entry that hangs on another check's result is taken to apply.
 */
export function wantedChecks(context: Context): Check[] {
  const { policy } = context;
  const applying = assess(context, 'merge').checks.filter(({ state }) => state !== 'skipped');
  const hanging = requirementsOf(policy, 'merge').flatMap((entry) =>
    'check' in entry && entry.when?.reads.length ? [entry.check] : [],
  );
  const wanted = new Set([...applying.map(({ id }) => id), ...hanging, ...checksRead(policy)]);
  // A set's iterator also visits what is added on the way.
  for (const id of wanted)
    for (const need of policy.checks.find((check) => check.id === id)?.needs ?? []) wanted.add(need);
  return policy.checks.filter(({ id }) => wanted.has(id));
}

/** The checks to run: all that are wanted and that no waiver settles. */
export function dueChecks(context: Context): Check[] {
  const read = checksRead(context.policy);
  return wantedChecks(context).filter(
    (check) =>
      isMechanical(check) && (read.has(check.id) || !isSatisfied(evidenceFor(context, check, 'merge'))),
  );
}

/** A job runs only the needs that are on its own side of the trust boundary. `holdBackUnmet` sees to the others. */
export function withOwnNeeds(context: Context): Context {
  const { policy } = context;
  const checks = policy.checks.map((check) => {
    const needs = check.needs?.filter((id) => runsTheChange(check) && runsTheChange(findCheck(policy, id)));
    return { ...check, needs };
  });
  return { ...context, policy: { ...policy, checks } };
}

/** A check does not count as passed while something that it needs has not. */
export function holdBackUnmet(context: Context): void {
  const visit = (check: Check): void => {
    if (!isMechanical(check) || context.outcomes.get(check.id)?.state !== 'passed') return;
    for (const need of (check.needs ?? []).map((id) => findCheck(context.policy, id))) {
      visit(need);
      const evidence = evidenceFor(context, need, 'merge');
      if (isSatisfied(evidence)) continue;
      const reason = `it needs ${need.id}, which is ${evidence.state === 'error' ? 'undecided' : evidence.state}`;
      context.outcomes.set(check.id, { state: 'missing', reason, fix: evidence.fix });
    }
  };
  context.policy.checks.forEach(visit);
}
