import {
  badge,
  facts,
  findingCase,
  formatDuration,
  html,
  htmlPage,
  type JunitSuite,
  junitXml,
  listSome,
  plural,
  SEVERITIES,
  severityBadge,
  table,
  tiles,
} from '@gstack/core';
import { type ReportFiles, writeReport } from '../app/output.ts';
import type { QaFinding, QaReport, QaResult } from './types.ts';

export function writeQaReport(folder: string, { report, screenshots }: QaResult): ReportFiles {
  const forms = { html: qaHtml({ report, screenshots }), junit: junitXml(qaSuites(report)) };
  return writeReport(folder, { ...forms, data: report, pictures: screenshots });
}

/** One line: what was covered and what came of it. */
export function qaSummary({ findings, pages, actions, flows, failOn }: QaReport): string {
  const blocking = findings.filter((finding) => finding.blocking).length;
  const old = findings.filter((finding) => finding.new === false).length;
  const covered = [plural(pages.length, 'page'), plural(actions, 'action')];
  if (flows.length > 0) covered.push(plural(flows.length, 'flow'));
  const found = `${plural(findings.length, 'finding')}, ${blocking} blocking (${failOn} or worse)`;
  return `${covered.join(', ')}: ${findings.length > 0 ? found : 'no findings'}${old > 0 ? `, ${old} also in the base` : ''}`;
}

/** What was left out, by reason. */
export function gapsByReason({ notReached }: QaReport): [reason: string, what: string[]][] {
  const groups = new Map<string, string[]>();
  for (const { reason, what } of notReached) groups.set(reason, [...(groups.get(reason) ?? []), what]);
  return [...groups];
}

function qaSuites({ findings, pages, flows, notReached, durationMs }: QaReport): JunitSuite[] {
  const failing = new Set(findings.flatMap((finding) => (finding.blocking ? finding.pages : [])));
  const cases = [
    ...findings.map((finding) => findingCase(finding, { blocks: finding.blocking, details: finding.steps })),
    ...pages.filter((page) => !failing.has(page)).map((page) => ({ name: `page ${page}` })),
    ...flows.filter(({ passed }) => passed).map(({ name }) => ({ name: `flow ${name}` })),
    ...notReached.map(({ what, reason }) => ({ name: `not reached: ${what}`, skipped: reason })),
  ];
  return [{ name: 'qa', cases, durationMs }];
}

function qaHtml({ report, screenshots }: QaResult): string {
  const { findings, pages, passed } = report;
  const counts = SEVERITIES.map((each) => [
    each,
    findings.filter(({ severity }) => severity === each).length,
  ]);
  const section = (title: string, shown: QaFinding[]) =>
    shown.length > 0 &&
    html`<h2>${title}</h2>${shown.map((each) => findingCard(each, screenshots.get(each.screenshot ?? '')))}`;
  const gaps = gapsByReason(report).map(([reason, what]) => [reason, listSome(what, 50)]);
  const flows = report.flows.map((flow) => [flow.name, verdict(flow.passed)]);

  return htmlPage('QA report', [
    html`<p>${verdict(passed)} ${qaSummary(report)}.</p>
<p class="quiet">${report.url}, in ${formatDuration(report.durationMs)}.
${report.readOnly && 'Read only: nothing was pressed or sent.'}</p>`,
    report.notes.map((note) => html`<p>${note}</p>`),
    tiles({ ...Object.fromEntries(counts), pages: pages.length, 'not reached': report.notReached.length }),
    section(
      'Blocking',
      findings.filter(({ blocking }) => blocking),
    ),
    section(
      'Not blocking',
      findings.filter(({ blocking }) => !blocking),
    ),
    flows.length > 0 && html`<h2>Flows</h2>${table('Flows', ['Flow', 'Result'], flows)}`,
    gaps.length > 0 && html`<h2>Not reached</h2>${table('Not reached', ['Why', 'What'], gaps)}`,
    html`<h2>Pages</h2><details><summary>${plural(pages.length, 'page')} inspected</summary>
<ul>${pages.map((page) => html`<li><code>${page}</code></li>`)}</ul></details>`,
  ]);
}

function verdict(passed: boolean) {
  return passed ? badge('passed', 'good') : badge('failed', 'bad');
}

function findingCard(finding: QaFinding, image: Buffer | undefined) {
  const { severity, rule, message, pages, selector, steps, fix } = finding;
  const age = finding.new !== undefined && badge(finding.new ? 'new' : 'also in the base');
  const details = facts({
    [pages.length > 1 ? 'Pages' : 'Page']: html`<code>${listSome(pages, 6)}</code>`,
    Element: selector && html`<code>${selector}</code>`,
    Steps: html`<ol>${steps.map((step) => html`<li><code>${step}</code></li>`)}</ol>`,
    Hint: fix && html`<code>${fix}</code>`,
  });
  const picture =
    image &&
    html`<img alt="The page when this was found" src="data:image/jpeg;base64,${image.toString('base64')}">`;
  return html`<article class="card"><p>${severityBadge(severity)} ${age} <span class="quiet">${rule}</span></p>
<h3><samp>${message}</samp></h3><div class="columns">${details}${picture}</div></article>`;
}
