// A repository as GitHub holds it: a bare remote, pull requests with their merge commits, and the API beside it.
export class HostedRepository {
  /** Check runs, in GitHub's shape. */
  checkRuns = [];
  /** The events of any pull request. */
  events = [];
  #folders = 0;

  constructor(sandbox, dev, github) {
    Object.assign(this, { sandbox, dev, github, origin: sandbox.at('origin.git') });
    this.origin.git('config', 'uploadpack.allowAnySHA1InWant', 'true');
    this.server = sandbox.at('server');
    this.server.git('clone', '-q', '--shared', this.origin.dir, '.');
    Object.assign(github.permissions, { dev: 'write', maintainer: 'write', owner: 'admin', visitor: 'read' });
    github
      .route('GET /issues/{number}/events', () => this.events)
      .route('GET /commits/{sha}/pulls', ({ params }) =>
        [...github.pulls.values()].filter((pull) => pull.merge_commit_sha === params.sha),
      )
      .route('GET /commits/{sha}/check-runs', ({ params, query }) => {
        const runs = this.checkRuns.filter(
          (run) => run.head_sha === params.sha && run.name === query.check_name,
        );
        return { total_count: runs.length, check_runs: runs };
      });
  }

  folder(name) {
    return this.sandbox.at(`${name}-${++this.#folders}`);
  }

  tip() {
    return this.origin.git('rev-parse', 'main');
  }

  /** Opens a pull request for a clone's HEAD, or updates it. As from a fork, the head is on no branch. */
  open({ from = this.dev, author = 'dev', number = 1 } = {}) {
    from.git('push', '-q', '--force', '--no-verify', this.origin.dir, `HEAD:refs/pull/${number}/head`);
    const head = { sha: from.git('rev-parse', 'HEAD'), ref: 'work' };
    const reviews = this.github.pulls.get(number)?.reviews ?? [];
    const pull = this.github.addPull({
      number,
      head,
      base: { ref: 'main' },
      user: { login: author },
      reviews,
    });
    const sha = this.#combine(this.tip(), pull, 'merge', `refs/pull/${number}/merge`);
    return event('pull_request', sha, `refs/pull/${number}/merge`, { number, pull_request: pull });
  }

  review(login, state = 'APPROVED', { number = 1, type = 'User' } = {}) {
    const { reviews, head } = this.github.pulls.get(number);
    const submitted_at = new Date().toISOString();
    reviews.push({ id: reviews.length + 1, user: { login, type }, state, commit_id: head.sha, submitted_at });
  }

  /** Records how the check on a pull request ended. */
  concluded(conclusion, number = 1) {
    const head_sha = this.github.pulls.get(number).head.sha;
    const app = { slug: 'github-actions' };
    this.checkRuns.push({
      id: this.checkRuns.length + 1,
      name: 'gstack',
      status: 'completed',
      conclusion,
      head_sha,
      app,
    });
  }

  queue(number = 1) {
    const base_sha = this.tip();
    const head_ref = `refs/heads/gh-readonly-queue/main/pr-${number}-${base_sha}`;
    const head_sha = this.#combine(base_sha, this.github.pulls.get(number), 'squash', head_ref);
    return event('merge_group', head_sha, head_ref, {
      merge_group: { base_sha, base_ref: 'refs/heads/main', head_sha, head_ref },
    });
  }

  merge(method = 'merge', number = 1) {
    const [before, pull] = [this.tip(), this.github.pulls.get(number)];
    const merge_commit_sha = this.#combine(before, pull, method, 'refs/heads/main');
    Object.assign(pull, { state: 'closed', merged_at: new Date().toISOString(), merge_commit_sha });
    return this.pushed(before);
  }

  /** Someone else's commit, straight on the trunk. */
  advance(files) {
    const before = this.tip();
    this.server.git('checkout', '-q', '--detach', before);
    this.server.commit(files, 'Other work');
    this.server.git('push', '-q', 'origin', 'HEAD:refs/heads/main');
    return this.pushed(before);
  }

  /** The event for all that has reached the trunk since `before`. */
  pushed(before) {
    return event('push', this.tip(), 'refs/heads/main', {
      ref: 'refs/heads/main',
      before,
      after: this.tip(),
    });
  }

  /** As actions/checkout does it. Its default depth is 1; the generated workflow asks for everything. */
  checkout({ sha }, { depth } = {}) {
    const work = this.folder('checkout');
    work.git('init', '-q');
    work.git('remote', 'add', 'origin', `file://${this.origin.dir}`);
    work.git(
      'fetch',
      '-q',
      'origin',
      ...(depth ? [`--depth=${depth}`] : ['--tags', '+refs/heads/*:refs/remotes/origin/*']),
      sha,
    );
    work.git('checkout', '-q', sha);
    return work;
  }

  #combine(base, { head }, method, ref) {
    const { server } = this;
    server.git('checkout', '-q', '--detach', method === 'rebase' ? head.sha : base);
    if (method === 'rebase') server.git('-c', 'user.name=GitHub', 'rebase', '-q', '--force-rebase', base);
    else server.git('merge', '-q', method === 'squash' ? '--squash' : '--no-ff', '--no-edit', head.sha);
    if (method === 'squash') server.git('commit', '-q', '-m', 'Squashed');
    server.git('push', '-q', '--force', 'origin', `HEAD:${ref}`);
    return server.git('rev-parse', 'HEAD');
  }
}

function event(name, sha, ref, payload) {
  return {
    name,
    sha,
    ref,
    payload: { ...payload, sender: { login: 'dev' }, repository: { default_branch: 'main' } },
  };
}
