import {
  assess,
  type Context,
  filesFor,
  findCheck,
  inScope,
  type Policy,
  protectionCheck,
  type Verdict,
} from '@gstack/core';

/** The policy, with the built-in approval of protected files on its merge gate. */
export function withProtection(policy: Policy): Policy {
  const check = protectionCheck(policy.protect);
  const merge = [...(policy.gates.merge ?? []), { check: check.id, warn: false }];
  return { ...policy, checks: [...policy.checks, check], gates: { ...policy.gates, merge } };
}

/** Decides the merge gate. A change to a protected file needs an approval, unless the policy has asked for one. */
export function assessProtected(context: Context): Verdict {
  const verdict = assess(context, 'merge');
  const asked = verdict.checks
    .filter(({ id, state, warn }) => state !== 'skipped' && !warn && !id.startsWith('assert:'))
    .map(({ id }) => findCheck(context.policy, id))
    .filter(({ kind }) => kind === 'approval')
    .map(inScope);
  const changed = filesFor(context, protectionCheck(context.policy.protect));
  if (changed.every(({ path }) => asked.some((covers) => covers(path)))) return verdict;
  return assess({ ...context, policy: withProtection(context.policy) }, 'merge');
}
