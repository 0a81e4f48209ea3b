// A stand-in for GitHub's REST API on loopback. Paths, fields, paging and errors follow its OpenAPI description.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const BOT = { login: 'github-actions[bot]', type: 'Bot' };

export function reply(status, body, headers = {}) {
  return new Reply(status, body, headers);
}

export function refusal(status, message, headers) {
  return reply(status, { message, documentation_url: 'https://docs.github.com/rest' }, headers);
}

class Reply {
  constructor(status, body, headers) {
    Object.assign(this, { status, body, headers });
  }
}

/** Run gstack against it with `start` or `gstackAsync`: a blocking run would keep it from answering. */
export class GitHubStandIn {
  repository = 'acme/shop';
  tokens = { 'write-token': 'write', 'read-token': 'read' };
  /** Every request: `{ method, path, query, body, token }`. */
  requests = [];
  /** Pull requests by number, in GitHub's shape, each with its `reviews`. */
  pulls = new Map();
  /** Issue comments, each with the number of its `issue`. */
  comments = [];
  /** `admin`, `write` or `read`, by login. */
  permissions = {};
  #routes = [];
  #faults = [];
  #server = createServer((request, response) => this.#serve(request, response));

  static async start() {
    const github = new GitHubStandIn();
    addPullRequestRoutes(github);
    await once(github.#server.listen(0, '127.0.0.1'), 'listening');
    github.url = `http://127.0.0.1:${github.#server.address().port}`;
    return github;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** What points gstack here. */
  env(token = 'write-token') {
    return { GITHUB_API_URL: this.url, GITHUB_REPOSITORY: this.repository, GITHUB_TOKEN: token };
  }

  /**
   * `route('GET /pulls/{number}', ({ params, query, body }) => answer)`, below `/repos/acme/shop`; start the path
   * with `//` for one outside it. An array is paged, undefined is 404, and `reply` sets a status. The newest route wins.
   */
  route(pattern, handler) {
    this.#routes.unshift({ match: this.#matcher(pattern), handler });
    return this;
  }

  /** The next requests that match get these replies, one each. */
  fail(pattern, ...replies) {
    this.#faults.push({ match: this.#matcher(pattern), replies });
    return this;
  }

  addPull(fields) {
    const number = fields.number ?? this.pulls.size + 1;
    const pull = {
      number,
      state: 'open',
      draft: false,
      merged_at: null,
      merge_commit_sha: null,
      html_url: `https://github.com/${this.repository}/pull/${number}`,
      user: { login: 'dev', type: 'User' },
      reviews: [],
      ...fields,
    };
    this.pulls.set(number, pull);
    return pull;
  }

  #matcher(pattern) {
    const [method, path] = pattern.split(' ');
    const whole = path.startsWith('//') ? path.slice(1) : `/repos/${this.repository}${path}`;
    const expression = new RegExp(
      `^${method} ${whole.replace(/\/$/, '').replace(/{(\w+)}/g, '(?<$1>[^/]+)')}$`,
    );
    return (call) => {
      const found = expression.exec(`${call.method} ${call.path}`);
      const named = Object.entries(found?.groups ?? {}).map(([name, raw]) => [name, decodeURIComponent(raw)]);
      return found && Object.fromEntries(named);
    };
  }

  async #serve(request, response) {
    const url = new URL(request.url, this.url);
    const sent = await text(request);
    const call = {
      method: request.method,
      path: url.pathname,
      query: Object.fromEntries(url.searchParams),
      body: sent ? JSON.parse(sent) : undefined,
      token: request.headers.authorization?.split(' ')[1],
    };
    this.requests.push(call);
    const answer = await this.#answer(call);
    const { status, body, headers } = Array.isArray(answer) ? page(url, answer) : asReply(answer);
    response.writeHead(status, { 'content-type': 'application/json; charset=utf-8', ...headers });
    response.end(JSON.stringify(body));
  }

  #answer(call) {
    const fault = this.#faults.find(({ match, replies }) => replies.length > 0 && match(call));
    if (fault) return fault.replies.shift();
    const access = this.tokens[call.token];
    if (!access) return refusal(401, 'Bad credentials');
    if (access === 'read' && call.method !== 'GET')
      return refusal(403, 'Resource not accessible by integration');
    const route = this.#routes.find(({ match }) => match(call));
    return route?.handler({ ...call, params: route.match(call) });
  }
}

function asReply(answer) {
  if (answer instanceof Reply) return answer;
  return answer === undefined ? refusal(404, 'Not Found') : reply(200, answer);
}

function page(url, items) {
  const size = Math.min(100, Number(url.searchParams.get('per_page') ?? 30));
  const number = Number(url.searchParams.get('page') ?? 1);
  const next = new URL(url);
  next.searchParams.set('page', number + 1);
  const headers = number * size < items.length ? { link: `<${next}>; rel="next"` } : {};
  return reply(200, items.slice((number - 1) * size, number * size), headers);
}

function addPullRequestRoutes(github) {
  const pull = ({ number }) => github.pulls.get(Number(number));
  const tooLong = ({ body }) =>
    body.length > 65_536 && refusal(422, 'Body is too long (maximum is 65536 characters)');
  github
    .route('GET /pulls/{number}', ({ params }) => pull(params))
    .route('GET /pulls/{number}/reviews', ({ params }) => pull(params)?.reviews)
    .route('GET /collaborators/{login}/permission', ({ params: { login } }) => {
      const permission = github.permissions[login] ?? 'none';
      return { permission, role_name: permission, user: { login } };
    })
    .route('GET /issues/{number}/comments', ({ params }) =>
      github.comments.filter(({ issue }) => issue === Number(params.number)),
    )
    .route('POST /issues/{number}/comments', ({ params, body }) => {
      if (tooLong(body)) return tooLong(body);
      const id = github.comments.length + 1;
      github.comments.push({ id, issue: Number(params.number), user: BOT, body: body.body });
      return reply(201, github.comments.at(-1));
    })
    .route('PATCH /issues/comments/{id}', ({ params, body }) => {
      const comment = github.comments.find(({ id }) => id === Number(params.id));
      return tooLong(body) || (comment && Object.assign(comment, { body: body.body }));
    });
}
