import { describe, expect, test } from 'vitest';
import { play } from '../roles/support.js';
import { machine } from '../support/machine.js';
import { LINTED, lines, policyText, project, REVIEWED } from '../support/project.js';

const POLICY = {
  stages: { ...LINTED.stages, ...REVIEWED.stages },
  gates: {
    commit: { require: ['lint', { check: 'review', when: 'change.lines > 5' }] },
    merge: { waivable: ['review'] },
  },
};

const trunk = (policy = POLICY, files = {}) => project(machine(), policy, files, { branch: null });

/** Reviews the files, and commits them with the record, on the trunk and its remote. */
function reviewed(repo, files, message) {
  repo.write(files).review().commit({}, message);
  return publish(repo);
}

function publish(repo) {
  repo.git('push', '-q', '--no-verify', 'origin', 'main');
  return repo;
}

function verify(repo, range = 'main') {
  const result = repo.gstack('ledger', 'verify', range, '--json');
  const audit = result.json();
  return {
    ...audit,
    code: result.code,
    standings: Object.fromEntries(audit.changes.map(({ subject, standing }) => [subject, standing])),
  };
}

describe('ledger verify <range>', () => {
  test('marks what reached the trunk without evidence, and reads pruned records, in any clone', () => {
    const repo = reviewed(trunk(), { 'a.txt': lines(10) }, 'reviewed');
    repo.commit({ 'b.txt': lines(2) }, 'small');
    publish(repo)
      .write({ 'c.txt': lines(10) })
      .inTerminal('waive', 'review', '--reason', 'An outage');
    repo.commit({}, 'waived');
    publish(repo).gstack('ledger', 'prune', '--older-than', '0s');
    const pruned = repo.commit({}, 'pruned');
    expect([repo.records(), verify(repo).code]).toEqual([[], 0]);
    repo.commit({ 'a.txt': lines(20) }, 'slipped in');
    const audit = verify(publish(repo).clone('auditor'));
    expect(audit).toMatchObject({
      code: 1,
      records: 2,
      problems: [{ problem: expect.stringContaining('a.txt') }],
    });
    expect(audit.standings).toEqual({
      'Adopt gstack': 'no-policy',
      reviewed: 'verified',
      small: 'not-required',
      waived: 'waived',
      pruned: 'not-required',
      'slipped in': 'no-evidence',
    });
    expect(verify(repo, `${pruned}~3..${pruned}`)).toMatchObject({ code: 0, records: 1 });
  });

  test('goes by the signers and the policy of the time', () => {
    const repo = reviewed(trunk(), { 'a.txt': lines(10) }, 'while listed');
    repo.commit({ '.gstack/signers': '' }, 'remove the key');
    reviewed(publish(repo), { 'b.txt': lines(10) }, 'after removal');
    repo.gstack('key', 'add');
    reviewed(repo, { 'c.txt': lines(10) }, 'lists itself');
    repo.commit({ 'gstack.yml': policyText(LINTED), 'd.txt': lines(10) }, 'drops the rule');
    repo.commit({ 'e.txt': lines(10) }, 'under the new rule');
    repo.commit({ 'gstack.yml': 'version: 7\n' }, 'breaks the policy');
    repo.commit({ 'f.txt': lines(1) }, 'under a broken policy');
    expect(verify(repo).standings).toMatchObject({
      'while listed': 'verified',
      'after removal': 'no-evidence',
      'lists itself': 'no-evidence',
      'drops the rule': 'no-evidence',
      'under the new rule': 'not-required',
      'under a broken policy': 'no-evidence',
    });
  });

  test.each([
    ['a merge', 'git switch -q main && git merge -q --no-ff --no-edit work'],
    ['a squash', 'git switch -q main && git merge -q --squash work && git commit -q --no-verify -m squash'],
    ['a rebase', 'git rebase -q main && git switch -q main && git merge -q --ff-only work'],
  ])(
    'finds the review of a branch that arrives by %s, over a trunk that changed the same file',
    (_, arrive) => {
      const repo = project(machine(), POLICY, { 'a.txt': lines(60) });
      const edited = (from, to) =>
        Object.fromEntries(Array.from({ length: to - from }, (_, at) => [from + at, 'new']));
      repo.commit({ 'a.txt': lines(60, edited(1, 9)), 'b.txt': lines(9) }, 'first');
      repo.commit({ 'a.txt': lines(60, edited(1, 19)), 'b.txt': lines(19) }, 'second');
      repo.review().commit({}, 'records');
      repo.git('switch', '-q', 'main');
      repo.commit({ 'a.txt': lines(60, { 50: 'trunk' }) }, 'meanwhile');
      expect(repo.sh(`git switch -q work && ${arrive}`).code).toBe(0);
      const { problems, standings } = verify(repo);
      expect([problems, Object.values(standings)]).toEqual([[], expect.arrayContaining(['verified'])]);
    },
  );

  test('does not let a neighbouring review cover a change that was made and undone', () => {
    const repo = trunk(POLICY, { 'a.txt': lines(10) });
    repo.commit({ 'a.txt': lines(30) }, 'sneaked');
    repo.commit({ 'a.txt': lines(10) }, 'undone');
    reviewed(publish(repo), { 'a.txt': lines(20) }, 'honest');
    expect(verify(repo).standings).toMatchObject({ sneaked: 'no-evidence', honest: 'verified' });
  });

  test('counts a plan for the branch that made it, and not for the next change', () => {
    const repo = project(machine(), {
      stages: { think: { design: { role: 'office-hours' } } },
      gates: { merge: { require: ['design'] } },
    });
    play(repo, 'office-hours');
    repo.commit({ 'a.txt': lines(3) }, 'planned');
    repo.commit({ 'b.txt': lines(3) }, 'unplanned');
    expect(verify(repo, 'HEAD').standings).toMatchObject({ planned: 'verified', unplanned: 'no-evidence' });
    const [, { records, documents }] = repo.gstack('report', 'HEAD', '--json').json().changes;
    expect([records, documents]).toMatchObject([
      [{ type: 'document', how: 'self' }],
      [{ text: expect.stringContaining('Problem') }],
    ]);
  });

  test('reports an altered record, a bad range and a shallow clone', () => {
    const repo = trunk()
      .write({ 'a.txt': lines(10) })
      .review();
    const [path] = repo.records();
    const envelope = JSON.parse(repo.read(path));
    const payload = btoa(atob(envelope.payload).replace('Looked at it.', 'Looked twice.'));
    repo.commit({ [path]: `${JSON.stringify({ ...envelope, payload })}\n` }, 'forged');
    expect(verify(repo)).toMatchObject({
      code: 1,
      standings: { forged: 'no-evidence' },
      problems: [{ path, problem: expect.stringContaining('altered') }, {}],
    });
    for (const range of ['nowhere..main', 'a.txt', ''])
      expect(repo.gstack('ledger', 'verify', range).stderr).toContain('is not a commit or a range');
    expect(publish(repo).clone('shallow', '--depth=1').gstack('ledger', 'verify', 'main').stderr).toContain(
      '--unshallow',
    );
  });
});

describe('report', () => {
  test('shows who checked what and why, keeps all text as text, and gives QA nothing to find', async () => {
    const hostile = '<script>alert(1)</script> **bold** <img src=x onerror=alert(1)> undefined NaN';
    const repo = trunk().at('.', { GIT_AUTHOR_NAME: '&lt;b&gt; "Eve" [x](y)' });
    repo.write({ 'a.txt': lines(10), '.gstack/sprints/cart/design.md': `## Problem\n\n${hostile}\n` });
    repo.submit({
      ticket: repo.brief().ticket,
      summary: hostile,
      findings: [{ rule: 'note', severity: 'low', message: hostile }],
    });
    repo.stage().tryCommit('-m', hostile);
    publish(repo)
      .write({ 'b.txt': lines(10) })
      .inTerminal('waive', 'review', '--reason', hostile);
    repo.commit({}, 'waived');
    publish(repo).gstack('ledger', 'prune', '--older-than', '0s');
    repo.commit({ 'c.txt': lines(10) }, `unchecked ${'x'.repeat(300)}`);

    const data = publish(repo).gstack('report', '--json').json();
    expect(data.changes).toMatchObject([
      { standing: 'no-evidence' },
      {
        standing: 'waived',
        records: [{ type: 'waiver', summary: hostile, signer: 'dev@example.com', pruned: true }],
      },
      {
        standing: 'verified',
        checks: [
          { id: 'lint', state: 'rerun' },
          { id: 'review', state: 'passed' },
        ],
        records: [{ how: 'self', findings: [{ message: hostile }] }],
        runs: [{ check: 'lint', result: 'passed' }],
        documents: [{ text: expect.stringContaining(hostile) }],
      },
    ]);
    expect(repo.git('status', '--porcelain')).toBe('');

    repo.gstack('report', '--out', '../site/index.html');
    expect(JSON.parse(repo.read('../site/index.json')).changes).toEqual(data.changes);
    const page = repo.read('../site/index.html');
    expect(page).not.toMatch(/<script|<img|(src|href)="(?!#|data:)|&lt;b/);
    expect(page).toMatch(
      /Without evidence[\s\S]*Waivers[\s\S]*pruned; read from history[\s\S]*Commits a day/,
    );
    expect((await repo.gstackAsync('qa', '../site', '--json')).json().findings).toEqual([]);
  });
});
