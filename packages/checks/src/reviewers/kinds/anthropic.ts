import { createAnthropic } from '@ai-sdk/anthropic';
import type { Ask } from '../reviewer.ts';
import { askModel, keyOf } from './api.ts';

const DEFAULT_MODEL = 'claude-sonnet-5-5';

export const ask: Ask = (reviewer, question) => {
  const url = reviewer.url ?? (process.env.ANTHROPIC_BASE_URL || 'https://api.anthropic.com');
  // People give this address both with and without its version.
  const baseURL = url.replace(/(\/v1)?\/*$/, '/v1');
  const apiKey = keyOf(reviewer);
  return askModel(
    createAnthropic({ baseURL, apiKey })(reviewer.model ?? DEFAULT_MODEL),
    { ...reviewer, apiKey },
    question,
  );
};
