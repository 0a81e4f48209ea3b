import type { Finding } from '@gstack/core';
import sax from 'sax';

export interface TestCounts {
  tests: number;
  testsFailed: number;
  testsSkipped: number;
}

/** Counts the cases themselves: tools disagree on what the totals of nested suites mean. */
export function readJunit(
  text: string,
  locate: (path: string) => string,
): TestCounts & { findings: Finding[] } {
  const result = { tests: 0, testsFailed: 0, testsSkipped: 0, findings: [] as Finding[] };
  const parser = sax.parser(true);
  let open: Record<string, string | undefined> | undefined;
  let hasSuite = false;
  parser.onerror = (error) => {
    throw error;
  };
  parser.onopentag = ({ name, attributes }) => {
    const fields = attributes as Record<string, string | undefined>;
    hasSuite ||= name.startsWith('testsuite');
    if (name === 'testcase') {
      open = fields;
      result.tests++;
    } else if (open && name === 'skipped') {
      result.testsSkipped++;
      open = undefined;
    } else if (open && (name === 'failure' || name === 'error')) {
      result.testsFailed++;
      result.findings.push({
        rule: 'test-failed',
        severity: 'high',
        message: [open.classname, open.name, fields.message?.split('\n')[0]].filter(Boolean).join(': '),
        file: open.file && locate(open.file),
        line: Number(open.line) || undefined,
      });
      open = undefined;
    }
  };
  parser.onclosetag = (name) => {
    if (name === 'testcase') open = undefined;
  };
  parser.write(text).close();
  if (!hasSuite) throw new Error('It has no <testsuite>.');
  return result;
}
