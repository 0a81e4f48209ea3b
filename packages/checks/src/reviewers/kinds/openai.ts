import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { Ask } from '../reviewer.ts';
import { askModel, keyOf } from './api.ts';

export const ask: Ask = (reviewer, question) => {
  const baseURL = reviewer.url ?? (process.env.OPENAI_BASE_URL || 'https://api.openai.com/v1');
  const apiKey = keyOf(reviewer);
  const provider = createOpenAICompatible({ name: 'openai', baseURL, apiKey });
  return askModel(provider(reviewer.model ?? ''), { ...reviewer, apiKey }, question);
};
