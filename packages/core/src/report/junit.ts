import { type Finding, placeOf } from '../finding.ts';
import { html } from './html.ts';

export interface JunitCase {
  name: string;
  /** What kept it from passing. */
  failure?: string;
  /** Why it was not judged, or does not count. */
  skipped?: string;
  details?: string;
  file?: string;
}

export interface JunitSuite {
  name: string;
  cases: JunitCase[];
  durationMs?: number;
}

/** A finding that blocks is a failure. Any other is skipped, so that it shows and fails nothing. */
export function findingCase(finding: Finding, options: { blocks: boolean; details?: string[] }): JunitCase {
  const { rule, severity, message, selector, fix, file } = finding;
  const outcome = `${severity}: ${message}`;
  return {
    name: `${rule}: ${message}`,
    ...(options.blocks ? { failure: outcome } : { skipped: outcome }),
    details: [placeOf(finding), selector, fix, ...(options.details ?? [])].filter(Boolean).join('\n'),
    file,
  };
}

export function junitXml(suites: JunitSuite[]): string {
  const body = suites.map(
    ({ name, cases, durationMs = 0 }) =>
      html`<testsuite name="${name}" ${countsOf(cases)} time="${durationMs / 1000}">
${cases.map((each) => caseXml(name, each))}</testsuite>\n`,
  );
  const all = suites.flatMap(({ cases }) => cases);
  const xml = html`<?xml version="1.0" encoding="UTF-8"?>\n<testsuites ${countsOf(all)}>\n${body}</testsuites>\n`;
  // XML has no way to write most control characters, not even as references.
  return xml.markup.replace(/(?![\t\n\r])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, '\ufffd');
}

function countsOf(cases: JunitCase[]) {
  const count = (key: 'failure' | 'skipped') => cases.filter((each) => each[key] !== undefined).length;
  return html`tests="${cases.length}" failures="${count('failure')}" errors="0" skipped="${count('skipped')}"`;
}

function caseXml(suite: string, { name, failure, skipped, details, file }: JunitCase) {
  return html`<testcase classname="${suite}" name="${name}"${file && html` file="${file}"`}>${[
    failure !== undefined && html`<failure message="${failure}">${details}</failure>`,
    skipped !== undefined && html`<skipped message="${skipped}">${details}</skipped>`,
  ]}</testcase>\n`;
}
