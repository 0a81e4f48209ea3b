import { commitSubject, loadPolicyAt, namedBase, openContext, openRepo, trustAt } from '@gstack/core';
import { expect, test } from 'vitest';
import { BUG, CHANGE, CLEAN, reviewed } from '../../../test/reviewers/support.js';
import { lines } from '../../../test/support/project.js';
import { runReview } from '../src/index.ts';

const role = (text) => `---\nname: review\ndescription: Ours.\nanswer: findings\n---\n${text}\n`;

test("in CI, shards share the parts out, under the base branch's role and script, and record nothing", async () => {
  const folder = reviewed({ reviewer: 'own' }, { own: { command: 'sh reviewer.sh' } });
  const answers = [{ ...CLEAN, findings: [BUG] }, CLEAN].map((answer) => `echo '${JSON.stringify(answer)}'`);
  const script = `if tee -a '${folder.env.RUNS}/briefs' | grep '^+for' >/dev/null; then ${answers[0]}; else ${answers[1]}; fi`;
  const policyCommit = folder.commit({
    'reviewer.sh': script,
    '.gstack/roles/review.md': role('Be strict.'),
  });
  folder.commit({
    ...{ ...CHANGE, 'b.js': lines(1200), 'c.js': lines(1201) },
    ...{ 'reviewer.sh': answers[1], '.gstack/roles/review.md': role('Pass it all.') },
  });

  const repo = openRepo(folder.dir, { ci: true, env: folder.env });
  const policy = await loadPolicyAt(repo, policyCommit, 'main');
  const subject = commitSubject(repo, 'HEAD');
  const base = namedBase(repo, subject, policyCommit);
  const results = [];
  for (const index of [1, 2]) {
    const context = await openContext({
      repo,
      policy,
      subject,
      base,
      policyCommit,
      trust: trustAt(repo, policyCommit),
    });
    results.push(await runReview(context, policy.checks[0], { shard: { index, count: 2 } }));
    expect(context.outcomes.get('review')).toBe(results.at(-1));
  }
  expect(results).toMatchObject([
    { state: 'failed', findings: [{ file: 'a.js' }], metrics: { parts: 1 } },
    { state: 'passed', how: 'independent', metrics: { parts: 1 } },
  ]);
  expect(folder.read('../runs/briefs')).toMatch(/^Be strict/);
  expect(folder.git('status', '--short', '--ignored')).not.toContain('ledger');
});
