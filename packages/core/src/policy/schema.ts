import * as z from 'zod';
import { DEFAULT_THRESHOLD, SEVERITIES } from '../finding.ts';
import { REVIEW_KINDS } from '../ledger/record.ts';
import { reviewersSchema } from '../settings/reviewer-schema.ts';
import { duration, list, text } from './fields.ts';
import { releaseSchema } from './release.ts';
import { appSchema, benchmarkKeys, qaKeys } from './web.ts';

const common = {
  paths: list('The files that the check depends on. Default: all.').optional(),
  ignore: list('Files that the check does not depend on.').optional(),
  needs: list('Checks that must pass first.').optional(),
  timeout: duration('How long it may run. Default: 10m.').optional(),
};

const threshold = z
  .strictObject({
    severity: z.enum(SEVERITIES).default(DEFAULT_THRESHOLD.severity),
    confidence: z.int().min(1).max(10).default(DEFAULT_THRESHOLD.confidence),
  })
  .describe('A finding at this severity and confidence, or above, fails. Default: high and 7.');

const builtIn = z.discriminatedUnion('uses', [
  z.strictObject({
    uses: z.literal('lint-staged').describe("Runs the project's lint-staged tasks on the changed files."),
    ...common,
  }),
  z.strictObject({
    uses: z.literal('scan').describe('Looks for secrets, unsafe code and slips in what the change adds.'),
    fail: threshold.optional(),
    allow: z
      .array(
        z.strictObject({
          rule: list('The rules to set aside.'),
          paths: list('Where. Default: everywhere.').optional(),
          reason: text('Why. It is shown in the verdict.'),
        }),
      )
      .optional()
      .describe('Suppressions for whole files, or for files that cannot hold a comment.'),
    ...common,
  }),
  z.strictObject({
    uses: z
      .literal('plan')
      .describe('Holds a change to the files and truths of the plans that it carries out.'),
    ...common,
  }),
  z.strictObject({
    uses: z.literal('approval').describe("A person's signed approval of each changed file."),
    others: z
      .int()
      .min(0)
      .optional()
      .describe('How many people besides the author must approve. Default: 0.'),
    ...common,
  }),
  z.strictObject({ ...qaKeys, ...common }),
  z.strictObject({ ...benchmarkKeys, ...common }),
]);

const reporting = {
  report: list('SARIF, JUnit or lcov files that it writes. They become findings and metrics.').optional(),
  fail: threshold
    .optional()
    .describe(
      'Also fail on a reported finding at this severity, or above. Default: only the exit code decides.',
    ),
};

export const checkSchema = z.union([
  z.strictObject({ run: text('A shell command. Exit 0 passes.'), ...reporting, ...common }),
  z.strictObject({ script: text('A zx script in the repository. Exit 0 passes.'), ...reporting, ...common }),
  z.strictObject({
    role: text('The role whose judgment is asked for.'),
    accept: z
      .array(z.enum(REVIEW_KINDS))
      .min(1)
      .optional()
      .describe('Whose review counts. Default: all three.'),
    reviewer: list(
      'Who gstack run asks. Of several, each must answer. Default: the personal settings.',
    ).optional(),
    secondOpinion: text('A reviewer whose findings are shown beside them, and never block.').optional(),
    budget: z
      .strictObject({ usd: z.number().positive().optional(), tokens: z.int().positive().optional() })
      .optional()
      .describe('What one run of the reviewers may spend. Default: 5 dollars and 2 million tokens.'),
    fail: threshold.optional(),
    ...common,
  }),
  builtIn,
]);

const when = text('A CEL predicate. The entry applies only when it is true.').optional();
const warn = z.boolean().optional().describe('Report a failure without closing the gate.');

const entry = z.union([
  text("A check's id."),
  z.strictObject({ check: text("A check's id."), when, warn }),
  z.strictObject({ stage: text('Every check of this stage.'), when, warn }),
  z.strictObject({
    assert: text('A CEL predicate that must be true.'),
    message: text('What to say when it is not.').optional(),
  }),
]);

const require = z.array(entry).nullish().describe('What must pass.');
const gate = (description: string) => z.strictObject({ require }).nullish().describe(description);

const careful = z.union([
  z.boolean(),
  z.strictObject({
    rules: z
      .array(
        z.strictObject({
          commands: list('Commands that are destructive in this project.'),
          loses: text('What they would lose.').default('something that this team protects'),
        }),
      )
      .optional(),
    exempt: list('Built-in rules, by name, and commands that are routine in this project.').optional(),
  }),
]);

export const policySchema = z.strictObject({
  version: z.literal(1).describe('The version of this format.'),
  trunk: list('The branches that work is merged into. Default: main and master.').optional(),
  team: z
    .enum(['required', 'optional'])
    .optional()
    .describe('Where gstack is not installed: refuse gated actions, or only hint. Default: required.'),
  link: list('Ignored files, such as .env, to link into a private checkout.').optional(),
  skills: z
    .strictObject({
      prefix: z
        .string()
        .regex(/^(?=.{1,16}$)([a-z0-9]+-?)$/, 'must be a short lower-case word, such as gs-')
        .optional()
        .describe("Goes before every skill's name. Without it, gstack- goes before a name that is taken."),
    })
    .optional()
    .describe('How roles are installed as skills.'),
  app: appSchema.optional(),
  careful: careful.optional().describe("The guard against an agent's destructive commands. Default: on."),
  reviewers: reviewersSchema.optional(),
  protect: list(
    'The files whose change needs an approval in CI. Default: the policy, signers, roles, scan rules, baselines, pinned gstack and workflow.',
  ).optional(),
  stages: z
    .record(z.string(), z.record(z.string(), checkSchema).nullable())
    .nullable()
    .describe('Named, ordered groups of checks.'),
  gates: z
    .strictObject({
      commit: gate('Asked before each commit.'),
      push: gate('Asked before each push. Includes the commit gate.'),
      merge: z
        .strictObject({ require, waivable: list('The checks whose waivers CI honours.').optional() })
        .nullish()
        .describe('Asked in CI. Includes the push gate.'),
      deploy: z
        .strictObject({ require, commands: list('What the agent shim treats as a deploy.').optional() })
        .nullish()
        .describe('Asked before a deploy. Stands alone, and needs a clean working tree.'),
      edit: gate('For agents only: asked before an edit to source.'),
      stop: gate('For agents only: asked before the agent calls its work done.'),
    })
    .nullable()
    .describe('What each gate requires.'),
  release: releaseSchema.optional(),
});

/** For editors. Keys that start with `x-` are free, as a place for YAML anchors. */
export function policyJsonSchema(): object {
  const schema = z.toJSONSchema(policySchema, { io: 'input', target: 'draft-7' });
  return { title: 'gstack policy', ...schema, patternProperties: { '^x-': {} } };
}
