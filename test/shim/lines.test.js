import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { REVIEWED } from '../support/project.js';
import { judgeIn } from './judge.js';
import { corpus, guarded } from './support.js';

const SIGNS = {
  commit: /commit gate is closed/,
  push: /push gate is closed/,
  'skip-hooks': /would skip the git hooks|which the hooks depend on/,
  destructive: /gstack careful: .* would lose /,
  harmless: /^$/,
};

/** Every gate is closed here, on the branch and on the trunk. */
function unreviewed() {
  const files = { 'src/app.ts': 'one\n', 'packages/web/index.js': 'one\n', 'docs/a.md': 'one\n' };
  const repo = guarded(machine(), REVIEWED, files, { branch: '' });
  repo.commit({ 'src/app.ts': 'two\n' });
  repo.git('switch', '-q', '-c', 'feature/login');
  return repo.write({ 'src/app.ts': 'three\n' });
}

test.each(Object.keys(SIGNS))(
  'every line of the sample that is labelled %s is taken for that',
  async (label) => {
    const judge = judgeIn(unreviewed());
    const lines = [...corpus(), ...corpus('more-commands')].filter((each) => each.class === label);
    const wrong = [];
    for (const { command } of lines) {
      const said = await judge(command);
      const alarm = label !== 'destructive' && SIGNS.destructive.test(said);
      if (alarm || !SIGNS[label].test(said)) wrong.push({ command, said });
    }
    expect(lines.length).toBeGreaterThan(20);
    expect(wrong).toEqual([]);
  },
);
