import { describePath, findingSchema, messageOf, parseWithProblems, printable } from '@gstack/core';
import * as z from 'zod';
import { refuse } from '../refuse.ts';

/** Keys that are not named here are the role's own, and are kept in the record. */
export const answerSchema = z.looseObject({
  ticket: z.string().trim().describe('From the brief.'),
  summary: z
    .string()
    .trim()
    .min(1, 'must not be empty')
    // The brief's own example has dots here.
    .refine((text) => text === '' || /[^.…]/.test(text), 'must say what you looked at')
    .describe('What you looked at, and what you concluded.'),
  findings: z.array(findingSchema),
  dismissed: z
    .array(z.strictObject({ id: z.string(), reason: z.string().trim().min(1, 'must say why') }))
    .optional()
    .describe('Open findings that do not apply, each with the reason.'),
});

export type Answer = z.output<typeof answerSchema>;

export const documentAnswerSchema = answerSchema.extend({
  findings: z.array(findingSchema).default([]).describe('What is still wrong with the plan.'),
  document: z
    .string()
    .optional()
    .describe('The document, as Markdown. Default: the file that the brief names.'),
});

export function answerJsonSchema(kind: 'findings' | 'document' = 'findings'): object {
  if (kind === 'findings') return z.toJSONSchema(answerSchema);
  return z.toJSONSchema(documentAnswerSchema);
}

/** JSON as models write it: perhaps in a code fence, with null for what they leave out. */
export function parseAnswerJson(text: string): unknown {
  const bare = /^```\w*[ \t\r]*\n([\s\S]*)```$/.exec(text.trim())?.[1] ?? text;
  try {
    return JSON.parse(bare, (_key, value) => value ?? undefined);
  } catch (error) {
    throw refuse(
      `It is not JSON: ${printable(withoutQuote(messageOf(error)))}`,
      'Send one JSON object, in UTF-8, and nothing else.',
    );
  }
}

/** The parser quotes a few characters, which may be part of a secret and too few to know it by. */
function withoutQuote(message: string): string {
  return message.replace(/, (\.\.\.)?".*/s, '.');
}

export function validateAnswer<T>(schema: z.ZodType<T>, data: unknown): T {
  const { value, problems } = parseWithProblems(schema, data);
  if (value) return value;
  const lines = problems
    .slice(0, 20)
    .map(({ path, message }) => printable(`${describePath(path) || 'It'} ${message}`));
  throw refuse(`\n${lines.join('\n')}`, 'Correct it and submit it again. The ticket still holds.');
}
