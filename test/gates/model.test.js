// Random edits, stagings, commits, rebases and tampering, against a model that is small enough to trust.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzz } from '../support/fuzz.js';
import { LINTED, lines, project, REVIEWED } from '../support/project.js';
import { Sandbox } from '../support/sandbox.js';

const POLICY = {
  stages: { build: { lint: { ...LINTED.stages.build.lint, paths: ['*.txt'] } }, ...REVIEWED.stages },
  gates: { commit: { require: ['lint', 'review'] } },
};
const FILES = ['a.txt', 'b.txt'];

/** A file is its line 2, which the branch edits, and its line 18, which the trunk edits. */
class World {
  trunkEdits = 0;
  disk = { 'a.txt': 'start', 'b.txt': 'start' };
  index = { ...this.disk };
  head = { ...this.disk };
  linted = new Set();
  reviewed = new Set();

  constructor(sandbox) {
    this.repo = project(sandbox, POLICY, this.texts(this.disk));
  }

  texts(files) {
    return Object.fromEntries(
      FILES.map((name) => [name, lines(20, { 2: files[name], 18: `trunk ${this.trunkEdits}` })]),
    );
  }

  contentOf(files) {
    return JSON.stringify(this.texts(files));
  }

  lint(files) {
    if (!Object.values(files).includes('BROKEN')) this.linted.add(this.contentOf(files));
  }

  expected(files) {
    const covered = FILES.every((name) => files[name] === 'start' || this.reviewed.has(name + files[name]));
    return { lint: this.linted.has(this.contentOf(files)), review: covered };
  }
}

const ACTIONS = {
  edit(world, name, word) {
    world.disk[name] = word;
    world.repo.write(world.texts(world.disk));
  },
  stage(world, name) {
    world.index[name] = world.disk[name];
    world.repo.git('add', name);
  },
  run(world, name) {
    const staged = name === FILES[0];
    world.repo.gstack('run', 'lint', ...(staged ? ['--staged'] : []));
    world.lint(staged ? world.index : world.disk);
  },
  review(world, name) {
    const staged = name === FILES[0];
    world.repo.review(...(staged ? ['--staged'] : []));
    for (const [file, word] of Object.entries(staged ? world.index : world.disk))
      world.reviewed.add(file + word);
  },
  commit(world) {
    const onlyRecords =
      world.contentOf(world.index) === world.contentOf(world.head) &&
      world.repo.git('diff', '--cached', '--name-only') !== '';
    const { code } = world.repo.tryCommit('--allow-empty');
    if (!onlyRecords) world.lint(world.index);
    const { lint, review } = world.expected(world.index);
    expect(code === 0).toBe(onlyRecords || (lint && review));
    if (code === 0) world.head = { ...world.index };
  },
  rebase(world) {
    const { repo } = world;
    repo.commit();
    repo.git('switch', '-q', 'main');
    world.trunkEdits++;
    repo.commit(world.texts({ 'a.txt': 'start', 'b.txt': 'start' }));
    repo.tryPush('--no-verify');
    repo.git('rebase', '-q', 'main', 'work');
    world.index = { ...world.disk };
    world.head = { ...world.disk };
  },
  tamper(world, name) {
    const local = name === FILES[0];
    for (const path of world.repo.records(local ? '.gstack/ledger/local' : undefined)) {
      const envelope = JSON.parse(world.repo.read(path));
      const payload = btoa(
        atob(envelope.payload).replace('"failed"', '"passed"').replace('"time":"', '"time":"0'),
      );
      world.repo.write({ [path]: `${JSON.stringify({ ...envelope, payload })}\n` });
      if (!local) world.repo.git('add', path);
    }
    world[local ? 'linted' : 'reviewed'].clear();
  },
};

const step = fc.tuple(
  fc.constantFrom('edit', 'edit', 'stage', 'stage', 'run', 'review', 'review', 'commit', 'rebase', 'tamper'),
  fc.constantFrom(...FILES),
  fc.constantFrom('start', 'one', 'two', 'BROKEN'),
);

test('the commit gate opens exactly when the model says so', { timeout: 3_600_000 }, () => {
  const property = fc.property(fc.noBias(fc.array(step, { minLength: 20, maxLength: 20 })), (steps) => {
    const sandbox = new Sandbox();
    try {
      const world = new World(sandbox);
      for (const [action, ...args] of steps) {
        ACTIONS[action](world, ...args);
        const { states, checks, open } = world.repo.gate('commit');
        const expected = world.expected(world.index);
        // A commit of records alone is open, and lists no checks.
        if (checks.length === 0) expect(world.index).toEqual(world.head);
        else
          expect({ lint: states.lint === 'passed', review: states.review === 'passed', open }).toEqual({
            ...expected,
            open: expected.lint && expected.review,
          });
      }
    } finally {
      sandbox.remove();
    }
  });
  fc.assert(property, { ...fuzz(5), endOnFailure: true });
});
