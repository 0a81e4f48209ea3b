import type { Policy, Repo } from '@gstack/core';
import { reviewerSecrets } from '../ci/reviewer-keys.ts';
import { projectSteps } from './project-steps.ts';
import { reviewerSteps, SUGGESTED_SECRET } from './reviewers.ts';
import { sourceFor } from './source.ts';
import { workflowText } from './text.ts';

/** The workflow for a project. `pin` is its dependency on gstack, and the folder of the package.json that has it. */
export function workflowFor(
  repo: Repo,
  policy: Policy,
  pin: { spec: string; folder: string },
  { matrix = false } = {},
): string {
  const secrets = reviewerSecrets(policy);
  return workflowText({
    source: sourceFor(pin.spec),
    trunks: policy.trunks,
    setUp: projectSteps(repo, pin.folder),
    reviewerSteps: reviewerSteps(policy),
    // So that naming a reviewer later takes no change to the workflow.
    secrets: secrets.length > 0 ? secrets : [SUGGESTED_SECRET],
    matrix,
  });
}
