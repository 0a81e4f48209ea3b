import { describe, expect, test } from 'vitest';
import { recordsText, TOKEN } from '../scan/support.js';
import { machine } from '../support/machine.js';
import { lines, project, REVIEWED } from '../support/project.js';

const bug = { rule: 'bug', severity: 'high', message: 'It breaks.', file: 'a.txt', quote: 'the bug' };
const changed = (policy = REVIEWED) =>
  project(machine(), policy, { 'a.txt': lines(30), 'b.txt': lines(30) }).stage({
    'a.txt': lines(30, { 5: 'the bug' }),
    'b.txt': lines(31),
  });
const withReview = (check) => ({ ...REVIEWED, stages: { review: { review: { role: 'review', ...check } } } });

describe('brief and submit', () => {
  test('a refusal names the brief, and its answer opens the commit, the push and CI', () => {
    const repo = changed();
    const refusal = repo.tryCommit();
    expect(refusal.code).toBe(1);
    const [, ticket] = /"ticket":"(\w+)"/.exec(repo.follow(refusal).stdout);
    expect(repo.submit({ ticket }).code).toBe(0);
    expect(repo.tryCommit().code).toBe(0);
    expect(repo.git('ls-tree', '-r', '--name-only', 'HEAD')).toContain(repo.records()[0]);
    expect(repo.tryPush().code).toBe(0);
    expect(repo.clone('ci', '-b', 'work').gstack('ci').code).toBe(0);
  });

  test('the brief holds new files, and only what is not yet covered', () => {
    const repo = changed().write({ 'new.txt': 'brand new\n' });
    expect(repo.brief()).toMatchObject({
      files: ['a.txt', 'b.txt', 'new.txt'],
      text: expect.stringContaining('+brand new'),
    });
    repo.review().write({ 'a.txt': lines(30, { 5: 'the bug', 25: 'one more' }) });
    expect(repo.stage().gate('commit').states.review).toBe('stale');
    const { files, text } = repo.brief();
    expect(files).toEqual(['a.txt']);
    expect(text).toContain('+one more');
    expect(text).not.toContain('the bug');
    expect(repo.review().brief().files).toEqual([]);
    expect(repo.gate('commit').open).toBe(true);
  });

  test('after a one-line fix in a 50-file change, the brief is at most a tenth of the first', () => {
    const files = Object.fromEntries(
      Array.from({ length: 50 }, (_, at) => [`src/${at}.txt`, lines(25, { 1: `file ${at}` })]),
    );
    const repo = project(machine(), REVIEWED).write(files);
    const first = repo.brief().text.length;
    expect(
      repo
        .review()
        .write({ 'src/7.txt': lines(25, { 1: 'fixed' }) })
        .brief().text.length,
    ).toBeLessThan(first / 10);
  });

  test('a long file comes in pages of 24 KB, and a ticket covers only its page', () => {
    const repo = project(machine(), REVIEWED).stage({
      'long.txt': lines(4000),
      'wide.txt': 'é`'.repeat(12_000),
    });
    let pages = 0;
    for (let brief = repo.brief(); brief.files.length > 0; brief = repo.brief()) {
      expect(Buffer.byteLength(brief.text)).toBeLessThanOrEqual(24 * 1024);
      expect(repo.gate('commit').open).toBe(false);
      expect(repo.submit({ ticket: brief.ticket }).code).toBe(0);
      expect(++pages).toBeLessThan(10);
    }
    expect(pages).toBeGreaterThan(3);
    expect(repo.gate('commit').open).toBe(true);
  });

  test('pages can be answered in any order', () => {
    const repo = project(machine(), REVIEWED).stage({ 'long.txt': lines(4000) });
    const tickets = Array.from(
      { length: repo.brief().pages },
      (_, at) => repo.brief('--page', `${at + 1}`).ticket,
    );
    for (const ticket of tickets.reverse()) {
      expect(repo.gate('commit').open).toBe(false);
      repo.submit({ ticket });
    }
    expect(repo.gate('commit').open).toBe(true);
  });

  test('no attribute or stray NUL hides code from the brief; lockfiles and binaries are only named', () => {
    const repo = project(machine(), REVIEWED, { '.gitattributes': '* -diff\n', 'old.txt': lines(9) });
    repo.write({
      'a.js': `/*\0*/ hidden()\n${lines(9)}`,
      'yarn.lock': 'noise',
      'a.png': Buffer.alloc(99),
      'old.txt': null,
      'moved.txt': lines(9),
    });
    const { text } = repo.brief();
    expect(text).toContain('hidden()');
    expect(text).toMatch(/a\.png.*binary[\s\S]*moved unchanged from old\.txt[\s\S]*yarn\.lock.*lockfile/);
    expect(text).not.toContain('noise');
    expect(repo.review().stage().gate('commit').open).toBe(true);
  });

  test('an answer is refused, with the reason, unless it fits its ticket', () => {
    const repo = changed();
    const { ticket } = repo.brief();
    const refusal = (answer) => {
      const result = repo.submit(answer);
      expect(result.code).toBe(2);
      return result.stderr;
    };
    expect(refusal({ ticket: '../../../gstack.yml' })).toContain('is unknown');
    expect(refusal({ ticket, findings: [{ ...bug, quote: 'made up' }] })).toContain('quote is not in a.txt');
    expect(refusal({ ticket, findings: [{ ...bug, file: 'none.txt' }] })).toContain('no file none.txt');
    expect(refusal({ ticket, findings: [{ ...bug, severity: 'hihg' }] })).toContain('Did you mean "high"?');
    expect(refusal({ ticket, findings: undefined })).toContain('findings is missing');
    expect(refusal({ ticket, summary: 'x'.repeat(5 * 2 ** 20) })).toContain('limit of 4 MB');
    repo.write({ 'b.txt': 'moved' });
    expect(refusal({ ticket })).toContain('changed since the brief: b.txt');
    expect(repo.records()).toEqual([]);
    expect(repo.write({ 'b.txt': lines(31) }).submit({ ticket }).code).toBe(0);
    expect(refusal({ ticket })).toContain('used already');
  });

  test('an answer as people and models save it reads the same', () => {
    const repo = changed();
    const finding = { ...bug, severity: 'High', line: '4', file: repo.path('a.txt'), fix: null };
    const json = JSON.stringify({ ticket: repo.brief().ticket, summary: 'ok', findings: [finding] }, null, 2);
    repo.write({ '../answer.json': `\ufeff\`\`\`json\n${json}\n\`\`\`\n`.replaceAll('\n', '\r\n') });
    expect(repo.gstack('submit', 'review', '../answer.json', '--json').json().blocking).toMatchObject([
      { file: 'a.txt', line: 5 },
    ]);
  });
});

describe('code gives the verdict', () => {
  test.each([
    [{ severity: 'high', confidence: 7 }, undefined, 1],
    [{ severity: 'critical' }, undefined, 1],
    [{ severity: 'high', confidence: 6 }, undefined, 0],
    [{ severity: 'medium', confidence: 10 }, undefined, 0],
    [{ severity: 'medium', confidence: 5 }, { severity: 'medium', confidence: 5 }, 1],
  ])('%j under the threshold %j exits %i', (finding, fail, code) => {
    const repo = changed(withReview({ fail }));
    expect(
      repo.submit({ ticket: repo.brief().ticket, verdict: 'pass', findings: [{ ...bug, ...finding }] }).code,
    ).toBe(code);
    expect(repo.gate('commit').code).toBe(code);
  });

  test('a finding blocks its own file until its line changes', () => {
    const repo = changed();
    repo.submit({ ticket: repo.brief().ticket, findings: [bug] });
    repo.stage({ 'a.txt': lines(30, { 5: '  the   bug', 20: 'unrelated' }) });
    const again = repo.brief();
    expect(again).toMatchObject({ files: ['a.txt'], text: expect.stringContaining('It breaks.') });
    expect(repo.submit({ ticket: again.ticket }).code).toBe(1);
    expect(repo.gate('commit').states.review).toBe('failed');

    repo.stage({ 'a.txt': lines(30, { 5: 'mended', 20: 'unrelated' }) });
    expect(repo.gate('commit').states.review).toBe('stale');
    expect(repo.brief().text).not.toMatch(/It breaks|unrelated/);
    expect(repo.review().tryCommit().code).toBe(0);
  });

  test('a finding withdraws an earlier pass, and its dismissal is shown in CI', () => {
    const repo = changed().review();
    repo.submit({ ticket: repo.brief('--all').ticket, findings: [bug] });
    const [{ id }] = repo.gate('commit').check('review').findings;
    expect(repo.submit({ ticket: repo.brief().ticket, dismissed: [{ id, reason: ' ' }] }).code).toBe(2);
    expect(
      repo.submit({ ticket: repo.brief().ticket, dismissed: [{ id, reason: 'It is never called.' }] }).code,
    ).toBe(0);
    expect([repo.tryCommit().code, repo.tryPush().code]).toEqual([0, 0]);
    expect(repo.clone('ci', '-b', 'work').gstack('ci').output).toContain('It is never called.');
  });

  test.each([[{ file: 'b.txt', quote: 'line 7' }], [{ file: undefined, quote: undefined }]])(
    'a finding outside the change, %j, blocks too',
    (place) => {
      const repo = project(machine(), REVIEWED, { 'b.txt': lines(9) }).stage({ 'a.txt': 'new' });
      expect(repo.submit({ ticket: repo.brief().ticket, findings: [{ ...bug, ...place }] }).code).toBe(1);
      expect([repo.gate('commit').states.review, repo.records()]).toEqual(['failed', []]);
    },
  );

  test('an open finding follows its line, of which no record holds the text', () => {
    const secret = 'password = hunter2 # the bug';
    const repo = project(machine(), REVIEWED).stage({ 'a.txt': `${secret}\n` });
    repo.submit({ ticket: repo.brief().ticket, findings: [{ ...bug, quote: secret }] });
    expect(recordsText(repo)).toMatch(/^(?!.*hunter2).*It breaks/s);
    const { findings } = repo
      .stage({ 'a.txt': `new\n  ${secret}\n` })
      .gate('commit')
      .check('review');
    expect(findings).toMatchObject([{ line: 2 }]);
    expect(repo.stage({ 'a.txt': 'new\n' }).gate('commit').states).toEqual({ review: 'stale' });
  });

  test('a secret that a reviewer repeats is masked in the tracked ledger', () => {
    const repo = project(machine(), REVIEWED).stage({ 'a.txt': 'the bug' });
    const said = `It had ${TOKEN}.`;
    const findings = [{ ...bug, severity: 'low', message: said, fix: said }];
    repo.submit({ ticket: repo.brief().ticket, summary: said, findings, notes: { own: [said] } });
    const recorded = repo.gstack('ledger', 'show', repo.records()[0], '--json').stdout;
    expect(recorded.match(/It had [^.]*/g)).toEqual(Array(4).fill('It had ********'));
  });

  test('a quote never reaches the tracked ledger', () => {
    const repo = changed();
    repo.submit({ ticket: repo.brief().ticket, findings: [{ ...bug, severity: 'low' }] });
    expect(atob(JSON.parse(repo.read(repo.records()[0])).payload)).not.toContain('the bug');
  });
});

describe('history', () => {
  const reviewedThenTrunkMoves = (trunkEdits) => {
    const repo = changed().review();
    repo.tryCommit();
    repo
      .stage({ 'a.txt': lines(30, { 5: 'the bug', 7: 'second' }) })
      .review()
      .tryCommit();
    repo.git('switch', '-q', 'main');
    repo.commit({ 'a.txt': lines(30, trunkEdits) });
    repo.tryPush('--no-verify');
    repo.git('switch', '-q', 'work');
    return repo;
  };

  test('a squash costs nothing', () => {
    const repo = reviewedThenTrunkMoves({});
    repo.git('reset', '-q', '--soft', 'HEAD~2');
    expect([repo.tryCommit().code, repo.tryPush().code]).toEqual([0, 0]);
  });

  test.each(['rebase', 'merge'])('a clean %s over the same file keeps the review, also in CI', (how) => {
    const repo = reviewedThenTrunkMoves({ 25: 'trunk fix' });
    repo.git(how, '-q', 'origin/main');
    expect(repo.tryPush()).toMatchObject({
      code: 0,
      output: expect.stringContaining('carried over a clean rebase'),
    });
    expect(repo.clone('ci', '-b', 'work').gstack('ci').code).toBe(0);
    const { text } = repo.write({ 'a.txt': repo.read('a.txt').replace('line 15', 'later') }).brief();
    expect(text).toContain('+later');
    expect(text).not.toMatch(/the bug|trunk fix/);
  });

  test("a rebase that dropped the trunk's fix is not covered", () => {
    const repo = reviewedThenTrunkMoves({ 25: 'trunk fix' });
    repo.git('rebase', '-q', 'origin/main');
    repo.commit({ 'a.txt': lines(30, { 5: 'the bug', 7: 'second' }) });
    expect(repo.tryPush().code).toBe(1);
    expect(repo.brief().text).toContain('-trunk fix');
  });

  test('a record is found by content, whatever the branch is called', () => {
    const repo = changed();
    repo.git('switch', '-q', '-c', 'feat/a');
    repo.review().git('branch', '-m', 'feat-a');
    expect(repo.gate('commit').open).toBe(true);
  });

  test('a record counts at the push only once it is in the commit, and the printed command commits it', () => {
    const repo = changed();
    repo.commit();
    const [, ticket] = /"ticket":"(\w+)"/.exec(repo.follow(repo.tryPush()).stdout);
    repo.submit({ ticket });
    const refusal = repo.stage({ 'unrelated.txt': 'not reviewed' }).tryPush();
    expect(refusal.output).toContain('its record is not in the commit');
    expect([repo.follow(refusal).code, repo.tryPush().code]).toEqual([0, 0]);
    expect(repo.git('status', '--short')).toBe('A  unrelated.txt');
  });
});

describe("a person's word", () => {
  test('approve and waive need a terminal, and refuse an agent', () => {
    const repo = changed();
    for (const args of [
      ['approve', 'review'],
      ['waive', 'review', '--reason', 'why'],
    ]) {
      expect(repo.gstack(...args)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('needs a terminal'),
      });
      expect(repo.at('.', { AI_AGENT: 'any' }).inTerminal(...args)).toMatchObject({
        code: 2,
        stdout: expect.stringContaining('An agent may not'),
      });
    }
    expect(repo.records()).toEqual([]);
  });

  test('a check that accepts only a person is not opened by its author’s agent', () => {
    const repo = changed(withReview({ accept: ['person'] }));
    repo.submit({ ticket: repo.brief().ticket });
    expect(repo.gate('commit').check('review')).toMatchObject({
      state: 'missing',
      fix: expect.stringContaining('approve review'),
    });
    expect(repo.inTerminal('approve', 'review').code).toBe(0);
    expect(repo.gate('commit').check('review')).toMatchObject({ state: 'passed', how: 'person' });
  });

  test("an agent's fix on top of a person's review is marked as the weaker kind", () => {
    const repo = changed();
    repo.inTerminal('approve', 'review');
    expect(
      repo
        .stage({ 'b.txt': lines(32) })
        .review()
        .gate('commit')
        .check('review').how,
    ).toBe('self');
  });

  test('approving over an open finding takes a reason', () => {
    const repo = changed();
    repo.submit({ ticket: repo.brief().ticket, findings: [bug] });
    expect(repo.inTerminal('approve', 'review').code).toBe(2);
    expect(repo.inTerminal('approve', 'review', '--reason', 'Known and harmless').code).toBe(0);
    expect(repo.gate('commit').check('review')).toMatchObject({
      state: 'passed',
      dismissed: [{ reason: 'Known and harmless' }],
    });
  });

  test('`others` is met only by a listed signer who is not an author', () => {
    const policy = {
      stages: { ship: { 'sign-off': { uses: 'approval', others: 1 } } },
      gates: { merge: { require: ['sign-off'] } },
    };
    const repo = project(machine(), policy, {}, { branch: null });
    const second = repo.asPerson('second');
    second.gstack('key', 'add');
    repo.commit();
    repo.tryPush();
    repo.git('switch', '-q', '-c', 'work');
    repo.commit({ 'a.txt': 'new' });
    for (const [person, code] of [
      [repo, 1],
      [repo.asPerson('stranger'), 1],
      [second, 0],
    ]) {
      person.inTerminal('approve', 'sign-off');
      person.commit();
      expect(person.gstack('ci').code).toBe(code);
    }
  });

  test('a waiver is shown as waived, is bound to content, expires, and counts in CI only where the policy says', async () => {
    const stages = { test: { unit: { run: 'false' }, slow: { run: 'false' } } };
    const repo = project(machine(), {
      stages,
      gates: { commit: { require: ['unit', 'slow'] }, merge: { waivable: ['slow'] } },
    }).stage({ 'a.txt': '' });
    expect(repo.inTerminal('approve', 'unit').stdout).toContain('passes only when gstack runs it');
    repo.inTerminal('waive', 'unit', '--reason', 'gone at once', '--expires', '1ms');
    expect(repo.gate('commit').states.unit).toBe('missing');
    for (const id of ['unit', 'slow']) repo.inTerminal('waive', id, '--reason', 'The server is "down"');
    expect(repo.tryCommit()).toMatchObject({
      code: 0,
      output: expect.stringMatching(/unit +waived .*The server is "down"/),
    });
    expect(repo.gstack('ci', '--json').json().checks).toMatchObject([
      { state: 'failed' },
      { state: 'waived' },
    ]);
    expect(repo.stage({ 'a.txt': 'more' }).gate('commit').open).toBe(false);
  });
});
