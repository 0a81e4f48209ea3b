import { type Check, GATES, type GateName, GstackError, type Policy, suggest } from '@gstack/core';

export interface Selection {
  checks: Check[];
  gates: GateName[];
}

/** Reads names of checks, stages and gates. A bare name means a check first, then a stage. */
export function select(policy: Policy, names: string[]): Selection {
  const checks = new Set<Check>();
  const gates = new Set<GateName>();
  for (const name of names) {
    const [, kind, bare = name] = /^(check|stage|gate):(.*)$/.exec(name) ?? [];
    const may = (wanted: string) => kind === undefined || kind === wanted;
    const check = may('check') && policy.checks.find(({ id }) => id === bare);
    const gate = may('gate') && GATES.find((each) => each === bare);
    if (check) checks.add(check);
    else if (may('stage') && policy.stages.includes(bare)) {
      for (const member of policy.checks.filter(({ stage }) => stage === bare)) checks.add(member);
    } else if (gate) gates.add(gate);
    else {
      const known = [...policy.checks.map(({ id }) => id), ...policy.stages, ...GATES];
      throw new GstackError('usage', `There is no ${kind ?? 'check, stage or gate'} called "${bare}".`, {
        fix: suggest(bare, known),
      });
    }
  }
  return { checks: [...checks], gates: [...gates] };
}
