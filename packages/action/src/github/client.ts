import { setTimeout as sleep } from 'node:timers/promises';
import type { getOctokit } from '@actions/github';
import { GstackError, messageOf, printable } from '@gstack/core';
import type { GitHubAccess } from './access.ts';
import { type Failure, isRateLimit, retryDelay } from './retry.ts';

export interface GitHub {
  api: ReturnType<typeof getOctokit>;
  /** Spread it into a call's parameters. */
  where: { owner: string; repo: string };
}

/** A request that GitHub refused or never answered, after any retries. */
export class GitHubError extends GstackError {
  readonly status: number | undefined;
  readonly rateLimited: boolean;

  constructor(route: string, failure: Failure, cause: unknown) {
    const what = failure.status ? `answered ${failure.status} to` : 'did not answer';
    super('tool', printable(`GitHub ${what} ${route}: ${failure.message}`), { fix: fixFor(failure), cause });
    this.status = failure.status;
    this.rateLimited = isRateLimit(failure);
  }
}

const TIMEOUT_MS = 30_000;
// Later versions leave `merge_commit_sha` out of a pull request.
const API_VERSION = '2022-11-28';

export async function connect({ owner, repo, apiUrl, token }: GitHubAccess): Promise<GitHub> {
  if (!token) {
    throw new GstackError('usage', 'There is no GitHub token in GH_TOKEN or GITHUB_TOKEN.', {
      fix: 'export GH_TOKEN="$(gh auth token)"',
    });
  }
  const { getOctokit } = await import('@actions/github');
  const api = getOctokit(token, { baseUrl: apiUrl.replace(/\/$/, ''), userAgent: 'gstack' });
  api.hook.wrap('request', async (request, options) => {
    options.headers['x-github-api-version'] = API_VERSION;
    // A GraphQL query is sent by POST, and changes nothing.
    const method = String(options.query).startsWith('query ') ? 'GET' : options.method;
    for (let retries = 0; ; retries++) {
      try {
        // Octokit's inner hooks are bound to this very object, and would not see a copy.
        options.request = { ...options.request, signal: AbortSignal.timeout(TIMEOUT_MS) };
        return await request(options);
      } catch (error) {
        const failure = failureOf(method, error);
        const wait = retryDelay(failure, retries);
        if (wait !== undefined) await sleep(wait);
        else {
          const { pathname } = new URL(api.request.endpoint.parse(options).url);
          throw new GitHubError(`${options.method} ${pathname}`, failure, error);
        }
      }
    }
  });
  return { api, where: { owner, repo } };
}

/** The answer, or undefined when GitHub refuses with one of these statuses. A rate limit is no refusal. */
export async function unlessRefused<T>(statuses: number[], call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof GitHubError && !error.rateLimited && statuses.includes(error.status ?? 0))
      return undefined;
    throw error;
  }
}

function failureOf(method: string, error: unknown): Failure {
  const { response } = error as { response?: Pick<Failure, 'status' | 'headers'> };
  const message = messageOf(error).slice(0, 500);
  return { method, status: response?.status, headers: response?.headers ?? {}, message };
}

function fixFor(failure: Failure): string | undefined {
  if (isRateLimit(failure)) return 'Try again when the rate limit has been reset.';
  if (failure.status === 401) return 'Use a token that is still valid.';
  if (failure.status === 403 || failure.status === 404) return 'Use a token that has access to it.';
  return (failure.status ?? 500) >= 500 ? 'Try again when GitHub can be reached.' : undefined;
}
