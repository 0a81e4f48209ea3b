import { expect, onTestFinished, test } from 'vitest';
import { GitHubStandIn, refusal } from '../../../test/support/github.js';
import { findGitHub } from '../src/github/access.ts';
import { connect, unlessRefused } from '../src/github/client.ts';
import { retryDelay } from '../src/github/retry.ts';

async function connected(token = 'write-token') {
  const server = await GitHubStandIn.start();
  onTestFinished(() => server.stop());
  return { server, ...(await connect({ owner: 'acme', repo: 'shop', apiUrl: server.url, token })) };
}

test('reads every page, through rate limits and server errors', async () => {
  const { server, api, where } = await connected();
  server.addPull({ reviews: Array.from({ length: 250 }, (_, id) => ({ id })) });
  server.fail(
    'GET /pulls/1/reviews',
    refusal(429, 'Too many requests', { 'retry-after': '0' }),
    refusal(502, 'Bad gateway'),
    refusal(403, 'API rate limit exceeded', { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1' }),
  );
  const reviews = await api.paginate(api.rest.pulls.listReviews, { ...where, pull_number: 1, per_page: 100 });
  expect(reviews).toHaveLength(250);
  expect(server.requests).toHaveLength(6);
});

test('a GraphQL query is sent again after a server error, and a mutation is not', async () => {
  const { server, api } = await connected();
  server.route('POST //graphql', () => ({ data: { ok: true } }));
  server.fail('POST //graphql', refusal(502, 'Bad gateway'), refusal(502, 'Bad gateway'));
  await expect(api.graphql('mutation { ok }')).rejects.toThrow('502');
  expect(await api.graphql('query { ok }')).toEqual({ ok: true });
});

test('a refusal is not retried, and names the request', async () => {
  const { server, api, where } = await connected('read-token');
  const comment = () => api.rest.issues.createComment({ ...where, issue_number: 1, body: 'hello' });
  await expect(comment()).rejects.toThrow('GitHub answered 403 to POST /repos/acme/shop/issues/1/comments');
  expect(server.requests).toHaveLength(1);
  expect(await unlessRefused([403], comment())).toBeUndefined();
});

test('a rate limit that outlasts the wait is an error, not a refusal', async () => {
  const { server, api, where } = await connected();
  server.fail('GET /pulls/1', refusal(403, 'Slow down', { 'retry-after': '3600' }));
  await expect(unlessRefused([403], api.rest.pulls.get({ ...where, pull_number: 1 }))).rejects.toThrow('403');
});

test.each([
  ['retry-after', { status: 403, headers: { 'retry-after': '7' } }, 0, 7000],
  [
    'the reset',
    { status: 403, headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '30' } },
    0,
    31_000,
  ],
  ['a minute', { status: 429 }, 0, 60_000],
  ['twice as long', { status: 403, message: 'You have exceeded a secondary rate limit' }, 1, 120_000],
  ['briefly, with no answer', {}, 0, 500],
  ['not after three retries', { status: 503 }, 3, undefined],
  ['not for a POST that may have landed', { status: 502, method: 'POST' }, 0, undefined],
])('waits: %s', (_name, failure, retries, wait) => {
  expect(retryDelay({ method: 'GET', headers: {}, message: '', ...failure }, retries, 0)).toBe(wait);
});

test.each([
  ['git@github.com:acme/shop.git', {}, 'https://api.github.com'],
  ['https://user@github.com/acme/shop/', {}, 'https://api.github.com'],
  [
    'ssh://git@git.example.com:22/acme/shop.git',
    { GH_HOST: 'git.example.com' },
    'https://git.example.com/api/v3',
  ],
  ['https://git.example.com/acme/shop.git', {}, undefined],
  ['git@github.com-work:acme/shop', { GITHUB_REPOSITORY: 'other/one' }, 'https://api.github.com'],
  ['https://acme.ghe.com/acme/shop.git', { GH_HOST: 'acme.ghe.com' }, 'https://api.acme.ghe.com'],
  [
    'https://gitlab.com/acme/shop.git',
    { GITHUB_API_URL: 'https://api.github.com', GITHUB_SERVER_URL: 'https://github.com' },
    undefined,
  ],
])('the API of %s', (url, env, apiUrl) => {
  const access = findGitHub({ config: () => url }, 'origin', env);
  expect(access).toEqual(apiUrl && { owner: 'acme', repo: 'shop', apiUrl });
});
