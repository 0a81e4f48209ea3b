// The approval that a change to the rules needs on its way to the trunk, whatever the policy says.
import { inScope } from '../content/scope.ts';
import { remembered } from '../lazy.ts';
import { findCheck } from '../policy/checks.ts';
import { protectionCheck } from '../policy/protected.ts';
import type { Policy } from '../policy/types.ts';
import { assess } from './assess.ts';
import type { Context } from './context.ts';
import type { CheckVerdict, Verdict } from './verdict.ts';

// An audit asks under one policy for thousands of commits, and globs are slow to compile.
const matchers = new Map<Policy, (path: string) => boolean>();

/** The policy, with the built-in approval of protected files on its merge gate. */
export function withProtection(policy: Policy): Policy {
  const check = protectionCheck(policy.protect);
  const merge = [...(policy.gates.merge ?? []), { check: check.id, warn: false }];
  return { ...policy, checks: [...policy.checks, check], gates: { ...policy.gates, merge } };
}

/** Whether a protected file has changed that none of the approvals among these results covers. */
export function needsProtection(context: Context, results: CheckVerdict[]): boolean {
  const { policy, files } = context;
  const isProtected = remembered(matchers, policy, () => inScope(protectionCheck(policy.protect)));
  const changed = files.filter(({ path }) => isProtected(path));
  const asked = results
    .filter(({ id, state, warn }) => state !== 'skipped' && !warn && !id.startsWith('assert:'))
    .map(({ id }) => findCheck(policy, id))
    .filter(({ kind }) => kind === 'approval')
    .map(inScope);
  return changed.some(({ path }) => !asked.some((covers) => covers(path)));
}

/** Decides the merge gate as CI does. */
export function assessProtected(context: Context): Verdict {
  const verdict = assess(context, 'merge');
  if (!needsProtection(context, verdict.checks)) return verdict;
  return assess({ ...context, policy: withProtection(context.policy) }, 'merge');
}
