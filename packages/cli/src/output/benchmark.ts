import {
  BENCHMARK_AGAIN,
  type BenchmarkReport,
  benchmarkSummary,
  describeGrowth,
  metricTable,
  type PageResult,
} from '@gstack/browser';
import { formatDuration, listSome, plural, printable } from '@gstack/core';
import { bold, dim, green, red, yellow } from './style.ts';

const PAINTS = { ok: dim, regressed: red, 'over budget': red, 'likely slower': yellow, undecided: yellow };

export function benchmarkText(report: BenchmarkReport, htmlFile: string): string {
  const decided = report.passed ? green('Benchmark passed') : red('Benchmark failed');
  const verdict = report.inconclusive ? yellow('Benchmark could not decide') : decided;
  const paragraphs = [
    ...report.pages.map(pageLines),
    [...report.findings.map(({ message }) => red(printable(message))), ...report.notes.map(printable)],
    [
      `${bold(verdict)} in ${formatDuration(report.durationMs)}. ${benchmarkSummary(report)}.`,
      ...(report.inconclusive ? [BENCHMARK_AGAIN] : []),
      `Report: ${printable(htmlFile)}`,
    ],
  ];
  return paragraphs
    .map((lines) => lines.join('\n'))
    .filter(Boolean)
    .join('\n\n');
}

function pageLines(page: PageResult): string[] {
  const { headings, rows } = metricTable(page);
  const widths = headings.map((heading, at) =>
    Math.max(heading.length, ...rows.map(({ cells }) => cells[at]?.length ?? 0)),
  );
  const line = (cells: string[]) =>
    cells.map((cell, at) => `  ${cell[at === 0 ? 'padEnd' : 'padStart'](widths[at] ?? 0)}`).join('');
  return [
    `${bold(printable(page.name))} ${dim(`(medians of ${plural(page.samples, 'sample')})`)}`,
    dim(line(headings)),
    ...rows.map(({ cells, verdict }) => `${line(cells)}  ${PAINTS[verdict](verdict)}`),
    ...(page.grew.length > 0 ? [printable(`  Grew: ${listSome(page.grew.map(describeGrowth), 5)}`)] : []),
  ];
}
