import {
  type BenchmarkReport,
  benchmarkSummary,
  describeGrowth,
  METRIC_HEADINGS,
  metricCells,
  type PageResult,
  shownResults,
} from '@gstack/browser';
import { formatDuration, listSome, plural, printable } from '@gstack/core';
import { bold, dim, green, red, yellow } from './style.ts';

const PAINTS = { ok: dim, regressed: red, 'over budget': red, undecided: yellow };

export function benchmarkText(report: BenchmarkReport, htmlFile: string): string {
  const verdict = report.passed ? green('Benchmark passed') : red('Benchmark failed');
  const paragraphs = [
    ...report.pages.map(pageLines),
    [...report.findings.map(({ message }) => red(printable(message))), ...report.notes.map(printable)],
    [
      `${bold(verdict)} in ${formatDuration(report.durationMs)}. ${benchmarkSummary(report)}.`,
      `Report: ${printable(htmlFile)}`,
    ],
  ];
  return paragraphs
    .map((lines) => lines.join('\n'))
    .filter(Boolean)
    .join('\n\n');
}

function pageLines(page: PageResult): string[] {
  const results = shownResults(page);
  const rows = results.map(metricCells);
  const widths = METRIC_HEADINGS.map((heading, at) => {
    const widest = Math.max(...rows.map((cells) => cells[at]?.length ?? 0));
    return widest && Math.max(widest, heading.length);
  });
  const line = (cells: string[]) => {
    const padded = widths.flatMap((width, at) =>
      width ? (cells[at] ?? '')[at === 0 ? 'padEnd' : 'padStart'](width) : [],
    );
    return `  ${padded.join('  ')}`;
  };
  return [
    `${bold(printable(page.name))} ${dim(`(medians of ${plural(page.samples, 'sample')})`)}`,
    dim(line(METRIC_HEADINGS)),
    ...results.map((result) => `${line(metricCells(result))}  ${PAINTS[result.verdict](result.verdict)}`),
    ...(page.grew.length > 0 ? [printable(`  Grew: ${listSome(page.grew.map(describeGrowth), 5)}`)] : []),
  ];
}
