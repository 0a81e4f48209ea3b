import { messageOf } from '@gstack/core';

const TIMEOUT_MS = 15_000;

/** A page's text, or what is wrong with it. */
export async function visit(url: string): Promise<{ text?: string; problem?: string }> {
  try {
    const response = await fetch(url, {
      headers: { 'cache-control': 'no-cache' },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const text = await response.text();
    return response.ok ? { text } : { problem: `${url} answers ${response.status}` };
  } catch (error) {
    return { problem: `${url} does not answer: ${messageOf((error as Error).cause ?? error)}` };
  }
}
