import * as z from 'zod';
import { duration, text } from './fields.ts';

const address = (description: string) =>
  z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).describe(description);

const deploy = z.union([
  text('A command that deploys the checked-out commit.'),
  z.strictObject({ environment: text('Wait for a GitHub deployment to this environment.') }),
  z.strictObject({ workflow: text("Wait for this workflow's run, by its file name.") }),
  z.strictObject({ versionUrl: address('Wait until this page names the merged commit.') }),
]);

export const releaseSchema = z
  .strictObject({
    version: z.boolean().optional().describe('false: ship leaves the version and the changelog alone.'),
    coverageDrop: z
      .number()
      .min(0)
      .optional()
      .describe('The points of coverage that a change may lose. Default: 0.5.'),
    merge: z
      .enum(['squash', 'merge', 'rebase'])
      .optional()
      .describe('How land merges. Default: the first of these that the repository allows.'),
    approvals: z
      .int()
      .min(0)
      .optional()
      .describe("Approvals that land waits for, besides GitHub's own rules."),
    deploy: deploy.optional().describe('How a merge reaches production. Without it, land ends at the merge.'),
    branch: text(
      'The trunk that goes to production. Default: main or master, else the first trunk.',
    ).optional(),
    url: address('Production, which land smoke-tests and watches.').optional(),
    smoke: text('A command that tests production, at $GSTACK_URL.').optional(),
    canary: z
      .union([z.literal(false), duration('How long to watch.')])
      .optional()
      .describe('How long land watches the URL in a browser, or false. Default: 5m.'),
    rollback: text('A command that puts $GSTACK_PREVIOUS back.').optional(),
    autoRollback: z
      .boolean()
      .optional()
      .describe('true: land runs the rollback after a failure, and does not only print it.'),
  })
  .refine(({ autoRollback, rollback }) => !autoRollback || rollback, {
    path: ['autoRollback'],
    error: 'needs a rollback command',
  })
  .refine(({ deploy, url, smoke }) => deploy || !(url || smoke), {
    error: 'needs deploy: without it, land cannot tell when the new version is the one that it tests',
  })
  .describe('What ship and land do.');
