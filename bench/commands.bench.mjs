// Every command and hook that needs no browser or forge, through the launcher, on a small repository and a large one.
// BENCH_PARTS picks the sizes, and BENCH_ONLY the commands that match a pattern.
import { plan } from '../test/roles/support.js';
import { installed } from '../test/shim/installed.js';
import { lines } from '../test/support/project.js';
import { Sandbox } from '../test/support/sandbox.js';
import { compare, expectCode, target } from './harness.mjs';
import { importCommits } from './history.mjs';

const SIZES = {
  small: { files: 200, commits: 100, changed: 10, rounds: 5 },
  large: { files: 20_000, commits: 10_000, changed: 100, rounds: 2 },
};

const POLICY = {
  stages: {
    think: { design: { role: 'office-hours' } },
    plan: { architecture: { role: 'plan-eng-review', needs: ['design'] } },
    build: { format: { uses: 'lint-staged' }, lint: { run: 'true', ignore: ['**/*.md'] } },
    review: { scan: { uses: 'scan' }, review: { role: 'review' } },
    test: { unit: { run: 'true' } },
  },
  gates: {
    commit: { require: ['format', 'lint', 'scan', { check: 'review', when: 'change.lines > 0' }] },
    push: { require: ['unit'] },
    merge: { require: ['architecture'] },
  },
};

const PLANNING = {
  '.planning/ROADMAP.md': '### Phase 1: Part\n',
  '.planning/phases/01-part/01-01-PLAN.md':
    '---\nfiles_modified: [src/0/0.js]\nmust_haves:\n  truths:\n    - { truth: It works, run: "true" }\n---\n',
};

const READING = [
  '--help',
  'completions bash',
  'status',
  'gate commit',
  'gate push',
  'gate merge',
  'ledger log',
  'ledger verify',
  'key show',
  'scan',
  'careful',
  'freeze',
  'ci workflow',
  'ship --dry-run',
  'retro',
  'health --no-run',
  'plan check',
  'plan waves',
  'plan brief 01-01',
  'next',
  'context list',
  'context restore',
  'learn search',
];
const WRITING = [
  'run',
  'run lint --force',
  'brief plan-ceo-review',
  'health',
  'report',
  'context save --summary work',
  'ledger prune',
  'install',
  'doctor',
  'ci',
];

const pathOf = (at) => `src/${at % 100}/${at}.js`;
const code = (version) => lines(40, { 20: `version ${version}` }).replace(/^(?=.)/gm, '// ');
const gstack = (repo, line) => repo.run(['.gstack/bin/gstack', ...line.split(' ')]);

/** A trunk with a history, and a branch whose one commit has passed every gate. */
function repository(sandbox, { files, commits, changed }) {
  const sources = (count, version) =>
    Object.fromEntries(Array.from({ length: count }, (_, at) => [pathOf(at), code(`${version} ${at}`)]));
  const repo = installed(sandbox, POLICY, {
    files: { ...PLANNING, '.lintstagedrc.json': { '*.js': 'true' } },
  });
  const now = Math.floor(Date.now() / 1000);
  const history = Array.from({ length: commits }, (_, at) => ({
    files: at === 0 ? sources(files, 'first') : { [pathOf((at * 7) % files)]: code(at) },
    message: `fix: change ${at}`,
    author: at % 12,
    time: now - (commits - at) * 3600,
  }));
  importCommits(repo, history, 'from refs/heads/main^0\n').git('merge', '-q', '--ff-only', 'main');
  repo.git('push', '-q', '--no-verify', 'origin', 'main');
  plan(repo);
  let edits = 0;
  const edit = () => repo.stage(sources(changed, `edit ${edits++}`));
  expectCode(edit().review().tryCommit());
  for (const line of ['run', 'context save --summary work', 'learn add Prices are whole cents.'])
    expectCode(gstack(repo, line));
  expectCode(repo.stage().tryCommit());
  return { repo, edit };
}

/** The steps whose cost depends on there being something new. */
function workCases({ repo, edit }) {
  let ticket;
  return {
    'brief review': { prepare: edit, run: () => expectCode(gstack(repo, 'brief review')) },
    'submit review': {
      prepare: () => ({ ticket } = edit().brief()),
      run: () => expectCode(repo.submit({ ticket })),
    },
    'git commit, three checks to run': {
      prepare: () => edit().review(),
      run: () => expectCode(repo.tryCommit()),
    },
    'git push, one check to run': {
      prepare: () => expectCode(edit().review().tryCommit()),
      run: () => expectCode(repo.tryPush()),
    },
  };
}

const chosen = (cases) =>
  Object.fromEntries(Object.entries(cases).filter(([name]) => name.match(process.env.BENCH_ONLY)));

for (const name of process.env.BENCH_PARTS?.split(',') ?? Object.keys(SIZES)) {
  const size = SIZES[name];
  const sandbox = new Sandbox();
  try {
    const work = repository(sandbox, size);
    // A command may report a closed gate. One that could not decide has measured nothing.
    const run = (line) => {
      const result = gstack(work.repo, line);
      expectCode(result, Math.min(result.code, 1));
    };
    const casesOf = (list) =>
      chosen(Object.fromEntries(list.map((line) => [line, { run: () => run(line) }])));
    const title = `${size.files} files, ${size.commits} commits, ${size.changed} files changed`;
    const reading = await compare(`${title}: reading`, casesOf(READING), size.rounds);
    if (name === 'small') target('the slowest, ms', Math.max(...Object.values(reading)), { atMost: 200 });
    await compare(`${title}: writing`, casesOf(WRITING), size.rounds);
    await compare(`${title}: new work`, chosen(workCases(work)), size.rounds);
  } finally {
    sandbox.remove();
  }
}
