import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { PROJECT } from '../support/sandbox.js';
import { succeeds } from './support.js';

test('the demo shows each scene, and leaves nothing behind', () => {
  const sandbox = machine();
  const { stdout } = succeeds(sandbox.run(['node', `${PROJECT}/scripts/demo.mjs`]));
  const scenes = [
    'commit gate is closed',
    'unit passed',
    'prepared',
    'commit gate is open',
    'stale',
    'altered after it was signed',
    'faster -> faster',
  ];
  expect(stdout).toMatch(new RegExp(scenes.join('[^]*')));
  expect(sandbox.sh('ls tmp home').stdout).toBe('home:\n\ntmp:\n');
});

test("the project's own policy is valid", () => {
  const sandbox = machine();
  const repo = sandbox.repo({ 'gstack.yml': sandbox.run(['cat', `${PROJECT}/gstack.yml`]).stdout });
  succeeds(repo.gstack('status'));
});
