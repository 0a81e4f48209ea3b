import {
  GstackError,
  list,
  listLocated,
  messageOf,
  parseWithProblems,
  SEVERITIES,
  text,
  YamlFile,
} from '@gstack/core';
import * as z from 'zod';

function isPattern(source: string, context: z.RefinementCtx): void {
  try {
    new RegExp(source);
  } catch (error) {
    context.addIssue({ code: 'custom', message: `cannot be used. ${messageOf(error)}` });
  }
}

const severity = z.enum(SEVERITIES);
const pattern = (description: string) => text(description).superRefine(isPattern);
// ast-grep compiles a pattern again for each file, and its Unicode \w makes that several times slower.
const matchers = z.record(z.string(), z.unknown()).transform((value): Record<string, unknown> => {
  const ascii = (source: string) => source.replace(/\\./g, (pair) => (pair === '\\w' ? '[[:word:]]' : pair));
  return JSON.parse(JSON.stringify(value), (key, each) =>
    key === 'regex' && typeof each === 'string' ? ascii(each) : each,
  );
});
const example = z.union([z.string(), z.strictObject({ file: z.string(), text: z.string() })]);

const common = {
  version: z.literal(1).optional(),
  id: z.string().regex(/^[\w-]+$/, 'must be letters, digits and dashes'),
  message: text('What is wrong.'),
  fix: text('What to do.').optional(),
  inTests: severity.optional().describe('The severity in tests, examples, documentation and vendored code.'),
  inScripts: severity.optional().describe("The same in the project's own build and release scripts."),
  paths: list('The files that the rule applies to. Default: all.').optional(),
  ignore: list('The files that it does not apply to.').optional(),
  keywords: list('A file with none of these words is passed over.').optional(),
  examples: z.strictObject({ bad: z.array(example).min(1), good: z.array(example).min(1) }).optional(),
};

const codeRule = z.strictObject({
  language: z.enum(['javascript', 'python', 'go']).describe('javascript takes in TypeScript and JSX.'),
  rule: matchers.describe('An ast-grep rule.'),
  constraints: matchers.optional(),
  utils: matchers.optional(),
  severity: z.union([
    severity,
    z
      .strictObject({ request: severity.optional(), built: severity.optional(), any: severity.optional() })
      .describe('By where $VALUE comes from. A constant is never a finding.'),
  ]),
  callee: pattern('$CALLEE, or what it was defined as, must match.').optional(),
  text: pattern('The fixed text of $VALUE must match, in any case.').optional(),
  safe: pattern('The functions that make a value safe, in any case.').optional(),
  trusted: pattern('The names of values that are taken to be safe, in any case.').optional(),
  ...common,
});

const textRule = z.strictObject({
  regex: pattern('Matched against the whole file, line anchors on, in any case.'),
  skip: pattern('Parts of the file to leave out.').optional(),
  severity,
  ...common,
});

const ruleSchema = z.union([codeRule, textRule]);

export type CodeRule = z.output<typeof codeRule> & { source: string };
export type TextRule = z.output<typeof textRule> & { source: string };
export type Rule = CodeRule | TextRule;

export function compileRule(source: string, content: string): Rule {
  const file = new YamlFile(content);
  const { value, problems } = parseWithProblems(ruleSchema, file.data ?? {});
  if (value && file.syntaxErrors.length === 0) return { ...value, source };
  const located =
    file.syntaxErrors.length > 0 ? file.syntaxErrors : problems.map((each) => file.locate(each));
  throw new GstackError('policy', `A scan rule cannot be used.\n${listLocated(source, located)}`, {
    fix: `Correct ${source} at the places above.`,
  });
}
