import { type SavedRun, trendPlots } from '@gstack/browser';
import {
  badge,
  facts,
  type Html,
  html,
  htmlPage,
  linePlot,
  plural,
  shortId,
  table,
  tiles,
} from '@gstack/core';
import { type AuditReport, DAY_MS, type Retro, type Trend } from '@gstack/sprint';
import { countOf, STANDING_LABELS, unaskedText } from './audit.ts';
import { changeCard, waiverRows } from './audit-change.ts';
import { minuteOf, retroTables } from './retro.ts';

const MOST_POINTS = 30;
const LIMITS_TEXT = `Each commit on the trunk's own line is judged under the policy and the signers that the trunk
had just before it, from signed records in git's history, pruned ones included. A record shows that the holder of a
listed key signed it. CI reruns commands and keeps no record of them. A change that is checked on GitHub rests on
what GitHub said of its pull request when this page was written, and on no signature.`;

export function auditPage(report: AuditReport, benchmarks: SavedRun[]): string {
  const { changes, retro, trends } = report;
  const lacking = changes.filter(({ standing }) => standing === 'no-evidence');
  const faulty = report.problems.filter(({ path }) => path);
  const waivers = waiverRows(changes);
  const pages = benchmarks.at(-1)?.pages ?? [];
  const browserPlots = [
    ...trends.map(trendPlot),
    ...pages.flatMap(({ name }) => trendPlots(benchmarks, name)),
  ];
  const link = (commit: string) => html`<a href="#${commit}"><code>${shortId(commit)}</code></a>`;
  return htmlPage('Audit report', [
    html`<p>${report.valid ? badge('no problem found', 'good') : badge(plural(report.problems.length, 'problem'), 'bad')}</p>`,
    facts({ Range: html`<code>${report.range}</code>`, Written: minuteOf(report.generatedAt) }),
    tiles({
      changes: changes.length,
      ...Object.fromEntries(
        (['verified', 'on-github', 'waived', 'not-required', 'no-evidence'] as const).map((each) => [
          STANDING_LABELS[each],
          countOf(report, each),
        ]),
      ),
      records: report.records,
    }),
    html`<p class="quiet">${LIMITS_TEXT}</p>`,
    report.unasked > 0 && html`<p>${unaskedText(report.unasked)}</p>`,
    section(
      'Without evidence',
      ['Commit', 'Date', 'Author', 'Subject'],
      lacking.map(({ commit, time, author, subject }) => [
        link(commit),
        time.slice(0, 10),
        quoted(author.name),
        quoted(subject),
      ]),
    ),
    section(
      'Records that do not count',
      ['Commit', 'Why'],
      faulty.map(({ commit, problem }) => [link(commit), quoted(problem)]),
    ),
    section(
      'Waivers',
      ['Commit', 'Check', 'By', 'Until', 'Reason'],
      waivers.map(([commit = '', ...rest]) => [link(commit), ...rest.map(quoted)]),
    ),
    html`<h2>Changes</h2>`,
    changes.length > 0 ? changes.map(changeCard) : html`<p>The range holds no commit.</p>`,
    retro && retroSection(retro),
    html`<h2>QA and benchmarks</h2>`,
    browserPlots.length > 0
      ? html`<div class="card columns">${browserPlots}</div>`
      : html`<p class="quiet">This machine holds no QA or benchmark result.</p>`,
  ]);
}

function quoted(text: string | number): Html {
  return html`<samp>${text}</samp>`;
}

function section(title: string, headings: string[], rows: (Html | string)[][]): Html | false {
  return rows.length > 0 && html`<h2>${title}</h2>${table(title, headings, rows)}`;
}

function retroSection(retro: Retro): Html {
  const tables = retroTables(retro).map(
    ({ title, headings, rows }) =>
      html`<h3>${title}</h3>${table(
        title,
        headings,
        rows.map((row) => row.map(quoted)),
      )}`,
  );
  return html`<h2>Retro</h2><p class="quiet">${minuteOf(retro.since)} to ${minuteOf(retro.until)}</p>
<div class="card columns">${commitsPlot(retro)}${retro.trends.map(trendPlot)}</div>${tables}`;
}

/** Quiet days are points too, so that time runs evenly. */
function commitsPlot({ since, until, days }: Retro): Html {
  const [first = 0, last = 0] = [since, until].map((time) => Math.floor(Date.parse(time) / DAY_MS));
  const step = Math.ceil((last - first + 1) / MOST_POINTS);
  const points = Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, at) => ({
    label: new Date((first + at * step) * DAY_MS).toISOString().slice(0, 10),
    value: 0,
  }));
  for (const { date, commits } of days) {
    const point = points.findLast(({ label }) => label <= date) ?? points[0];
    if (point) point.value += commits;
  }
  return linePlot(step === 1 ? 'Commits a day' : `Commits in each ${step} days`, points);
}

function trendPlot({ check, metric, points }: Trend): Html {
  const latest = points.slice(-MOST_POINTS).map(({ time, value }) => ({ label: time.slice(0, 10), value }));
  return linePlot(`${check}: ${metric}`, latest);
}
