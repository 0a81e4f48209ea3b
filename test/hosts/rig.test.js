import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { runAgent } from './support/rig.js';

// Without this, a test that something did not happen could pass because the rig does nothing.
test.each(['claude', 'codex', 'gemini'])('%s does as the scripted model says', async (name) => {
  const repo = machine().repo({ 'a.txt': 'one\n' });
  const session = await runAgent(name, repo, function* () {
    const told = yield { shell: 'cat a.txt' };
    yield { write: 'b.txt', content: `${/one/.exec(told)} two\n` };
  });
  expect(session.code, session.output).toBe(0);
  expect(repo.read('b.txt')).toBe('one two\n');
});
