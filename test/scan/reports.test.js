import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.js';
import { counted, lines, project } from '../support/project.js';
import { TOKEN } from './support.js';

/** The check copies the tracked `given` to its report. */
function reporting(files, { check, asserts = [] } = {}) {
  const unit = {
    run: counted('unit', 'mkdir -p out && cp given out/report'),
    report: 'out/report',
    ...check,
  };
  const require = ['unit', ...asserts.map((assert) => ({ assert }))];
  return project(machine(), { stages: { test: { unit } }, gates: { commit: { require } } }, files);
}

const run = (repo) => repo.gstack('run', 'unit', '--json').json().checks[0];
const lcov = (hits) =>
  `SF:a.js\r\n${hits.map((hit, at) => `DA:${at + 1},${hit}\r\n`).join('')}end_of_record\r\n`;

describe('lcov', () => {
  test('gives coverage, that of the changed lines, and the drop from a base that is run once', () => {
    const asserts = ['checks.unit.metrics.coverageDrop <= 0.0'];
    const repo = reporting({ '.gitignore': 'out\n', 'a.js': lines(2), given: lcov([1, 1]) }, { asserts });
    expect(repo.stage({ 'a.js': lines(4), given: lcov([1, 1, 3, 0]) }).tryCommit().code).toBe(1);
    expect(run(repo).metrics).toEqual({
      ...{ coverage: 75, changedCoverage: 50, uncoveredLines: 1 },
      ...{ baseCoverage: 100, coverageDrop: 25 },
    });
    expect(repo.stage({ given: lcov([1, 1, 3, 1]) }).tryCommit().code).toBe(0);
    expect(repo.runsOf('unit')).toBe(3);
  });

  test('does not run the base, or run again for a new one, unless the policy asks', () => {
    const repo = reporting(
      { '.gitignore': 'out\n', given: lcov([1]) },
      { asserts: ['checks.unit.metrics.coverage >= 80'] },
    );
    expect(repo.stage({ 'a.js': lines(1) }).tryCommit().code).toBe(0);
    expect(repo.gate('push', '--base', 'HEAD').open).toBe(true);
    expect(repo.runsOf('unit')).toBe(1);
  });
});

describe('SARIF', () => {
  const result = (uri, startLine, more) => ({
    ruleId: 'no-x',
    message: { text: `Found ${TOKEN}` },
    locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine } } }],
    ...more,
  });
  const results = [
    result('a%20b.js', 1),
    result('file:///container/a%20b.js', 2),
    result('a%20b.js', 2, { suppressions: [{ kind: 'inSource' }] }),
    result('other.js', 1),
  ];
  const tool = {
    driver: { name: 'lint', rules: [{ id: 'no-x', defaultConfiguration: { level: 'error' } }] },
  };
  const files = { 'a b.js': lines(3), 'other.js': lines(1), given: { runs: [{ tool, results }] } };

  test('keeps the findings on changed lines, masked, and fails only with `fail`', () => {
    const edit = { 'a b.js': lines(3, { 2: 'edited' }) };
    expect(run(reporting(files).write(edit))).toMatchObject({
      state: 'passed',
      metrics: { findings: 1 },
      findings: [{ rule: 'no-x', severity: 'high', file: 'a b.js', line: 2, message: 'Found ********' }],
    });
    expect(run(reporting(files, { check: { fail: { severity: 'high' } } }).write(edit)).state).toBe('failed');
  });
});

describe('JUnit', () => {
  test('counts the cases of every file that a pattern names, and lists the failed ones', () => {
    const given = `\ufeff<?xml version="1.0"?><testsuites><testsuite tests="99"><testcase name="a"/>
      <testcase name="b &amp; c" file="t.js" line="4"><failure message="expected 1"><![CDATA[<testcase>]]></failure></testcase>
      <testcase name="d"><skipped/></testcase></testsuite></testsuites>`;
    const check = { run: 'mkdir out; cp given out/1.xml; cp given out/2.xml; false', report: 'out/*.xml' };
    const { state, metrics, findings } = run(reporting({ given }, { check }));
    expect([state, metrics]).toEqual(['failed', { tests: 6, testsFailed: 2, testsSkipped: 2 }]);
    expect(findings[0]).toMatchObject({ message: 'b & c: expected 1', file: 't.js', line: 4 });
  });
});

describe('a report that cannot be trusted is never a pass', () => {
  test('one left by an earlier run', () => {
    const repo = reporting({ '.gitignore': 'out\n' }, { check: { run: 'true' } });
    const { state, reason } = run(repo.write({ 'out/report': lcov([1]) }));
    expect([state, reason]).toEqual(['error', 'it passed, but did not write out/report']);
  });

  test.each(['', 'SF:a.js\nDA:1,1\n', '{"runs":', '<testsuite><testcase>', '<html></html>'])(
    '%j',
    (given) => {
      expect(run(reporting({ given }))).toMatchObject({
        state: 'error',
        reason: expect.stringContaining('cannot be read'),
      });
    },
  );
});

test('a file that a tool names from a folder of its own is found in the change', () => {
  const place = { artifactLocation: { uri: 'src/a.js' }, region: { startLine: 1 } };
  const given = { runs: [{ results: [{ level: 'error', locations: [{ physicalLocation: place }] }] }] };
  const repo = reporting({ '.gitignore': 'out\n', given }, { check: { fail: { severity: 'high' } } });
  expect(run(repo.stage({ 'web/src/a.js': lines(1) }))).toMatchObject({
    state: 'failed',
    findings: [{ file: 'web/src/a.js' }],
  });
});
