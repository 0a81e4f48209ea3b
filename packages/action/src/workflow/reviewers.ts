import { acceptedKinds, POLICY_FILE, type Policy, requirementsOf } from '@gstack/core';
import { allReviewers, CLIENTS, reviewersOf } from '../ci/reviewer-keys.ts';

export const SUGGESTED_SECRET = 'ANTHROPIC_API_KEY';

/** The npm packages of the clients that review in CI. */
export function reviewerPackages(policy: Policy): string[] {
  return [...new Set(allReviewers(policy).flatMap(({ kind }) => CLIENTS[kind]?.package ?? []))];
}

export function reviewerSteps(policy: Policy): string[] {
  return reviewerPackages(policy).map(
    (name) => `- run: npm install --global ${name}\n  working-directory: \${{ runner.temp }}`,
  );
}

/** Undefined when CI has a reviewer, or has no use for one. */
export function missingReviewer(policy: Policy): { reason: string; fix: string } | undefined {
  const required = requirementsOf(policy, 'merge').flatMap((entry) =>
    'check' in entry ? [entry.check] : [],
  );
  const roles = policy.checks.filter(
    (check) =>
      required.includes(check.id) && check.kind === 'role' && acceptedKinds(check).includes('independent'),
  );
  const [first] = roles;
  if (!first || roles.some((check) => reviewersOf(policy, check).length > 0)) return undefined;
  const scans = policy.checks.some(({ id, kind }) => kind === 'scan' && required.includes(id));
  return {
    reason: `CI has no reviewer, so ${scans ? 'of the reviews only the scan is rerun' : 'no review is rerun'}.`,
    fix: `Add the secret ${SUGGESTED_SECRET} to the repository, and "reviewer: anthropic" to the check ${first.id} in ${POLICY_FILE}.`,
  };
}
