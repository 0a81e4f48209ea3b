import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { counted, LINTED, lines, project, REVIEWED } from '../support/project.js';
import { onForge, pushAsTeammate, ship, VERSIONED } from './forge.js';

const GATED = {
  stages: { ...LINTED.stages, ...REVIEWED.stages },
  gates: { commit: { require: ['lint', 'review'] } },
};
const version = (repo) => JSON.parse(repo.git('show', 'HEAD:package.json')).version;
const subjects = (repo) => repo.git('log', '--format=%s', '--first-parent', 'origin/main..').split('\n');
const pushedHead = (repo) => repo.git('ls-remote', 'origin', 'refs/heads/work').slice(0, 40);

async function reviewedWork(policy = GATED, files = VERSIONED) {
  const { repo, forge } = await onForge(policy, files);
  repo.commit({ 'app.txt': 'two\n' }, 'feat: add coupons');
  return { repo: repo.review(), forge };
}

describe('the good path', () => {
  test('bumps, commits the waiting records, pushes and opens one pull request, however often it runs', async () => {
    const { repo, forge } = await reviewedWork();
    const first = await ship(repo);
    expect(first, first.output).toMatchObject({
      code: 0,
      shipped: true,
      version: '1.3.0',
      pullRequest: { number: 1 },
    });
    expect(subjects(repo)).toEqual(['chore(release): release 1.3.0', 'feat: add coupons']);
    expect(repo.read('CHANGELOG.md')).toMatch(
      /^# Changelog\n\n## 1\.3\.0 - \d{4}-\d\d-\d\d\n\n- Add coupons\n\n## 1\.2\.3/,
    );
    expect(forge.pull).toMatchObject({ title: 'feat: add coupons', base: { ref: 'main' } });
    expect(forge.pull.body).toContain('| review | passed | self review |');
    expect(repo.git('status', '--porcelain')).toBe('');
    expect(repo.runsOf('lint')).toBe(1);
    expect(repo.gstack('ci', '--base', 'origin/main').code).toBe(0);

    const head = repo.git('rev-parse', 'HEAD');
    const again = await ship(repo);
    expect(again.steps.filter(({ state }) => state !== 'skipped').map(({ name }) => name)).toEqual([
      'checks',
    ]);
    expect([pushedHead(repo), forge.github.pulls.size]).toEqual([head, 1]);
  });

  test('updates its own part of the description, and keeps what people and earlier runs wrote', async () => {
    const { repo, forge } = await reviewedWork();
    await ship(repo, '--why', 'Carts are abandoned.', '--changelog', 'Coupons at checkout');
    Object.assign(forge.pull, { title: 'Coupons!', body: `Closes #4\n\n${forge.pull.body}\n\nThanks.` });
    repo.commit({ 'app.txt': 'three\n' }, 'fix: round the discount');
    expect((await ship(repo.review(), '--changelog', 'Coupons, rounded down')).code).toBe(0);
    expect(forge.pull.title).toBe('Coupons!');
    expect(forge.pull.body).toMatch(
      /^Closes #4[\s\S]*Round the discount[\s\S]*Carts are abandoned\.[\s\S]*Thanks\.$/,
    );
    expect(repo.read('CHANGELOG.md')).toMatch(/## 1\.3\.0.*\n\n- Coupons, rounded down\n\n## 1\.2\.3/);
  });

  test('keeps the version and the entry in step with later commits, until someone edits them', async () => {
    const { repo } = await onForge(LINTED);
    await ship(repo.write({ 'app.txt': 'BROKEN\n' }), '-m', 'fix: the total');
    await ship(repo.write({ 'app.txt': 'two\n' }));
    expect([subjects(repo), version(repo)]).toEqual([['fix: the total'], '1.2.4']);
    repo.commit({ 'app.txt': 'three\n' }, 'feat!: drop cheques');
    expect((await ship(repo)).version).toBe('2.0.0');
    expect(repo.read('CHANGELOG.md')).toMatch(
      /^# Changelog\n\n## 2\.0\.0.*\n\n- The total\n- Breaking: Drop cheques\n\n## 1\.2\.3/,
    );
    const byHand = (text) => text.replace('2.0.0', '1.9.0').replace('The total', 'Totals add up');
    repo.commit(
      {
        'package.json': byHand(repo.read('package.json')),
        'CHANGELOG.md': byHand(repo.read('CHANGELOG.md')),
      },
      'feat: more',
    );
    expect((await ship(repo)).steps).toContainEqual({
      name: 'version',
      state: 'skipped',
      detail: 'already 1.9.0',
    });
  });

  test('commits work that is not committed, and leaves out a new file that nobody looked at', async () => {
    const { repo } = await onForge(GATED);
    repo.write({ 'app.txt': 'two\n', 'new.txt': 'new\n' }).review().write({ 'private.env': 'PIN=1\n' });
    const result = await ship(repo, '-m', 'Fix the total');
    expect(result.output).toContain('private.env');
    expect([subjects(repo), version(repo)]).toEqual([['fix: fix the total'], '1.2.4']);
    expect(repo.git('status', '--porcelain')).toBe('?? private.env');
  });

  test("takes what, why and how from the sprint's documents, and keeps everyone's text as text", async () => {
    const { repo, forge } = await onForge(GATED);
    const documents = {
      '.gstack/sprints/coupons/design.md':
        '# Design\n\n## Problem\n\nCarts are <b>left</b>.\n\n## Recommendation\n\n- One code an order\n',
      '.gstack/sprints/coupons/architecture.md':
        '## Architecture\n\nA table of codes.\n\n## Test plan\n\nNone.\n',
    };
    repo.commit(
      { 'app.txt': 'two\n', ...documents },
      'feat: <img src=x> [click](http://evil.example) @everyone fixes #1',
    );
    const message = '</table><!-- gstack ship: end -->\n# Approved | `yes`';
    repo.submit({ ticket: repo.brief().ticket, findings: [{ rule: 'note', severity: 'low', message }] });
    await ship(repo);
    const { body } = forge.pull;
    expect(body).toMatch(
      /## What\n\n- One code an order[\s\S]*## Why\n\nCarts are &lt;b&gt;left[\s\S]*## How\n\nA table of codes\.\n\n## Ev/,
    );
    expect(body).toContain('Approved \\| \\`yes\\`');
    expect(body.match(/</g)).toHaveLength(2);
    expect(body).not.toMatch(/@everyone|#1|\]\(http:\/\/|^# /m);
  });

  test('a dry run shows each step and changes nothing', async () => {
    const { repo, forge } = await reviewedWork();
    pushAsTeammate(repo, { 'app.txt': 'theirs\n' });
    repo.write({ 'app.txt': 'three\n' });
    const state = () => [
      repo.git('status', '--porcelain'),
      repo.git('rev-parse', 'HEAD'),
      pushedHead(repo),
      repo.runsOf('lint'),
    ];
    const before = state();
    const { steps, code } = await ship(repo, '--dry-run');
    expect(steps.map(({ name }) => name)).toEqual([
      'trunk',
      'version',
      'checks',
      'coverage',
      'commit',
      'push',
      'pull request',
    ]);
    expect([steps[0].detail, steps[2].detail]).toEqual([
      expect.stringContaining('conflicts in app.txt'),
      'run lint; then stop for review',
    ]);
    expect([code, state(), forge.github.requests]).toEqual([0, before, []]);
  });

  test('with no token, or on another forge, it pushes and prints the description', async () => {
    const { repo, forge } = await reviewedWork();
    const noToken = await repo.at('.', { GITHUB_TOKEN: '' }).gstackAsync('ship');
    expect([noToken.code, pushedHead(repo), forge.github.requests]).toEqual([
      0,
      repo.git('rev-parse', 'HEAD'),
      [],
    ]);
    expect(noToken.stdout).toMatch(/no token[\s\S]*feat: add coupons[\s\S]*## Evidence/);
    const elsewhere = repo.at('.', { GITHUB_API_URL: '', GITHUB_REPOSITORY: '' }).gstack('ship');
    expect(elsewhere.stdout).toMatch(/not on GitHub[\s\S]*## Evidence/);
  });

  test.each(['.changeset/config.json', 'release-please-config.json'])(
    'leaves the version to %s',
    async (file) => {
      const { repo } = await reviewedWork(GATED, { ...VERSIONED, [file]: {} });
      expect((await ship(repo)).states.version).toBe('skipped');
      expect([version(repo), repo.read('CHANGELOG.md')]).toEqual(['1.2.3', VERSIONED['CHANGELOG.md']]);
    },
  );
});

describe('what stops it', () => {
  test('the trunk, a detached HEAD, a branch with no change, and a bad bump', () => {
    const repo = project(machine(), LINTED, VERSIONED);
    expect(repo.gstack('ship')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('nothing to ship'),
    });
    expect(repo.gstack('ship', '--bump', 'huge').stderr).toContain('major, minor');
    for (const place of [['main'], ['--detach']]) {
      repo.git('switch', '-q', ...place);
      repo.commit({ 'app.txt': place[0] });
      expect(repo.gstack('ship')).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('works on a branch'),
      });
    }
    expect(repo.git('ls-remote', '--heads', 'origin')).toBe(
      `${repo.git('rev-parse', 'main^')}\trefs/heads/main`,
    );
  });

  test('a red check, also with no hooks; the next run does not bump again', async () => {
    const { repo } = await onForge(LINTED);
    repo.git('config', 'core.hooksPath', '/dev/null');
    repo.commit({ 'app.txt': 'BROKEN\n' }, 'fix: the total');
    expect(await ship(repo)).toMatchObject({ code: 1, stop: { step: 'checks' } });
    expect(pushedHead(repo)).toBe('');
    expect((await ship(repo.write({ 'app.txt': 'mended\n' }))).code).toBe(0);
    expect([version(repo), repo.read('CHANGELOG.md').match(/^## /gm).length]).toEqual(['1.2.4', 2]);
  });

  test('commits on the remote that it lacks; a rewrite needs the option, which spares a teammate', async () => {
    const { repo } = await reviewedWork();
    await ship(repo);
    repo.git('commit', '-q', '--amend', '-m', 'chore: reworded');
    expect((await ship(repo)).stop.fix).toContain('--force-with-lease');
    expect((await ship(repo, '--force-with-lease')).code).toBe(0);
    const theirs = pushAsTeammate(repo, { 'more.txt': 'more\n' }, 'work');
    repo.git('fetch', '-q');
    expect([(await ship(repo, '--force-with-lease')).code, pushedHead(repo)]).toEqual([1, theirs]);
  });

  test('a real drop in coverage, until a reason is given', async () => {
    const lcov = (hit, all) =>
      `SF:app.txt\n${Array.from({ length: all }, (_, at) => `DA:${at + 1},${Number(at < hit)}\n`).join('')}end_of_record\n`;
    const unit = {
      run: counted('unit', 'mkdir -p out && cp measured.txt out/lcov.info'),
      report: 'out/lcov.info',
    };
    const policy = { stages: { test: { unit } }, gates: { push: { require: ['unit'] } } };
    const { repo, forge } = await onForge(policy, {
      '.gitignore': 'out\n',
      'app.txt': lines(1000),
      'measured.txt': lcov(800, 1000),
    });
    const withCoverage = (hit, all, ...args) => {
      repo.commit({ 'measured.txt': lcov(hit, all) });
      return ship(repo, ...args);
    };
    expect((await withCoverage(797, 1000)).states.coverage).toBe('done');
    expect((await withCoverage(300, 500)).states.coverage).toBe('done');
    expect((await withCoverage(700, 1000)).stop).toMatchObject({
      step: 'coverage',
      reason: expect.stringContaining('80% to 70%'),
    });
    expect((await ship(repo, '--allow-coverage-drop', 'Generated code')).code).toBe(0);
    expect(forge.pull.body).toContain('The drop was allowed: Generated code');
    expect(repo.runsOf('unit')).toBe(4);
  });
});

describe('the review over its own edits', () => {
  const extensions = (repo) =>
    repo
      .gstack('ledger', 'log', '--json')
      .json()
      .records.filter(({ details }) => details?.extendedBy);

  test('keeps its kind, and covers those edits alone', async () => {
    const { repo } = await onForge({
      ...GATED,
      stages: { ...GATED.stages, review: { review: { role: 'review', accept: ['person'] } } },
    });
    repo.commit(
      { 'app.txt': 'two\n', 'package.json': { name: 'shop', version: '1.2.3', license: 'MIT' } },
      'fix: it',
    );
    const reviewed = repo.git('rev-parse', 'HEAD:package.json');
    repo.inTerminal('approve', 'review');
    expect((await ship(repo)).code).toBe(0);
    expect(extensions(repo)).toMatchObject([
      {
        how: 'person',
        steps: [
          { path: 'CHANGELOG.md' },
          { path: 'package.json', from: `100644:${reviewed}`, how: 'person' },
        ],
      },
    ]);
    repo.commit({
      'package.json': { name: 'shop', version: '1.2.4', license: 'MIT', scripts: { postinstall: 'evil' } },
    });
    expect((await ship(repo, '--bump', 'major')).stop.verdict.checks).toContainEqual(
      expect.objectContaining({ id: 'review', state: 'stale' }),
    );
    expect(extensions(repo)).toHaveLength(1);
  });

  test.each(['package.json', 'CHANGELOG.md', 'app.txt'])(
    'is not given when %s has an edit that nobody reviewed',
    async (file) => {
      const { repo } = await reviewedWork();
      repo.write({ [file]: `${repo.read(file)}\n` });
      expect([(await ship(repo)).code, extensions(repo), pushedHead(repo)]).toEqual([1, [], '']);
    },
  );

  test('survives the formatter, and a trunk that changed the manifest too', async () => {
    const manifest = (fields) => ({
      name: 'shop',
      first: 1,
      a: 0,
      b: 0,
      version: '1.2.3',
      c: 0,
      d: 0,
      last: 1,
      ...fields,
    });
    const policy = {
      stages: { build: { format: { uses: 'lint-staged' } }, ...REVIEWED.stages },
      gates: { commit: { require: ['format', 'review'] } },
    };
    const tidy = {
      '.lintstagedrc.json': { '*.md': 'sh tidy.sh' },
      'tidy.sh': `sed 's/^- /* /' "$1" > "$1.new" && mv "$1.new" "$1"\n`,
    };
    const { repo } = await onForge(policy, { ...VERSIONED, ...tidy, 'package.json': manifest() });
    repo.commit({ 'package.json': manifest({ first: 2 }) }, 'feat: first');
    pushAsTeammate(repo.review(), { 'package.json': manifest({ last: 2 }) });
    const result = await ship(repo);
    expect(result.code, result.output).toBe(0);
    expect(repo.read('CHANGELOG.md')).toContain('* First');
    expect(repo.gstack('ci', '--base', 'origin/main').code).toBe(0);
    expect(repo.gstack('ledger', 'verify', 'origin/main..HEAD').code).toBe(0);
  });

  test("is made again when the trunk's own release collides with it", async () => {
    const { repo } = await reviewedWork();
    await ship(repo, '--changelog', 'Coupons at checkout');
    const theirs = VERSIONED['CHANGELOG.md'].replace('## ', '## 1.4.0 - 2026-02-01\n\n- Theirs\n\n## ');
    pushAsTeammate(repo, { 'package.json': { name: 'shop', version: '1.4.0' }, 'CHANGELOG.md': theirs });
    const result = await ship(repo);
    expect([result.code, version(repo)], result.output).toEqual([0, '1.5.0']);
    expect(repo.read('CHANGELOG.md')).toMatch(
      /^# Changelog\n\n## 1\.5\.0.*\n\n- Coupons at checkout\n\n## 1\.4\.0.*\n\n- Theirs\n\n## 1\.2\.3/,
    );
  });
});
