/** What is known of a request that failed. With no status, no answer came. */
export interface Failure {
  method: string;
  status: number | undefined;
  headers: Record<string, string | number | undefined>;
  message: string;
}

const RETRIES = 3;
const LONGEST_WAIT_MS = 5 * 60_000;

export function isRateLimit({ status, headers, message }: Failure): boolean {
  if (status !== 403) return status === 429;
  return 'retry-after' in headers || headers['x-ratelimit-remaining'] === '0' || /rate limit/i.test(message);
}

/** How long to wait before trying again, as GitHub's documentation asks; undefined to give up. */
export function retryDelay(failure: Failure, retriesSoFar: number, now = Date.now()): number | undefined {
  const wait = retriesSoFar < RETRIES ? wantedDelay(failure, 2 ** retriesSoFar, now) : undefined;
  return wait !== undefined && wait <= LONGEST_WAIT_MS ? Math.max(0, wait) : undefined;
}

function wantedDelay(failure: Failure, backOff: number, now: number): number | undefined {
  const { method, status, headers } = failure;
  const asked = 'retry-after' in headers ? Number(headers['retry-after']) * 1000 : undefined;
  if (isRateLimit(failure)) {
    const spent = headers['x-ratelimit-remaining'] === '0';
    return asked ?? (spent ? Number(headers['x-ratelimit-reset']) * 1000 - now + 1000 : 60_000 * backOff);
  }
  // A POST that failed on the way may still have made its comment or pull request.
  if (method === 'POST' || (status !== undefined && status < 500)) return undefined;
  return asked ?? 500 * backOff;
}
