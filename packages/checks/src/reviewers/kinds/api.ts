import { formatDuration, GstackError, MASK, messageOf } from '@gstack/core';
import { APICallError, generateText, type LanguageModel, RetryError, stepCountIs } from 'ai';
import { keyVariable } from '../choose.ts';
import { type Question, type Reply, type Reviewer, totalOf, type Usage } from '../reviewer.ts';
import { readingTools } from './tools.ts';

const MOST_STEPS = 25;
// The library waits as long as a Retry-After header asks, up to a minute.
const RETRIES = 3;

/** Empty for an address that needs no key. */
export function keyOf(reviewer: Reviewer): string {
  const variable = keyVariable(reviewer);
  const key = variable ? process.env[variable]?.trim() : '';
  if (key || !variable) return key ?? '';
  throw new GstackError('tool', `${reviewer.name} has no key`, { fix: `Set ${variable}.` });
}

export async function askModel(
  model: LanguageModel,
  reviewer: Reviewer & { apiKey: string },
  question: Question,
): Promise<Reply> {
  // Its warnings would go to standard output.
  globalThis.AI_SDK_LOG_WARNINGS = false;
  const abortSignal = AbortSignal.timeout(question.timeoutMs);
  const steps: Usage[] = [];
  const isOverBudget = () => {
    const { inputTokens = 0, outputTokens = 0 } = totalOf(steps);
    return inputTokens + outputTokens > question.left.tokens;
  };
  try {
    const { text, finishReason, response } = await generateText({
      model,
      prompt: question.prompt,
      tools: reviewer.tools === false ? undefined : readingTools(question.folder),
      stopWhen: [stepCountIs(MOST_STEPS), isOverBudget],
      maxRetries: RETRIES,
      abortSignal,
      onStepFinish: ({ usage: { inputTokens, outputTokens } }) =>
        void steps.push({ inputTokens, outputTokens }),
    });
    const usage = { ...totalOf(steps), model: response.modelId };
    const failure = ENDINGS[finishReason];
    return failure ? { ...usage, failure } : { ...usage, text };
  } catch (error) {
    const why = abortSignal.aborted ? `no answer in ${formatDuration(question.timeoutMs)}` : describe(error);
    return { ...totalOf(steps), failure: reviewer.apiKey ? why.replaceAll(reviewer.apiKey, MASK) : why };
  }
}

const ENDINGS: Record<string, string> = {
  'content-filter': 'it refused',
  length: 'its answer was cut short',
  'tool-calls': 'it was still reading when it ran out of steps or tokens',
  error: 'the provider broke off',
};

function describe(error: unknown): string {
  const last = RetryError.isInstance(error) ? error.lastError : error;
  const status = APICallError.isInstance(last) && last.statusCode ? `HTTP ${last.statusCode}. ` : '';
  return `${status}${messageOf(error)}`;
}
