import { keyVariable, type Reviewer, reviewerCalled } from '@gstack/checks';
import { acceptedKinds, type Check, type Policy } from '@gstack/core';

/** On a runner nobody is logged in, so a client needs a key too. */
export const CLIENTS: Partial<Record<Reviewer['kind'], { key: string; package: string }>> = {
  claude: { key: 'ANTHROPIC_API_KEY', package: '@anthropic-ai/claude-code' },
  codex: { key: 'CODEX_API_KEY', package: '@openai/codex' },
  gemini: { key: 'GEMINI_API_KEY', package: '@google/gemini-cli' },
};

/** The variable that holds a reviewer's key in CI. A command, or a server of the team's own, may need none. */
export function keyOf(reviewer: Reviewer): string | undefined {
  return keyVariable(reviewer) ?? CLIENTS[reviewer.kind]?.key;
}

/** The reviewers that must answer for a check. */
export function reviewersOf(policy: Policy, check: Check): Reviewer[] {
  if (check.kind !== 'role' || !acceptedKinds(check).includes('independent')) return [];
  return (check.reviewer ?? []).map((name) => reviewerCalled(name, policy.reviewers ?? {}));
}

/** Every reviewer that CI may start, second opinions included. */
export function allReviewers(policy: Policy): Reviewer[] {
  return policy.checks.flatMap((check) => {
    const required = reviewersOf(policy, check);
    const second = required.length > 0 && check.kind === 'role' && check.secondOpinion;
    return second ? [...required, reviewerCalled(second, policy.reviewers ?? {})] : required;
  });
}

export function reviewerSecrets(policy: Policy): string[] {
  return [...new Set(allReviewers(policy).flatMap((reviewer) => keyOf(reviewer) ?? []))];
}
