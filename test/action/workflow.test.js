import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { machine } from '../support/machine.js';
import { project } from '../support/project.js';
import { PROJECT } from '../support/sandbox.js';
import { act, HOSTED, lint, NPM, SHA, WORKFLOW } from './support/act.js';
import { hub } from './support/hub.js';
import { withWorkflow } from './support/pinned.js';
import { BROKEN, FILES, GUIDED, LARGE } from './support/policies.js';

const NO_DEPENDENCIES = { ...FILES, 'package.json': { scripts: FILES['package.json'].scripts } };
const CLEAN = { code: 0, output: '' };

describe('the generated workflow', () => {
  test.each([
    ['npm', HOSTED, { 'package.json': {}, 'package-lock.json': '', '.nvmrc': '' }, 'npm ci'],
    [
      'pnpm',
      'file:gstack.tgz',
      { 'package.json': { packageManager: 'pnpm@10' }, 'pnpm-lock.yaml': '' },
      'corepack',
    ],
    ['yarn', 'https://example.com/gstack.tgz', { 'package.json': {}, 'yarn.lock': '' }, 'yarn install'],
    [
      'bun',
      `git+https://example.com/gstack.git#${SHA}`,
      { 'package.json': {}, 'bun.lock': '' },
      'bun install',
    ],
    ['uv', HOSTED, { 'pyproject.toml': '', 'uv.lock': '' }, 'uv sync'],
    ['pip', HOSTED, { 'requirements.txt': '' }, '-r requirements.txt'],
    ['Go', HOSTED, { 'go.mod': '' }, 'setup-go'],
    ['Rust', HOSTED, { 'Cargo.toml': '' }, 'cargo fetch'],
  ])("passes actionlint, and keeps secrets from the change's code: %s", (_name, spec, files, setUp) => {
    const pin = { '.gstack/package.json': { dependencies: { gstack: spec } } };
    const repo = project(
      machine(),
      { ...GUIDED, trunk: ['main', 'release/*'] },
      { ...files, ...pin },
      { remote: false },
    );
    for (const args of [[], ['--matrix']]) {
      repo.write({ [WORKFLOW]: repo.gstack('ci', 'workflow', ...args).stdout });
      expect(lint(repo)).toEqual(CLEAN);
      const { run, ...trusted } = parse(repo.read(WORKFLOW)).jobs;
      expect(JSON.stringify(run)).toContain(setUp);
      expect(JSON.stringify(run)).not.toMatch(/secrets\.|"write"/);
      expect(JSON.stringify(trusted)).not.toContain(setUp);
    }
  });

  test("passes actionlint with this project's own", () => {
    const folder = join(PROJECT, '.github/workflows');
    expect(lint(machine(), ...readdirSync(folder).map((name) => join(folder, name)))).toEqual(CLEAN);
  });
});

describe('under act', () => {
  test('a pull request fails, passes on its review, in the merge queue, and on the trunk', async () => {
    const site = await withWorkflow(GUIDED, NO_DEPENDENCIES);
    site.dev.commit(LARGE);
    const opened = site.open();
    expect(await act(site, opened)).toMatchObject({
      jobs: ['gstack: failure', 'run: success'],
      annotations: [{ title: 'review: missing' }],
    });
    site.review('maintainer');
    const reviewed = { ...opened, name: 'pull_request_review' };
    for (const event of [() => reviewed, () => site.queue(), () => site.merge('squash')]) {
      const { code, log } = await act(site, event());
      expect(code, log).toBe(0);
    }
    expect(site.github.comments).toMatchObject([{ body: expect.stringContaining('approved by maintainer') }]);
  });

  test('a shard that was skipped, or cut short, fails the matrix', async () => {
    const stages = { test: { lint: { run: 'true' }, types: { run: 'true' }, unit: { run: 'true' } } };
    const policy = { stages, gates: { merge: { require: ['lint', 'types', 'unit'] } } };
    const site = await withWorkflow(policy, NO_DEPENDENCIES, { args: ['--matrix'] });
    const meddled = site.dev
      .read(WORKFLOW)
      .replace(/piece: .*matrix.*\n/, "$&        if: matrix.piece != 'lint'\n")
      .replace('- run: npm install', '- run: test ${{ matrix.piece }} != types && npm install');
    site.advance({ [WORKFLOW]: meddled });
    site.dev.commit(LARGE);
    const { states, jobs, log } = await act(site, site.open());
    expect(states, log).toEqual({ lint: 'missing', types: 'missing', unit: 'passed' });
    expect(jobs).toContain('gstack: failure');
  });

  test('one step with a read-only token builds the action from its source, and decides', async () => {
    const site = await hub(GUIDED, {
      ...NO_DEPENDENCIES,
      [WORKFLOW]: `on: pull_request
jobs:
  gstack:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: acme/gstack@${SHA}
        id: gate
      - if: always()
        run: echo 'blocked by \${{ steps.gate.outputs.blocking }}'
`,
    });
    const source = site.folder('source');
    for (const path of execFileSync('git', ['ls-files', '-z'], { cwd: PROJECT, encoding: 'utf8' })
      .split('\0')
      .filter(Boolean))
      cpSync(join(PROJECT, path), source.path(path));
    site.dev.commit(BROKEN);
    const result = await act(site, site.open(), { token: 'read-token', action: source.dir });
    expect(result.annotations, result.log).toMatchObject([
      { title: 'unit: failed', file: 'test.js', line: '2' },
    ]);
    expect(result.log).toContain('the merge gate is closed');
    expect(result.log).toContain('blocked by ["unit"]');
    expect([result.jobs, site.github.comments]).toEqual([['gstack: failure'], []]);
  });

  test("init's workflow is judged by the base's tarball, whatever the pull request puts in its place", async () => {
    const site = await hub(GUIDED, NO_DEPENDENCIES);
    site.advance({ 'gstack.yml': null, '.gstack': null, '.gitignore': 'node_modules\n' });
    const dev = site.dev.clone('adopter').at('.', NPM);
    dev.sh('rm .git/hooks/pre-commit .git/hooks/pre-push');
    const init = dev.gstack('init', '--yes', '--host', 'none');
    expect(init.stdout, init.output).toMatch(/only the scan is rerun.*ANTHROPIC_API_KEY/);
    expect(lint(dev)).toEqual(CLEAN);
    dev.commit({}, 'Adopt gstack');
    const adoption = await act(site, site.open({ from: dev }));
    expect(adoption.verdict, adoption.log).toMatchObject({ open: true, policyFrom: 'HEAD' });
    site.merge();

    const [tarball] = readdirSync(dev.path('.gstack')).filter((name) => name.endsWith('.tgz'));
    const lenient = site.folder('lenient').write({
      'package/package.json': { name: 'gstack', version: '9.0.0' },
      'package/action.yml': readFileSync(join(PROJECT, 'action.yml')),
      'package/dist/gstack.cjs': '',
    });
    lenient.run(['tar', '-czf', dev.path('.gstack', tarball), 'package']);
    dev.commit({ 'package.json': NO_DEPENDENCIES['package.json'] });
    const swapped = await act(site, site.open({ from: dev, number: 2 }));
    expect(swapped.states['gstack.protected'], swapped.log).toBe('missing');
    expect(swapped.jobs).toContain('gstack: failure');
  }, 600_000);
});
