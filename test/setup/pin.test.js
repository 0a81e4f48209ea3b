import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { PROJECT } from '../support/sandbox.js';
import { init, plainRepo, succeeds } from './support.js';

const GIT_URL = 'git+https://example.test/gstack.git';
const COMMIT = 'a'.repeat(40);
const TARBALL = expect.stringMatching(/^file:gstack-.*\.tgz$/);

test.each([
  ['a git URL is pinned at its commit', GIT_URL, 'all', `${GIT_URL}#${COMMIT}`],
  ['a git URL that npm is set to refuse becomes a tarball', GIT_URL, 'none', TARBALL],
  ['a URL with a login becomes a tarball', 'git+https://me:secret@example.test/gstack.git', 'all', TARBALL],
])('%s', (_, spec, allowed, pin) => {
  const sandbox = machine().write({ 'home/.npmrc': `allow-git=${allowed}\n` });
  // What npx leaves, so that nothing is fetched.
  const fetched = sandbox.at('_npx/one').write({
    'package.json': { dependencies: { gstack: spec } },
    'node_modules/.package-lock.json': {
      packages: { 'node_modules/gstack': { resolved: `${spec}#${COMMIT}` } },
    },
  });
  for (const name of ['dist', 'roles', 'package.json', 'LICENSE'])
    cpSync(`${PROJECT}/${name}`, fetched.path('node_modules/gstack', name), { recursive: true });

  const repo = plainRepo(sandbox);
  const command = [
    'node',
    fetched.path('node_modules/gstack/dist/gstack.cjs'),
    'init',
    '--no-install',
    '--host',
    'none',
  ];
  succeeds(repo.run(command, { env: { npm_config_allow_git: 'all' } }));
  expect(JSON.parse(repo.read('.gstack/package.json')).dependencies.gstack).toEqual(pin);
});

test("a second init leaves the workflow's pin in the quotes that a formatter gave it", () => {
  const pin = `${GIT_URL}#${COMMIT}`;
  const repo = plainRepo(machine(), { 'package.json': { devDependencies: { gstack: pin } } });
  const file = '.github/workflows/gstack.yml';
  init(repo, '--host', 'none');
  expect(repo.read(file)).toContain(`"${pin}"`);
  repo.commit({ [file]: repo.read(file).replaceAll(`"${pin}"`, `'${pin}'`) });
  expect(init(repo).output).toContain('Nothing was changed');
});
