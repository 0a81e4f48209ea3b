import { type Ask, totalOf } from '../reviewer.ts';
import { lastWords, objectIn, runClient } from './client.ts';

interface Result {
  is_error: boolean;
  subtype: string;
  result: string;
  errors: string[];
  structured_output: unknown;
  total_cost_usd: number;
  modelUsage: Record<string, Record<string, number | undefined>>;
}

const HEADLESS = ['-p', '--output-format', 'json', '--no-session-persistence', '--max-turns', '30'];
const READ_ONLY = ['--tools', 'Read,Grep,Glob', '--permission-mode', 'dontAsk'];
// Unlike --bare, these keep a subscription's login.
const ISOLATED = ['--safe-mode', '--restricted', '--strict-mcp-config'];

export const ask: Ask = async ({ model }, question) => {
  const argv = [
    ...['claude', ...HEADLESS, ...READ_ONLY, ...ISOLATED],
    ...['--json-schema', JSON.stringify(question.schema), '--max-budget-usd', String(question.left.usd)],
    ...(model ? ['--model', model] : []),
  ];
  const printed = await runClient(argv, question, question.folder());
  const result = objectIn<Result>(printed.stdout);
  if (!result) return { failure: lastWords(printed) };

  const models = Object.entries(result.modelUsage ?? {});
  const tokens = models.map(
    ([, { inputTokens = 0, cacheReadInputTokens = 0, cacheCreationInputTokens = 0, outputTokens }]) => ({
      inputTokens: inputTokens + cacheReadInputTokens + cacheCreationInputTokens,
      outputTokens,
    }),
  );
  const usage = {
    ...totalOf(tokens),
    costUsd: result.total_cost_usd,
    model: models.map(([name]) => name).join(', ') || undefined,
  };
  // The subtype is "success" even for a bad key.
  if (result.is_error || printed.exitCode !== 0)
    return {
      ...usage,
      failure: result.errors?.join(' ') || result.result || result.subtype || lastWords(printed),
    };
  return {
    ...usage,
    text: result.structured_output ? JSON.stringify(result.structured_output) : (result.result ?? ''),
  };
};
