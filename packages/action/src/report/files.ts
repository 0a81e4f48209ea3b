import { join } from 'node:path';
import { blockers, findingCase, type JunitSuite, junitXml, writeAtomic } from '@gstack/core';
import type { Ruling } from '../ci/judge.ts';
import { type Shown, shownFindings } from './findings.ts';
import { reportPage } from './page.ts';
import { sarifText } from './sarif.ts';
import { lastLines } from './text.ts';

export type ReportPaths = Record<'json' | 'sarif' | 'junit' | 'html', string>;

export function writeReports(folder: string, ruling: Ruling): ReportPaths {
  const findings = shownFindings(ruling);
  const write = (name: string, text: string) => {
    writeAtomic(join(folder, name), text);
    return join(folder, name);
  };
  return {
    json: write('verdict.json', `${JSON.stringify(ruling.verdict, null, 2)}\n`),
    sarif: write('gstack.sarif', sarifText(findings)),
    junit: write('junit.xml', junitXml(suitesOf(ruling, findings))),
    html: write('report.html', reportPage(ruling, findings)),
  };
}

function suitesOf({ verdict, exhibits }: Ruling, findings: Shown[]): JunitSuite[] {
  const closing = blockers(verdict);
  return verdict.checks.map((line) => {
    const { id, state, reason } = line;
    const words = reason ? `${state}: ${reason}` : state;
    const outcome = closing.includes(line) ? { failure: words } : state !== 'passed' && { skipped: words };
    const own = findings
      .filter(({ check }) => check === id)
      .map((finding) => findingCase(finding, { blocks: finding.blocks }));
    return {
      name: id,
      cases: [{ name: id, ...outcome, details: lastLines(exhibits.get(id)?.output ?? '', 200) }, ...own],
    };
  });
}
