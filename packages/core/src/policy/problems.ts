import type * as z from 'zod';
import { suggest } from '../text.ts';

/** Something wrong in a structured file, and the key path that leads to it. */
export interface Problem {
  path: PropertyKey[];
  message: string;
  /** Point at the key rather than its value. */
  atKey?: boolean;
}

type Issue = z.core.$ZodIssue;

const TYPE_WORDS: Record<string, string> = {
  array: 'a list',
  object: 'a set of keys and values',
  record: 'a set of keys and values',
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
};
const MISSING = 'is missing';

/** Parses, and words each fault for the person who wrote the file. */
export function parseWithProblems<T>(
  schema: z.ZodType<T>,
  data: unknown,
): { value?: T; problems: Problem[] } {
  const result = schema.safeParse(data, { error: wordIssue });
  return result.success
    ? { value: result.data, problems: [] }
    : { problems: problemsOf(result.error.issues, []) };
}

export function describePath(path: PropertyKey[]): string {
  return path
    .map((key, at) => (typeof key === 'number' ? `[${key}]` : `${at > 0 ? '.' : ''}${String(key)}`))
    .join('');
}

function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return MISSING;
  if (issue.code === 'invalid_type') {
    const isQuoted = typeof issue.input === 'string' && /^([\d.]+|true|false)$/.test(issue.input);
    const hint = isQuoted && ['number', 'int', 'boolean'].includes(issue.expected) ? ', without quotes' : '';
    return `must be ${TYPE_WORDS[issue.expected] ?? issue.expected}${hint}`;
  }
  if (issue.code === 'invalid_value') return notOneOf(issue.input, issue.values);
  if (issue.code === 'unrecognized_keys') {
    const valid = Object.keys((issue.inst as z.ZodObject).shape);
    return issue.keys.map((key) => `is not a known key. ${suggest(key, valid)}`).join('\n');
  }
  if (issue.code === 'invalid_union' && issue.discriminator) {
    const given = (issue.input as Record<string, unknown>)[issue.discriminator];
    const valid = (issue.inst as z.ZodDiscriminatedUnion)._zod.propValues[issue.discriminator] ?? [];
    return given === undefined ? MISSING : notOneOf(given, [...valid]);
  }
  return undefined;
}

function notOneOf(given: unknown, valid: unknown[]): string {
  if (valid.length === 1) return `must be ${JSON.stringify(valid[0])}`;
  return `cannot be ${JSON.stringify(given).slice(0, 80)}. ${suggest(String(given).slice(0, 80), valid.map(String))}`;
}

function problemsOf(issues: Issue[], at: PropertyKey[]): Problem[] {
  const problems = issues.flatMap((issue): Problem[] => {
    const path = [...at, ...issue.path];
    if (issue.code === 'invalid_union' && issue.errors.length > 0) return nearestForm(issue.errors, path);
    if (issue.code !== 'unrecognized_keys') return [{ path, message: issue.message }];
    const messages = issue.message.split('\n');
    return issue.keys.map((key, index) => ({
      path: [...path, key],
      message: messages[index] ?? '',
      atKey: true,
    }));
  });
  // A misspelt key is one mistake, not an unknown key and a missing one.
  const isMisspelt = ({ path, message }: Problem) =>
    message === MISSING &&
    problems.some((other) => other.atKey && other.message.includes(`"${String(path.at(-1))}"`));
  return problems.filter((problem) => !isMisspelt(problem));
}

/** Of the forms that a value may take, reports on the one that its writer most likely meant. */
function nearestForm(forms: Issue[][], path: PropertyKey[]): Problem[] {
  const distance = (problems: Problem[]) =>
    problems.reduce((sum, problem) => {
      if (problem.path.length === path.length) return sum + 1000;
      return sum + (problem.message === MISSING ? 100 : 1);
    }, 0);
  const [nearest = []] = forms
    .map((form) => problemsOf(form, path))
    .sort((a, b) => distance(a) - distance(b));
  return nearest;
}
