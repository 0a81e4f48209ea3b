// `brief` and `status` beside an empty Node process, in a new project and in one with 500 past sprints.
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { documentOf, PLANNED, plan } from '../test/roles/support.js';
import { lines, project } from '../test/support/project.js';
import { Sandbox } from '../test/support/sandbox.js';
import { compare, expectCode, target } from './harness.mjs';

const sandbox = new Sandbox();
process.on('exit', () => sandbox.remove());

const POLICY = {
  stages: {
    ...PLANNED.stages,
    build: { lint: { run: 'true' } },
    review: { review: { role: 'review' } },
    test: { unit: { run: 'true' } },
  },
  gates: { commit: { require: ['design', 'architecture', 'lint', 'review'] }, push: { require: ['unit'] } },
};

/** Copies of a real sprint, each with other text and records about that text, and a lesson for every fifth. */
function addPastSprints(repo, count) {
  plan(repo);
  const envelopes = repo.records().map((path) => [basename(path), JSON.parse(repo.read(path))]);
  for (let at = 0; at < count; at++) {
    for (const role of ['office-hours', 'plan-ceo-review', 'plan-eng-review'])
      repo.write({
        [`.gstack/sprints/past-${at}/${role}.md`]: documentOf(role) + lines(100, { 1: `${at}` }),
      });
    for (const [name, envelope] of envelopes) {
      const statement = Buffer.from(envelope.payload, 'base64')
        .toString()
        .replaceAll('"work"', `"past-${at}"`)
        .replace(/\b[0-9a-f]{40}\b/g, (id) => createHash('sha1').update(`${id}${at}`).digest('hex'));
      const payload = Buffer.from(statement).toString('base64');
      repo.write({ [`.gstack/ledger/${at}.${name}`]: `${JSON.stringify({ ...envelope, payload })}\n` });
    }
    if (at % 5 === 0)
      repo.write({ [`.gstack/sprints/_lessons/${at}.md`]: `Lesson ${at}.\n\nConcerns: \`src/${at}.js\`\n` });
  }
  repo.commit();
  repo.git('push', '-q', '--no-verify', 'origin', 'HEAD:main');
  repo.git('gc', '-q');
}

const source = (edit) =>
  Object.fromEntries(
    Array.from({ length: 200 }, (_, at) => [`src/${at}.js`, lines(60, at < 10 ? edit : {})]),
  );

for (const past of [0, 500]) {
  const repo = project(sandbox.at(`past-${past}`), POLICY, source({}));
  if (past > 0) addPastSprints(repo, past);
  plan(repo);
  repo.write(source({ 30: 'edited' }));
  const committed = repo.at('../committed');
  committed.run(['cp', '-a', `${repo.dir}/.`, '.']);
  committed.review().commit();
  const gstack = (where, ...args) => ({ run: () => expectCode(where.gstack(...args)) });
  const { node, ...times } = await compare(`A 10-file change, ${past} past sprints`, {
    node: { run: () => expectCode(repo.run([process.execPath, '-e', ''])) },
    status: gstack(repo, 'status'),
    'status, all committed': gstack(committed, 'status'),
    'brief plan-eng-review': gstack(repo, 'brief', 'plan-eng-review'),
    'brief review': gstack(repo, 'brief', 'review'),
    'brief review --json': gstack(repo, 'brief', 'review', '--json'),
  });
  for (const [name, ms] of Object.entries(times)) target(`${name}, in Node starts`, ms / node, { atMost: 6 });
}
