import * as z from 'zod';
import { text } from '../policy/fields.ts';

const common = {
  vendor: text('Who makes the model, where gstack cannot tell.').optional(),
  price: z
    .strictObject({ input: z.number().min(0), output: z.number().min(0) })
    .optional()
    .describe('Dollars for a million tokens, so that the cost is known and the budget holds.'),
};

const model = text("The model's name.");

const api = {
  url: z
    .url({ protocol: /^https?$/, error: 'must be an address such as http://localhost:11434/v1' })
    .optional(),
  keyEnv: z
    .string()
    .regex(/^[A-Z_][A-Z\d_]*$/, 'must be the name of a variable, and not the key itself')
    .optional()
    .describe(
      "The environment variable that holds the key. Default: the vendor's usual one; with a url, none.",
    ),
  tools: z.boolean().optional().describe('False for a model that cannot call tools.'),
};

const reviewerSchema = z.union([
  z.discriminatedUnion('uses', [
    z.strictObject({ uses: z.enum(['claude', 'codex', 'gemini']), model: model.optional(), ...common }),
    z.strictObject({ uses: z.literal('anthropic'), model: model.optional(), ...api, ...common }),
    z.strictObject({ uses: z.literal('openai'), model, ...api, ...common }),
  ]),
  z.strictObject({ command: text('Reads the brief on standard input, and prints the answer.'), ...common }),
]);

export const reviewersSchema = z
  .record(z.string(), reviewerSchema)
  .describe('Independent reviewers, by name.');

export type ReviewerSettings = z.output<typeof reviewerSchema>;
