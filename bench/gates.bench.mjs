// Whole commits and pushes, with gstack installed as users install it, beside husky with lint-staged and lefthook.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { lines, Project, policyText } from '../test/support/project.js';
import { PROJECT, Sandbox } from '../test/support/sandbox.js';
import { compare, expectCode, installPeers, target } from './harness.mjs';

const peers = installPeers('hooks', ['husky@9.1.7', 'lint-staged@17.7.1', 'lefthook@2.3.3']);
const sandbox = new Sandbox();
process.on('exit', () => sandbox.remove());
const parts = process.env.BENCH_PARTS?.split(',') ?? ['small', 'large', 'flow', 'ledger'];

// The packed package, unpacked where `init` finds it pinned already, so that nothing is downloaded.
const [{ filename }] = JSON.parse(
  execFileSync('npm', ['pack', '--json', '--ignore-scripts', '--pack-destination', sandbox.dir], {
    cwd: PROJECT,
  }),
);
const unpacked = sandbox.at('gstack/package');
unpacked.run(['tar', '-xzf', sandbox.path(filename), '--strip-components=1']);
symlinkSync(join(PROJECT, 'node_modules'), unpacked.path('node_modules'));

function repository(name, fileCount, files = {}) {
  const repo = new Project(sandbox.repo(undefined, name).dir, sandbox.env);
  for (let at = 0; at < fileCount; at++) repo.write({ [`src/${at % 250}/file-${at}.js`]: `// ${at}\n` });
  return repo.write({ '.gitignore': 'node_modules\n', 'package.json': { private: true }, ...files });
}

function published(repo) {
  repo.commit();
  repo.git('gc', '-q');
  repo.git('clone', '-q', '--bare', '.', `${repo.dir}.git`);
  repo.git('remote', 'add', 'origin', `${repo.dir}.git`);
  repo.git('fetch', '-q');
  repo.git('switch', '-q', '-c', 'work');
  return repo;
}

function withPeer(repo, ...install) {
  symlinkSync(peers, repo.path('node_modules'));
  expectCode(repo.run(install));
  return published(repo);
}

const LINT_STAGED = { '.lintstagedrc.json': { '*.js': 'true' } };

function withGstack(repo, policy) {
  repo.write({
    'package.json': { private: true, devDependencies: { gstack: 'file:gstack.tgz' } },
    'gstack.yml': policyText(policy),
    ...LINT_STAGED,
  });
  symlinkSync(unpacked.dir, repo.at('node_modules').path('gstack'));
  expectCode(repo.run([process.execPath, 'node_modules/gstack/dist/gstack.cjs', 'init', '--yes']));
  return published(repo);
}

const gstack = (repo, ...args) => repo.run(['.gstack/bin/gstack', ...args]);
let edits = 0;
function edit(repo) {
  repo.write({ 'src/0/file-0.js': lines(30, { 1: `// edit ${edits++}` }) }).git('add', 'src/0/file-0.js');
  return repo;
}

const GATED = {
  stages: {
    build: { format: { uses: 'lint-staged' }, lint: { run: 'true' } },
    review: { scan: { uses: 'scan' }, review: { role: 'review' } },
  },
  gates: {
    commit: {
      require: [
        'format',
        'lint',
        'scan',
        { check: 'review', when: 'change.lines > 20 || change.altersChecks' },
      ],
    },
  },
};

async function commits(fileCount, rounds) {
  const lefthookYml =
    'pre-commit:\n  commands:\n    noop:\n      glob: "*.js"\n      run: "true {staged_files}"\n';
  const repos = {
    'no hooks': published(repository(`bare-${fileCount}`, fileCount)),
    'gstack, fresh records': withGstack(repository(`gstack-${fileCount}`, fileCount), GATED),
    lefthook: withPeer(
      repository(`lefthook-${fileCount}`, fileCount, { 'lefthook.yml': lefthookYml }),
      'node_modules/.bin/lefthook',
      'install',
    ),
    'husky + npx lint-staged': withPeer(
      repository(`husky-${fileCount}`, fileCount, {
        ...LINT_STAGED,
        '.husky/pre-commit': 'npx lint-staged\n',
      }),
      'node_modules/.bin/husky',
    ),
  };
  const cases = Object.entries(repos).map(([name, repo]) => {
    const prepare = () => {
      edit(repo);
      if (repo.has('gstack.yml')) expectCode(gstack(repo.review(), 'run'));
    };
    return [name, { prepare, run: () => expectCode(repo.tryCommit()) }];
  });
  const times = await compare(`git commit, ${fileCount} files`, Object.fromEntries(cases), rounds);
  return { repo: repos['gstack, fresh records'], ours: times['gstack, fresh records'], times };
}

function peakMegabytes(repo) {
  sandbox.write({
    'peak.cjs': "process.on('exit', () => console.log('peak', process.resourceUsage().maxRSS))",
  });
  const { output } = repo.run(['git', 'commit', '-q', '--amend', '-m', 'again'], {
    env: { NODE_OPTIONS: `-r ${sandbox.path('peak.cjs')}` },
  });
  return Number(/peak (\d+)/.exec(output)[1]) / 1024;
}

if (parts.includes('small')) {
  const { ours, times } = await commits(200, 15);
  target('times faster than husky + npx lint-staged', times['husky + npx lint-staged'] / ours, {
    atLeast: 5,
  });
}

if (parts.includes('large')) {
  const { repo, ours, times } = await commits(50_000, 9);
  target('times faster than lefthook', times.lefthook / ours, { atLeast: 1 });
  target('peak memory, MB', peakMegabytes(repo), { atMost: 100 });
}

if (parts.includes('flow')) {
  const policy = {
    stages: { test: { lint: { run: 'sleep 2' }, unit: { run: 'sleep 5' } } },
    gates: { commit: { require: ['lint'] }, push: { require: ['unit'] } },
  };
  const ours = withGstack(repository('gstack-flow', 200), policy);
  const hook = (name, command) =>
    `${name}:\n  parallel: true\n  commands:\n    check:\n      run: ${command}\n`;
  const lefthookYml = hook('pre-commit', 'sleep 2') + hook('pre-push', 'sleep 5');
  const theirs = withPeer(
    repository('lefthook-flow', 200, { 'lefthook.yml': lefthookYml }),
    'node_modules/.bin/lefthook',
    'install',
  );
  const flow = (repo, runChecks) => ({
    prepare: () => edit(repo),
    run: () =>
      expectCode(
        repo.sh(
          `${runChecks} && git commit -qm work && git commit -q --amend -m better && git push -q origin HEAD`,
        ),
      ),
  });
  // The peer's two checks run side by side too, as gstack's do.
  const cases = {
    gstack: flow(ours, '.gstack/bin/gstack run'),
    lefthook: flow(theirs, '{ sleep 2 & sleep 5; wait; }'),
  };
  const times = await compare('run the checks (2 s lint, 5 s test), commit, amend, push', cases, 3);
  target('times faster than lefthook', times.lefthook / times.gstack, { atLeast: 2 });
}

if (parts.includes('ledger')) {
  const withRecords = (count) => {
    const repo = withGstack(repository(`ledger-${count}`, 200), GATED);
    const envelope = JSON.parse(repo.read(edit(repo).review().records()[0]));
    const blob = repo.git('rev-parse', ':src/0/file-0.js');
    repo.git('reset', '-q', '--hard');
    // Well-formed records of other content, which no gate should have to read.
    for (let at = 0; at < count; at++) {
      const payload = btoa(atob(envelope.payload).replaceAll(blob, randomBytes(20).toString('hex')));
      repo.write({ [`.gstack/ledger/review.${at}.intoto.jsonl`]: JSON.stringify({ ...envelope, payload }) });
    }
    repo.commit();
    repo.git('gc', '-q');
    expectCode(repo.tryPush('--no-verify', 'origin', 'HEAD:main'));
    return repo;
  };
  const repos = [10, 10_000].map((count) => [`${count} records`, withRecords(count)]);
  for (const [state, code] of [
    ['closed', 1],
    ['open', 0],
  ]) {
    for (const [, repo] of repos) code === 0 ? gstack(repo.review(), 'run') : edit(repo);
    const cases = repos.map(([name, repo]) => [
      name,
      { run: () => expectCode(gstack(repo, 'gate', 'commit'), code) },
    ]);
    const times = await compare(`gstack gate commit, ${state}`, Object.fromEntries(cases), 25);
    target('10,000 records against 10', times['10000 records'] / times['10 records'], { atMost: 1.2 });
  }
}
