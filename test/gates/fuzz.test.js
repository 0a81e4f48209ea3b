// Fuzzing that needs a real repository: what git prints, and records that a branch brings with it.
import * as core from '@gstack/core';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PLANNED, play } from '../roles/support.js';
import { fuzz, misshapen } from '../support/fuzz.js';
import { machine } from '../support/machine.js';
import { project, REVIEWED } from '../support/project.js';

const LONG = { timeout: 3_600_000 };

function opened(folder) {
  for (const name of ['XDG_CONFIG_HOME', 'XDG_CACHE_HOME']) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', folder.env.HOME);
  onTestFinished(() => vi.unstubAllEnvs());
  return core.openRepo(folder.dir, { env: folder.env });
}

test("git's listings and patches give back any name and any text", LONG, () => {
  const repo = opened(machine().repo());
  const withSnapshots = Object.assign(Object.create(repo), { git: repo.store() });
  const piece = fc.constantFrom('a', ' ', '\n', '\t', '"', ':', '\\', 'é', '-', '*', '1\t1\t', ':100644 ');
  const line = fc.constantFrom(
    'a',
    '',
    '\r',
    '@@ -1 +7,2 @@',
    'diff --git a/0 b/0',
    '+++ b/1',
    '12',
    'x\r@@ -1 +9 @@',
  );
  const textOf = (lines) => lines.map((each) => `${each}\n`).join('');
  const files = fc.dictionary(fc.string({ unit: piece, minLength: 1, maxLength: 4 }), fc.array(line), {
    maxKeys: 5,
  });
  const property = fc.property(files, (given) => {
    const wanted = Object.keys(given).sort();
    const ids = wanted.map((path) => core.writeBlob(repo, Buffer.from(textOf(given[path]))));
    const input = wanted.map((path, at) => `100644 blob ${ids[at]}\t${path}\0`).join('');
    const tree = repo.store().text(['mktree', '-z'], { input });
    const changes = core.diffTreesCounted(repo, core.emptyTree(repo), tree, []);
    const written = core.versionsWritten(withSnapshots, core.writeCommit(repo, tree, []));

    for (const listed of [changes, written, core.listTree(repo, tree)])
      expect(listed.map(({ path }) => path)).toEqual(wanted);
    expect(changes.map(({ lines }) => lines)).toEqual(wanted.map((path) => given[path].length));
    expect(core.addedLines(repo, changes).map((lines) => [...lines])).toEqual(
      wanted.map((path) => given[path].map((_, at) => at + 1)),
    );
    expect(core.readBlobs(repo, ids).map(String)).toEqual(wanted.map((path) => textOf(given[path])));
  });
  fc.assert(property, fuzz(30));
});

test('a record of any shape that was not signed so opens no gate, and breaks none', LONG, async () => {
  const folder = project(machine(), {
    stages: { ...PLANNED.stages, ...REVIEWED.stages },
    gates: { commit: { require: ['design', 'review'] } },
  });
  play(folder, 'office-hours');
  folder.stage({ 'a.txt': '' }).review();
  const repo = opened(folder);
  const policy = await core.loadPolicy(repo);
  const awkward = fc.oneof(
    fc.constantFrom('', '../../..', 'a\0', ':(top)', '__proto__'),
    fc.jsonValue({ maxDepth: 2 }),
  );

  for (const path of folder.records()) {
    const line = folder.read(path);
    const envelope = JSON.parse(line);
    const statement = JSON.parse(atob(envelope.payload));
    const property = fc.asyncProperty(misshapen(statement.predicate, awkward), async (predicate) => {
      const payload = Buffer.from(JSON.stringify({ ...statement, predicate })).toString('base64');
      fc.pre(payload !== envelope.payload);
      folder.stage({ [path]: `${JSON.stringify({ ...envelope, payload })}\n` });
      const verdict = core.assess(await core.gateContext(repo, policy, 'commit'), 'commit');
      expect(core.explainVerdict(verdict)).toContain('gate is closed');
    });
    await fc.assert(property, fuzz(30));
    folder.stage({ [path]: line });
  }
  expect(folder.gate('commit').open).toBe(true);
});
