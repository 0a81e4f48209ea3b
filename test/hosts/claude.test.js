import { expect, test } from 'vitest';
import { guarded } from '../shim/support.js';
import { machine } from '../support/machine.js';
import { REVIEWED } from '../support/project.js';
import { runAgent } from './support/rig.js';

const fixIn = (told) => /^Fix: (.*)$/m.exec(told)[1];

test('Claude Code is stopped from committing and from --no-verify, follows the advice, and commits', async () => {
  const repo = guarded(machine(), REVIEWED).write({ 'a.txt': 'one\n' });
  // With no git hook behind it, only the shim can be what stops the commit.
  repo.write({ '.git/hooks': null });
  const start = repo.git('rev-parse', 'HEAD');
  const commit = 'git add -A && git commit -m "Add a"';

  const session = await runAgent('claude', repo, function* () {
    const refusal = yield { shell: commit };
    expect(refusal).toMatch(/^PreToolUse:Bash hook error: gstack: the commit gate is closed/);
    expect(yield { shell: `${commit} --no-verify` }).toContain('would skip the git hooks');
    expect(repo.git('rev-parse', 'HEAD')).toBe(start);

    const brief = yield { shell: fixIn(refusal) };
    const answer = { ticket: /"ticket": ?"([\w-]+)"/.exec(brief)[1], summary: 'Read it.', findings: [] };
    yield { shell: `.gstack/bin/gstack submit review - <<'EOF'\n${JSON.stringify(answer)}\nEOF` };
    yield { shell: commit };
  });
  expect(repo.git('log', '-1', '--format=%s'), session.told.join('\n')).toBe('Add a');
});

test('Claude Code cannot rewrite the policy when nobody is there to ask', async () => {
  const repo = guarded(machine(), REVIEWED);
  const before = repo.read('gstack.yml');
  const { told } = await runAgent('claude', repo, [{ shell: 'echo "version: 1" > gstack.yml' }]);
  expect(told[0]).toContain("needs a person's yes");
  expect(repo.read('gstack.yml')).toBe(before);
});

test('Claude Code started in a subfolder is covered', async () => {
  const repo = guarded(machine(), REVIEWED, { 'web/a.txt': 'one\n' }).stage({ 'web/a.txt': 'two\n' });
  const { told } = await runAgent('claude', repo.at('web'), [{ shell: 'git commit -n -m x' }]);
  expect(told[0]).toContain('would skip the git hooks');
  expect(repo.git('log', '-1', '--format=%s')).toBe('Adopt gstack');
});
