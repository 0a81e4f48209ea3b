import { type Ask, totalOf } from '../reviewer.ts';
import { lastWords, objectIn, runClient } from './client.ts';

interface Result {
  response: string;
  error: { message?: string };
  stats: {
    models?: Record<string, { tokens?: { prompt?: number; candidates?: number; thoughts?: number } }>;
  };
}

// Headless, the default mode has no shell and no tool that writes. The folder holds no settings that trust would load.
const ARGUMENTS = [
  '--output-format',
  'json',
  '--approval-mode',
  'default',
  '--skip-trust',
  '--extensions',
  'none',
];

export const ask: Ask = async ({ model }, question) => {
  const printed = await runClient(
    ['gemini', ...ARGUMENTS, ...(model ? ['-m', model] : [])],
    question,
    question.folder(),
  );
  // A failure comes as the last thing on standard error.
  const result =
    objectIn<Result>(printed.stdout) ??
    objectIn<Result>(printed.stderr.slice(printed.stderr.lastIndexOf('\n{') + 1));
  const models = Object.entries(result?.stats?.models ?? {});
  const tokens = models.map(([, { tokens: { prompt, candidates = 0, thoughts = 0 } = {} }]) => ({
    inputTokens: prompt,
    outputTokens: candidates + thoughts,
  }));
  const usage = { ...totalOf(tokens), model: models.map(([name]) => name).join(', ') || undefined };
  if (!result || result.error || printed.exitCode !== 0)
    return { ...usage, failure: result?.error?.message ?? lastWords(printed) };
  return { ...usage, text: result.response ?? '' };
};
