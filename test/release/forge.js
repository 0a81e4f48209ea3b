// GitHub's side of a release, on the stand-in: pull requests and merges over a real bare repository.
import { onTestFinished } from 'vitest';
import { GitHubStandIn, refusal, reply } from '../support/github.js';
import { machine } from '../support/machine.js';
import { project } from '../support/project.js';

export const GREEN = [{ name: 'gstack', status: 'completed', conclusion: 'success' }];

export class Forge {
  /** The check runs of any commit, or a function that gives them. */
  checks = GREEN;
  statuses = [];
  /** Fields that override a pull request's own, such as `mergeable_state`. */
  overrides = {};
  hasQueue = false;
  queue = [];
  merges = 0;
  /** Called around each request, with its `METHOD /path`. */
  before = () => {};
  after = () => {};

  static async start(repo) {
    const forge = new Forge();
    forge.github = await GitHubStandIn.start();
    forge.origin = repo.at('../origin.git');
    onTestFinished(() => forge.github.stop());
    Object.assign(repo.env, forge.github.env());
    forge.addRoutes();
    return forge;
  }

  get pull() {
    return [...this.github.pulls.values()].at(-1);
  }

  route(pattern, handler) {
    this.github.route(pattern, (call) => {
      this.before(pattern);
      const answer = handler(call);
      this.after(pattern);
      return answer;
    });
  }

  shown(pull) {
    if (!pull.merged) pull.head.sha = this.origin.git('rev-parse', `refs/heads/${pull.head.ref}`);
    return { merged: false, mergeable: true, mergeable_state: 'clean', ...pull, ...this.overrides };
  }

  merge(pull, method = 'squash') {
    const { base, head } = this.shown(pull);
    const tip = this.origin.git('rev-parse', base.ref);
    const tree = this.origin.git('merge-tree', '--write-tree', tip, head.sha);
    const parents = ['-p', tip, ...(method === 'merge' ? ['-p', head.sha] : [])];
    const sha = this.origin.git('commit-tree', tree, ...parents, '-m', `${pull.title} (#${pull.number})`);
    this.origin.git('update-ref', `refs/heads/${base.ref}`, sha);
    Object.assign(pull, { merged: true, state: 'closed', merge_commit_sha: sha });
    this.merges++;
    this.queue = [];
    return sha;
  }

  addRoutes() {
    const { github } = this;
    const pullAt = ({ number }) => github.pulls.get(Number(number));
    this.route('GET /', () => ({ allow_squash_merge: true, allow_merge_commit: true }));
    this.route('GET /rules/branches/{branch}', () => (this.hasQueue ? [{ type: 'merge_queue' }] : []));
    this.route('GET /pulls', ({ query }) =>
      [...github.pulls.values()]
        .filter(({ head, state }) => head.label === query.head && ['all', state].includes(query.state))
        .map((pull) => this.shown(pull))
        .reverse(),
    );
    this.route('POST /pulls', ({ body: { head, base, ...rest } }) => {
      if (this.pull?.state === 'open' && this.pull.head.label === head)
        return refusal(422, 'A pull request already exists');
      const ends = { head: { label: head, ref: head.split(':')[1] }, base: { ref: base } };
      return reply(201, this.shown(github.addPull({ node_id: 'PR_1', ...rest, ...ends })));
    });
    this.route('GET /pulls/{number}', ({ params }) => pullAt(params) && this.shown(pullAt(params)));
    this.route('PATCH /pulls/{number}', ({ params, body }) => Object.assign(pullAt(params), body));
    this.route('GET /commits/{sha}/statuses', () => this.statuses);
    this.route('GET /commits/{sha}/check-runs', () => {
      const runs = typeof this.checks === 'function' ? this.checks() : this.checks;
      return { total_count: runs.length, check_runs: runs.map((run, id) => ({ id, ...run })) };
    });
    this.route('PUT /pulls/{number}/merge', ({ params, body }) => {
      const pull = pullAt(params);
      if (this.hasQueue) return refusal(405, 'Changes must be made through the merge queue');
      if (pull.merged) return refusal(405, 'Pull Request is not mergeable');
      if (body.sha && body.sha !== this.shown(pull).head.sha)
        return refusal(409, 'Head branch was modified.');
      return { merged: true, sha: this.merge(pull, body.merge_method) };
    });
    this.route('POST //graphql', ({ body: { query, variables } }) => {
      if (!query.includes('enqueuePullRequest'))
        return { data: { node: { isInMergeQueue: this.queue.length > 0 } } };
      if (variables.head !== this.shown(this.pull).head.sha)
        return { errors: [{ message: 'Expected head to match' }] };
      this.queue.push(variables.head);
      return { data: { enqueuePullRequest: { mergeQueueEntry: { id: 'MQE_1' } } } };
    });
  }
}

export const VERSIONED = {
  'package.json': { name: 'shop', version: '1.2.3' },
  'CHANGELOG.md': '# Changelog\n\n## 1.2.3 - 2026-01-05\n\n- The first release\n',
  'app.txt': 'one\n',
};

/** A gated repository on the branch `work`, with the stand-in behind it. */
export async function onForge(policy, files = VERSIONED, options = {}) {
  const repo = project(machine(), policy, files, options);
  return { repo, forge: await Forge.start(repo) };
}

export async function ship(repo, ...args) {
  return withSteps(await repo.gstackAsync('ship', '--json', ...args));
}

export const QUICKLY = ['--interval', '20ms', '--timeout', '60s'];

export async function land(repo, ...args) {
  return withSteps(await repo.gstackAsync('land', '--json', ...QUICKLY, ...args));
}

function withSteps(result) {
  const data = result.json();
  const states = Object.fromEntries((data.steps ?? []).map(({ name, state }) => [name, state]));
  return { ...data, states, code: result.code, output: result.output };
}

/** Someone else's commit, pushed past the hooks. */
export function pushAsTeammate(repo, files, branch = 'main') {
  const mate = repo.has('../mate') ? repo.asPerson('mate', '../mate') : repo.clone('mate');
  mate.git('fetch', '-q');
  mate.git('switch', '-q', '--detach', `origin/${branch}`);
  const commit = mate.commit(files, 'feat: from a teammate');
  mate.git('push', '-q', '--no-verify', 'origin', `HEAD:${branch}`);
  return commit;
}
