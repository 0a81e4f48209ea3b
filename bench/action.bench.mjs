// What the action costs beside the checks themselves: the one command check here is `true`. BENCH_PARTS picks the sizes.
import { HostedRepository } from '../test/action/support/hosted-repository.js';
import { step } from '../test/action/support/runner.js';
import { GitHubStandIn } from '../test/support/github.js';
import { lines, project } from '../test/support/project.js';
import { Sandbox } from '../test/support/sandbox.js';
import { compare, expectCode, target } from './harness.mjs';

const POLICY = {
  stages: { review: { scan: { uses: 'scan' }, review: { role: 'review' } }, test: { unit: { run: 'true' } } },
  gates: {
    merge: {
      require: ['scan', { check: 'review', when: 'change.lines > 20 || change.altersChecks' }, 'unit'],
    },
  },
};

const SIZES = {
  small: { fileCount: 200, changed: 10 },
  tenfold: { fileCount: 2000, changed: 100 },
  large: { fileCount: 50_000, changed: 10 },
};

function sources(count, text) {
  return Object.fromEntries(
    Array.from({ length: count }, (_, at) => [`src/${at % 250}/file-${at}.js`, text(at)]),
  );
}

async function measure({ fileCount, changed }) {
  const sandbox = new Sandbox();
  const github = await GitHubStandIn.start();
  const site = new HostedRepository(
    sandbox,
    project(
      sandbox,
      POLICY,
      sources(fileCount, (at) => `// ${at}\n`),
    ),
    github,
  );
  site.dev
    .stage(sources(changed, (at) => `/*\n${lines(30 + (at % 10))}*/\n`))
    .review()
    .commit();
  site.advance({ 'other.txt': 'The trunk has moved on.\n' });
  const event = site.open();
  site.review('maintainer');

  const checkout = site.checkout(event);
  const results = site.folder('results').dir;
  const needs = { run: { result: 'success' } };
  const steps = {
    'one step': { token: 'write-token' },
    plan: { mode: 'plan' },
    run: { mode: 'run', results },
    verify: { mode: 'verify', results, needs, token: 'write-token' },
  };
  // Every job starts on a new machine, with no compiled code in gstack's cache.
  const job = async (inputs) =>
    expectCode(await step(site, event, { ...inputs, checkout, env: { HOME: site.folder('home').dir } }));
  await job(steps.run);
  await job(steps.verify);
  const calls = github.requests.length;

  const cases = Object.entries(steps).map(([name, inputs]) => [name, { run: () => job(inputs) }]);
  const times = await compare(
    `A ${changed}-file pull request, ${fileCount} files`,
    Object.fromEntries(cases),
    5,
  );
  target('one step, in seconds', times['one step'] / 1000, { atMost: 3 });
  target('run and verify together, in seconds', (times.run + times.verify) / 1000, { atMost: 3 });
  target('API calls of run and verify', calls, { atMost: 10 });
  github.stop();
  sandbox.remove();
}

for (const name of process.env.BENCH_PARTS?.split(',') ?? Object.keys(SIZES)) await measure(SIZES[name]);
