// The manual's examples of files load, and its shell examples run.
import { readdirSync, symlinkSync } from 'node:fs';
import { delimiter } from 'node:path';
import { parsePolicy, parseRole } from '@gstack/core';
import { readPlan } from '@gstack/sprint';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { parseSettings } from '../../packages/core/src/settings/read.ts';
import { documentOf, play } from '../roles/support.js';
import { installed } from '../shim/installed.js';
import { machine } from '../support/machine.js';
import { CLI } from '../support/sandbox.js';
import { blocksIn, PAGES } from './pages.js';

const YAML = blocksIn(PAGES, 'yaml');
const isPlan = ({ code }) => code.startsWith('---');
const isScanRule = ({ code }) => code.startsWith('id: ');
const isPipeline = ({ code }) => /^(permissions|jobs|steps|gstack):/m.test(code);
const isSettings = ({ code }) => /^(reviewer|secondOpinion|browser|key):/m.test(code);

/** What a part of a policy may take for granted. */
const AROUND = {
  version: 1,
  stages: { plan: { scope: { role: 'plan-ceo-review' } }, test: { unit: { run: 'true' } } },
  gates: {},
};

function wholePolicy(code) {
  const part = parse(code);
  if (part.version) return code;
  const isCheck = Object.values(part).every((value) => value.uses ?? value.role ?? value.run);
  return stringify({ ...AROUND, ...(isCheck ? { stages: { review: part } } : part) });
}

test.each(YAML.filter((block) => !isScanRule(block)))('the YAML at $place loads', async (block) => {
  const { place, code } = block;
  if (isPlan(block)) expect(readPlan('.planning/phases/04-pay/04-02-PLAN.md', code).problems).toEqual([]);
  else if (isSettings(block)) expect(parseSettings(place, code)).toEqual(parse(code));
  else if (isPipeline(block)) expect(parse(code)).toBeTypeOf('object');
  else
    expect((await parsePolicy({ name: place, text: wholePolicy(code), roles: {} })).checks).not.toEqual([]);
});

test('the example of a role loads', () => {
  const [{ place, code }] = blocksIn(['docs/roles.md'], 'markdown');
  expect(parseRole({ name: 'privacy', file: place, text: code })).toMatchObject({ writes: 'privacy' });
});

/** These need a forge, a registry or a model; or a web app, which web.test.js has. */
const NEEDS_MORE = /^(npm|npx) |gstack (browse|qa|benchmark|canary|ship|land|upgrade)\b/m;

const IN_TERMINAL =
  process.platform === 'darwin'
    ? ['-q', '/dev/null', 'sh', '-e', '../example.sh']
    : ['-qec', 'sh -e ../example.sh', '/dev/null'];

/** A project that has all that the examples name. */
function scene() {
  const policy = {
    stages: { review: { review: { role: 'review' } }, test: { unit: { run: 'true' } } },
    gates: { merge: { require: ['review', 'unit'] } },
  };
  const files = {
    ...Object.fromEntries(['src/billing/a.js', 'test/billing/a.js', 'server.js'].map((path) => [path, ''])),
    ...Object.fromEntries(YAML.filter(isScanRule).map(({ code }, at) => [`.gstack/rules/${at}.yml`, code])),
    '.planning/phases/04-pay/04-01-PLAN.md': '---\nplan: 01\n---\n',
    '.planning/phases/04-pay/04-02-PLAN.md': YAML.find(isPlan).code,
  };
  const repo = installed(machine(), policy, { files });
  repo.git('tag', 'v1.2.0');
  symlinkSync(CLI, repo.at('../bin').path('gstack'));
  return repo.at('.', { PATH: repo.path('../bin') + delimiter + repo.env.PATH });
}

/** What a page leaves to its reader. Each gives the text to run. */
const PREPARED = {
  'from the brief': (repo, code) =>
    code.replace('from the brief', repo.write({ 'server.js': 'serve();\n' }).brief().ticket),
  $RECORD(repo, code) {
    const [record] = readdirSync(
      repo.write({ 'server.js': 'listen();\n' }).review().path('.gstack/ledger'),
    ).filter((name) => name.startsWith('review.'));
    return `RECORD=.gstack/ledger/${record} SIGNER=dev@example.com\n${code}`;
  },
  'answer.json'(repo, code) {
    play(repo, 'office-hours');
    const { ticket } = repo.gstack('brief', 'plan-eng-review', '--json').json();
    const answer = { ticket, summary: 'Planned.', document: documentOf('plan-eng-review') };
    repo.write({ 'answer.json': answer, 'design.md': documentOf('office-hours') });
    return code;
  },
};

test('the shell examples run, one after another, in a terminal', { timeout: 600_000 }, () => {
  const repo = scene();
  // The tutorial has a project of its own, and test/setup/tutorial.test.js follows it there.
  const pages = PAGES.filter((page) => page !== 'docs/tutorial.md');
  const blocks = blocksIn(pages, 'sh').filter(({ code }) => !NEEDS_MORE.test(code));
  expect(blocks.length).toBeGreaterThan(12);
  for (const { place, code } of blocks) {
    const [, prepare] = Object.entries(PREPARED).find(([words]) => code.includes(words)) ?? [];
    repo.write({ '../example.sh': prepare?.(repo, code) ?? code });
    const { code: exit, output } = repo.run(['script', ...IN_TERMINAL]);
    expect.soft(exit, `${place}\n${output}`).toBe(0);
  }
});
