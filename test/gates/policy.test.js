import { describe, expect, test } from 'vitest';
import { parsePolicy } from '../../packages/core/src/index.ts';
import { machine } from '../support/machine.js';
import { project } from '../support/project.js';

const parse = (text) => parsePolicy({ name: 'gstack.yml', text, roles: {} });
const problemsOf = (text) =>
  parse(text).then(
    () => [],
    (error) => error.message.split('\n').slice(1),
  );
const CLEAN = `version: 1
stages:
  build:
    lint: { run: npm run lint, timeout: 90s }
    unit:
      run: |
        npm ci
        npm test
      timeout: 90s
gates:
  commit:
    require: [lint, unit]
`;

describe('a policy as people save it', () => {
  test.each([
    ['a byte order mark', `\ufeff${CLEAN}`],
    ['CR alone', CLEAN.replaceAll('\n', '\r')],
    ['a quoted version', CLEAN.replace('version: 1', 'version: "1"')],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['tabs in comments', `#\tabout\n${CLEAN.replace('stages:', 'stages: #\there\n\t# and here')}`],
    ['anchors', `x-slow: &slow { timeout: 90s }\n${CLEAN.replaceAll('timeout: 90s', '<<: *slow')}`],
    ['document markers and no last line break', `---\n${CLEAN.trimEnd()}`],
    [
      'keys in another order',
      CLEAN.replace('run: npm run lint, timeout: 90s', 'timeout: 90s, run: "npm run lint"'),
    ],
  ])('reads the same with %s', async (_name, text) => {
    expect(await parse(text)).toEqual(await parse(CLEAN));
  });

  test('`run: true` is the program, not a boolean', async () => {
    expect((await parse(CLEAN.replace('npm run lint', 'true'))).checks[0].run).toBe('true');
  });
});

describe('a wrong policy', () => {
  test('gets every problem at once, with line, column and the nearest valid name', async () => {
    const text = `version: 1
stages:
  build:
    lint: { rnu: x }
    a: { run: x, needs: [b], timeuot: 1m }
    b: { run: x, needs: [a] }
    format: { uses: lint-stagd }
    look: { role: reveiw }
gates:
  comit: {}
  push:
    require:
      - lnit
      - { check: a, when: change.line > 3 }
      - { assert: 'checks.formatt.state == "passed"' }
`;
    expect(await problemsOf(text)).toEqual([
      'gstack.yml:4:13: stages.build.lint.rnu is not a known key. Did you mean "run"?',
      'gstack.yml:5:18: stages.build.a.needs makes a cycle: a -> b -> a. Remove one of these needs.',
      'gstack.yml:5:30: stages.build.a.timeuot is not a known key. Did you mean "timeout"?',
      'gstack.yml:7:21: stages.build.format.uses cannot be "lint-stagd". Did you mean "lint-staged"?',
      'gstack.yml:8:19: stages.build.look.role names the role "reveiw", which does not exist. Did you mean "review"?',
      'gstack.yml:10:3: gates.comit is not a known key. Did you mean "commit"?',
      'gstack.yml:13:9: gates.push.require[0] names the check "lnit", which does not exist. Did you mean "lint"?',
      expect.stringMatching(/^gstack\.yml:14:27: .*Did you mean "lines"\?$/),
      expect.stringMatching(/^gstack\.yml:15:19: .*Did you mean "format"\?$/),
    ]);
  });

  test.each([
    ['', /version is missing/],
    [CLEAN.replace('version: 1', 'version: 2'), /:1:10: version must be 1/],
    [CLEAN.replace('  build', '\tbuild'), /:3:1: Tabs are not allowed/],
    [CLEAN.replace('require: ', 'require:\u00a0'), /:12:13: This is a no-break space/],
    [`\`\`\`yaml\n${CLEAN}\`\`\`\n`, /:1:1: This is a Markdown code fence/],
    [CLEAN.replace('run: npm run lint', 'uses: APPROVAL'), /Did you mean "approval"/],
    [CLEAN.replace('run: npm run lint', 'uses: approval, others: "1"'), /a number, without quotes/],
    [CLEAN.replace('unit:', 'lint:'), /:5:5: Map keys must be unique/],
    [CLEAN.replace('90s', '90'), /timeout must be a time with its unit/],
    [CLEAN.replace('timeout: 90s', 'paths: [*.js]'), /:4:\d+: .*starts with \* needs quotes/],
    [CLEAN.replace('timeout: 90s', 'paths: ["!docs"]'), /List what to leave out under ignore/],
    [
      CLEAN.replace('{ run: npm run lint, timeout: 90s }', 'npm run lint'),
      /lint must be a set of keys and values/,
    ],
    [CLEAN.replace('run: npm run lint', 'script: ../x.mjs'), /inside the repository/],
    [CLEAN.replace('run: npm run lint', 'script: ..\\x.mjs'), /inside the repository/],
    [
      CLEAN.replace('[lint, unit]', '\n      - check: lint\n        when: !change.isRevert'),
      /starts with ! needs quotes/,
    ],
    [CLEAN.replace('[lint, unit]', '[{ check: lint, when: change.lines }]'), /must give true or false/],
    [CLEAN.replace('[lint, unit]', `[{ assert: "${'true && '.repeat(600)}true" }]`), /limit of 4 KB/],
    [`${CLEAN}$import: evil.cjs`, /\$import is not a known key/],
    [Buffer.from(CLEAN, 'utf16le').toString(), /not UTF-8/],
  ])('names the cause: case %#', async (text, cause) => {
    expect((await problemsOf(text)).join('\n')).toMatch(cause);
  });

  test('refuses a commit with exit 2 and no stack trace, also after a good one was cached', () => {
    const repo = project(machine(), CLEAN);
    expect(repo.gate('commit').code).toBe(1);
    const { code, stderr, json } = repo
      .write({ 'gstack.yml': CLEAN.replace('[lint', '[lnit') })
      .gstack('gate', 'commit', '--json');
    expect([code, json().error.code, repo.stage().tryCommit().code]).toEqual([2, 'policy', 1]);
    expect(stderr).toMatch(/gstack\.yml:12:15: /);
    expect(stderr).not.toMatch(/^\s+at /m);
  });
});
