import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { project } from '../support/project.js';
import { SCANNED, scan } from './support.js';

const NO_ALERT = `id: no-alert
language: javascript
severity: high
message: Use the dialog component.
rule: { pattern: alert($$$) }
examples: { bad: ['alert(1)'], good: ['dialog(1)'] }
`;

describe('rules', () => {
  test('every built-in rule finds its bad examples and none of its good ones', () => {
    const { findings, examples } = scan(machine(), '--test-rules');
    expect(findings).toEqual([]);
    expect(examples).toBeGreaterThan(100);
  });

  test('SQL that is built and then run is one finding; a release script may build a command, but not from a request', () => {
    const command = 'exec(`git tag ${version}`);\nexec(`git tag ${req.query.tag}`);\n';
    const folder = machine().at('code').write({
      'a.js': "const text = `SELECT * FROM t WHERE a = '${a}'`;\ndb.query(text);\n",
      'scripts/release.js': command,
      'src/scripts/tag.js': command,
    });
    expect(scan(folder, '.').blocks.sort()).toEqual([
      ...['shell-injection scripts/release.js:2', 'shell-injection src/scripts/tag.js:1'],
      ...['shell-injection src/scripts/tag.js:2', 'sql-injection a.js:2'],
    ]);
  });

  test("a team's rule makes the record stale; CI takes it from the trunk, even when the change removes it", () => {
    const repo = project(machine(), SCANNED, { '.gstack/rules/no-alert.yml': NO_ALERT });
    expect(repo.stage({ 'a.ts': 'alert("hi");\n' }).tryCommit().output).toContain('[no-alert]');
    expect(repo.stage({ '.gstack/rules': null }).tryCommit().code).toBe(0);
    expect(repo.gstack('ci')).toMatchObject({ code: 1, output: expect.stringContaining('[no-alert]') });
    expect(repo.write({ '.gstack/rules/no-alert.yml': NO_ALERT }).gate('push').states).toEqual({
      scan: 'stale',
    });
  });

  test('a broken rule is an error that names its place, and a wrong one fails its examples', () => {
    const repo = machine().repo({ a: '' });
    const withRule = (text) => repo.write({ '.gstack/rules/a.yml': text, 'a.js': 'run();\n' });
    const misspelt = withRule(NO_ALERT.replace('severity', 'severty')).gstack('scan');
    expect([misspelt.code, misspelt.stderr]).toEqual([2, expect.stringMatching(/a.yml:3:1: .*"severity"/)]);
    const unusable = withRule(NO_ALERT.replace('pattern: alert($$$)', 'kind: nonsense')).gstack('scan');
    expect([unusable.code, unusable.stderr]).toEqual([2, expect.stringContaining('.gstack/rules/a.yml')]);
    const wrong = withRule(NO_ALERT.replace('alert(1)', 'confirm(1)')).gstack('scan', '--test-rules');
    expect([wrong.code, wrong.stdout]).toEqual([1, expect.stringContaining('misses a bad example')]);
  });
});

describe('workflows', () => {
  const workflow = (on, steps) =>
    `on: ${on}\njobs:\n  build:\n    steps:\n${steps.map((step) => `      - ${step}\n`).join('')}`;
  const CHECKOUT =
    "{ uses: actions/checkout@v4, with: { ref: '${{ github.event.pull_request.head.sha }}' } }";

  test("event text in a script, and a fork's code beside secrets, block", () => {
    const folder = machine().at('plain');
    folder.write({
      '.github/workflows/a.yml': workflow('issues', [
        'run: |\n          true\n          echo "${{ github.event.issue.title }}"',
      ]),
      '.github/workflows/b.yml': workflow('[pull_request_target]', [CHECKOUT, 'run: npm test']),
      '.github/workflows/c.yml': workflow('pull_request', [
        CHECKOUT,
        '{ run: \'echo "$T"\', env: { T: "${{ github.event.pull_request.title }}" } }',
        'run: echo ${{ github.event.pull_request.number }} ${{ contains(github.head_ref, github.sha) }}',
      ]),
      '.github/workflows/d.yml': workflow('pull_request_target', [
        'uses: actions/checkout@v4',
        'run: ./label',
      ]),
    });
    expect(scan(folder, '.').found).toEqual([
      'workflow-injection .github/workflows/a.yml:7',
      'workflow-fork-code .github/workflows/b.yml:5',
    ]);
  });
});

describe('a lockfile out of step', () => {
  const manifest = (range) => ({ dependencies: { ms: range } });
  const npmLock = (folder) => (range) => ({ lockfileVersion: 3, packages: { [folder]: manifest(range) } });
  const pnpmLock = (range) =>
    `importers:\n  .:\n    dependencies:\n      ms: { specifier: ${range} }\npackages: {}\n`;

  test.each([
    ['package.json', manifest, 'package-lock.json', npmLock('')],
    ['web/package.json', manifest, 'package-lock.json', npmLock('web')],
    ['package.json', manifest, 'pnpm-lock.yaml', pnpmLock],
    ['package.json', manifest, 'yarn.lock', (range) => `"ms@npm:${range}":\r\n  version: 2\r\n`],
    ['go.mod', (v) => `require (\n\ta.io/ms v${v}\n)\n`, 'go.sum', (v) => `a.io/ms v${v} h1:x\n`],
    ['Cargo.toml', (v) => `[dependencies]\nms${v[0]} = "1"\n`, 'Cargo.lock', (v) => `name = "ms${v[0]}"\n`],
  ])('%s blocks until its lockfile follows (%#)', (path, wanted, lock, locked) => {
    const repo = machine().repo({ [path]: wanted('1.0.0'), [lock]: locked('1.0.0') });
    expect(scan(repo.write({ [path]: wanted('2.0.0') })).blocks).toEqual([`lockfile-drift ${path}`]);
    expect(scan(repo.write({ [lock]: locked('2.0.0') })).found).toEqual([]);
  });

  test('is not charged to a change that only edits a script', () => {
    const repo = machine().repo({ 'package.json': manifest('2'), 'package-lock.json': npmLock('')('1') });
    expect(scan(repo.write({ 'package.json': { ...manifest('2'), scripts: { a: 'b' } } })).found).toEqual([]);
  });
});
