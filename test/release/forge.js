// GitHub's side of a release, on the stand-in: pull requests and merges over a real bare repository.
import { onTestFinished } from 'vitest';
import { GitHubStandIn, refusal, reply } from '../support/github.js';
import { machine } from '../support/machine.js';
import { project } from '../support/project.js';

export const GREEN = [
  { name: 'gstack', status: 'completed', conclusion: 'success', app: { slug: 'github-actions' } },
];

export class Forge {
  /** The check runs of any commit, or a function that gives them. */
  checks = GREEN;
  statuses = [];
  /** Workflow runs, newest first, and the annotations of any check run. */
  runs = [];
  annotations = [];
  /** The trunk's rules, and the repository's own settings. */
  rules = [];
  settings = { allow_squash_merge: true, allow_merge_commit: true, allow_rebase_merge: true };
  /** Fields that override a pull request's own, such as `mergeable_state`. */
  overrides = {};
  /** A queue of classic branch protection, which no REST call shows. */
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
    if (!pull.merged) {
      const home = pull.head.label.startsWith('acme:') ? this.origin : this.fork;
      const sha = home.git('rev-parse', `refs/heads/${pull.head.ref}`);
      const copy = `+${sha}:refs/pull/${pull.number}/head`;
      if (sha !== pull.head.sha) home.git('push', '-q', this.origin.dir, copy);
      pull.head.sha = sha;
    }
    return {
      merged: false,
      mergeable: true,
      rebaseable: true,
      mergeable_state: 'clean',
      ...pull,
      ...this.overrides,
    };
  }

  merge(pull, method = 'squash') {
    const { base, head } = this.shown(pull);
    const tip = this.origin.git('rev-parse', base.ref);
    const sha = method === 'rebase' ? this.rebased(head.sha, tip) : this.combined(pull, tip, method);
    this.origin.git('update-ref', `refs/heads/${base.ref}`, sha);
    const merged_at = new Date().toISOString();
    const brought = this.origin.git('rev-list', `${tip}..${sha}`).split('\n');
    Object.assign(pull, { merged: true, merged_at, state: 'closed', merge_commit_sha: sha, brought });
    this.merges++;
    this.queue = [];
    return sha;
  }

  combined({ head, title, number }, tip, method) {
    const tree = this.origin.git('merge-tree', '--write-tree', tip, head.sha);
    const parents = ['-p', tip, ...(method === 'merge' ? ['-p', head.sha] : [])];
    return this.origin.git('commit-tree', tree, ...parents, '-m', `${title} (#${number})`);
  }

  /** GitHub drops the merges, and makes every other commit anew. */
  rebased(head, tip) {
    const work = this.origin.at(`../rebase-${this.merges}`);
    this.origin.git('worktree', 'add', '-q', '--detach', work.dir, head);
    work.git('-c', 'user.name=GitHub', 'rebase', '-q', '--force-rebase', tip);
    return work.git('rev-parse', 'HEAD');
  }

  addRoutes() {
    const { github } = this;
    const pullAt = ({ number }) => github.pulls.get(Number(number));
    this.route('GET /', () => this.settings);
    this.route('GET /rules/branches/{branch}', () => this.rules);
    this.route('GET /pulls', ({ query }) =>
      [...github.pulls.values()]
        .filter(
          ({ head, state }) =>
            head.label === (query.head ?? head.label) && ['all', state].includes(query.state),
        )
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
    this.route('GET /issues/{number}/events', () => []);
    this.route('GET /commits/{sha}/pulls', ({ params }) =>
      [...github.pulls.values()].filter(({ brought }) => brought?.includes(params.sha)),
    );
    this.route('GET /actions/runs', () => ({ total_count: this.runs.length, workflow_runs: this.runs }));
    this.route('GET /check-runs/{id}/annotations', () => this.annotations);
    this.route('GET /commits/{sha}/statuses', () => this.statuses);
    this.route('GET /commits/{sha}/check-runs', () => {
      const runs = typeof this.checks === 'function' ? this.checks() : this.checks;
      return { total_count: runs.length, check_runs: runs.map((run, id) => ({ id, ...run })) };
    });
    this.route('PUT /pulls/{number}/merge', ({ params, body }) => {
      const pull = pullAt(params);
      if (this.hasQueue) throw new Error('An administrator would have skipped the merge queue.');
      if (pull.merged) return refusal(405, 'Pull Request is not mergeable');
      if (body.sha && body.sha !== this.shown(pull).head.sha)
        return refusal(409, 'Head branch was modified.');
      return { merged: true, sha: this.merge(pull, body.merge_method) };
    });
    this.route('POST //graphql', ({ body: { query, variables } }) => {
      const queue = { isMergeQueueEnabled: this.hasQueue, isInMergeQueue: this.queue.length > 0 };
      if (query.startsWith('query')) return { data: { node: { ...queue, reviewDecision: null } } };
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

/** Makes `origin` a newcomer's fork and `upstream` the project, each under its address on GitHub. */
export function workInFork(repo, forge) {
  repo.git('clone', '-q', '--bare', forge.origin.dir, '../fork.git');
  forge.fork = repo.at('../fork.git');
  repo.git('remote', 'remove', 'origin');
  for (const [name, owner, { dir }] of [
    ['origin', 'newcomer', forge.fork],
    ['upstream', 'acme', forge.origin],
  ]) {
    repo.git('config', `url.${dir}.insteadOf`, `git@github.com:${owner}/shop.git`);
    repo.git('remote', 'add', '-f', name, `git@github.com:${owner}/shop.git`);
  }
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
