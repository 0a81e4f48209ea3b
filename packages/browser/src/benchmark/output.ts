import {
  type BadgeTone,
  badge,
  dotPlot,
  findingCase,
  formatDuration,
  type Html,
  html,
  htmlPage,
  isTiming,
  junitXml,
  linePlot,
  type Metric,
  plural,
  table,
} from '@gstack/core';
import { type ReportFiles, writeReport } from '../app/output.ts';
import { isUnsure } from './judge.ts';
import { formatChange, formatMetric, LABELS } from './metrics.ts';
import type { BenchmarkReport, MetricResult, PageResult, SavedRun } from './types.ts';

export const BENCHMARK_AGAIN = 'Run it again when the machine is less busy, or give it more time.';

const HEADINGS = ['Metric', 'Base', 'Head', 'Change', '99% interval'];

const TONES: Record<MetricResult['verdict'], BadgeTone> = {
  ok: 'good',
  regressed: 'bad',
  'over budget': 'bad',
  'likely slower': 'warn',
  undecided: 'warn',
};
const AGAINST = { base: 'against the base', saved: 'against the saved sizes', nothing: 'with no base' };

export function writeBenchmarkReport(
  folder: string,
  report: BenchmarkReport,
  saved: SavedRun[] = [],
): ReportFiles {
  const others = report.pages.flatMap(({ name, results }) =>
    results
      .filter((result) => result.verdict === 'ok' || isUnsure(result))
      .map(({ metric, verdict }) => ({
        name: `${LABELS[metric]} of ${name}`,
        skipped: verdict === 'ok' ? undefined : verdict,
      })),
  );
  const cases = [...report.findings.map((finding) => findingCase(finding, { blocks: true })), ...others];
  const junit = junitXml([{ name: 'benchmark', cases, durationMs: report.durationMs }]);
  return writeReport(folder, { html: benchmarkHtml(report, saved), junit, data: report });
}

export function benchmarkSummary({ pages, findings, comparedWith }: BenchmarkReport): string {
  const outcome = findings.length > 0 ? plural(findings.length, 'finding') : 'no findings';
  const unsure = findings.length > 0 ? 0 : pages.flatMap(({ results }) => results.filter(isUnsure)).length;
  const doubt = unsure > 0 ? `, but ${plural(unsure, 'timing')} undecided` : '';
  return `${plural(pages.length, 'page')} measured ${AGAINST[comparedWith]}: ${outcome}${doubt}`;
}

/** A row for each metric, but for the kinds of file that neither side has, and only the columns that are filled. */
export function metricTable({ results }: PageResult) {
  const shown = results.filter(
    ({ metric, head, base }) => isTiming(metric) || head.median > 0 || base?.median,
  );
  const all = shown.map(cellsOf);
  const filled = (cells: string[]) => cells.filter((_, at) => all.some((each) => each[at]));
  return {
    headings: filled(HEADINGS),
    rows: shown.map((result) => ({ cells: filled(cellsOf(result)), verdict: result.verdict })),
  };
}

// The interval is that of the change, or with no base that of the head.
function cellsOf({ metric, head, base, change }: MetricResult): string[] {
  const interval =
    change?.interval.map((end) => formatChange(metric, end)) ??
    head.interval.map((end) => formatMetric(metric, end));
  return [
    LABELS[metric],
    base ? formatMetric(metric, base.median) : '',
    formatMetric(metric, head.median),
    change ? formatChange(metric, change.estimate) : '',
    isTiming(metric) ? interval.join(' to ') : '',
  ];
}

/** The saved medians of one page, as plots over time. */
export function trendPlots(runs: SavedRun[], name: string): Html[] {
  return (['bytes', 'lcp', 'tbt', 'inp'] as const).flatMap((metric) => {
    const points = runs.flatMap(({ savedAt, pages }) => {
      const value = pages.find((page) => page.name === name)?.metrics[metric];
      return value === undefined ? [] : [{ label: savedAt.slice(0, 10), value }];
    });
    return points.length > 1
      ? [linePlot(`${LABELS[metric]} of ${name}, saved runs`, points, formatOf(metric))]
      : [];
  });
}

function formatOf(metric: Metric) {
  return (value: number) => formatMetric(metric, value);
}

function benchmarkHtml(report: BenchmarkReport, saved: SavedRun[]): string {
  const problems = report.findings.map(({ message }) => html`<li>${message}</li>`);
  return htmlPage('Benchmark report', [
    html`<p>${outcomeBadge(report)} ${benchmarkSummary(report)}.</p>
<p class="quiet">${report.url}, in ${formatDuration(report.durationMs)}.</p>`,
    report.notes.map((note) => html`<p>${note}</p>`),
    problems.length > 0 && html`<div class="card"><ul>${problems}</ul></div>`,
    report.pages.map((page) => pageSection(page, saved)),
  ]);
}

function outcomeBadge({ passed, inconclusive }: BenchmarkReport): Html {
  if (inconclusive) return badge('could not decide', 'warn');
  return passed ? badge('passed', 'good') : badge('failed', 'bad');
}

function pageSection(page: PageResult, saved: SavedRun[]): Html {
  const { name, results, grew, samples } = page;
  const { headings, rows } = metricTable(page);
  // The verdict comes first, so that a phone shows it without scrolling.
  const cells = rows.map(({ cells, verdict }) => [
    badge(verdict, TONES[verdict]),
    ...cells.map((cell) => cell.replaceAll(' ', '\u00a0')),
  ]);
  const plots = results
    .filter(({ metric, head }) => isTiming(metric) && head.interval[1] > 0)
    .map(({ metric, head, base }) => {
      const sides = Object.entries(base ? { base, head } : { head });
      const series = sides.map(([label, side]) => ({ label, values: side.samples, middle: side.median }));
      return dotPlot(`${LABELS[metric]}: samples and median`, series, formatOf(metric));
    });
  const growth = grew.map(({ resource, before, after }) => [
    html`<code>${resource}</code>`,
    before === 0 ? 'new' : formatMetric('bytes', before),
    formatMetric('bytes', after),
    formatChange('bytes', after - before),
  ]);
  return html`<h2>${name} <span class="quiet">(${plural(samples, 'sample')})</span></h2>
${table(`Metrics of ${name}`, ['Verdict', ...headings], cells)}
${growth.length > 0 && table(`What grew on ${name}`, ['Resource that grew', 'Base', 'Head', 'Change'], growth)}
<div class="card columns">${plots}${trendPlots(saved, name)}</div>`;
}
