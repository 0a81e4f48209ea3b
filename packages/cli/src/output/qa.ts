import { gapsByReason, type QaFinding, type QaReport, qaSummary } from '@gstack/browser';
import { formatDuration, listSome, printable } from '@gstack/core';
import { bold, dim, green, red, yellow } from './style.ts';

const MINOR_SHOWN = 15;

export function qaText(report: QaReport, htmlFile: string): string {
  const blocking = report.findings.filter((finding) => finding.blocking);
  const minor = report.findings.filter((finding) => !finding.blocking);
  const gaps = gapsByReason(report).map(([reason, what]) =>
    printable(`Not reached, as ${reason}: ${listSome(what, 5)}`),
  );
  const verdict = report.passed ? green('QA passed') : red('QA failed');
  const paragraphs = [
    ...blocking.map(fullLines),
    [
      ...minor.slice(0, MINOR_SHOWN).map(headLine),
      minor.length > MINOR_SHOWN && dim(`and ${minor.length - MINOR_SHOWN} more in the report`),
    ],
    [
      report.readOnly && 'Read only: nothing was pressed or sent. --act allows it.',
      ...gaps,
      ...report.notes.flatMap((note) => note.split('\n').map(printable)),
    ],
    [
      `${bold(verdict)} in ${formatDuration(report.durationMs)}. ${qaSummary(report)}.`,
      `Report: ${printable(htmlFile)}`,
    ],
  ];
  return paragraphs
    .map((lines) => lines.filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}

function headLine({ severity, rule, message, blocking, pages, new: isNew }: QaFinding): string {
  const paint = blocking ? red : severity === 'low' ? dim : yellow;
  const where = blocking
    ? rule
    : `${rule}, ${listSome(pages, 1)}${isNew === false ? ', also in the base' : ''}`;
  return `${paint(severity.padEnd(8))} ${printable(message)} ${dim(`[${printable(where)}]`)}`;
}

function fullLines(finding: QaFinding): string[] {
  const { pages, selector, steps, fix } = finding;
  const details = [
    `On: ${listSome(pages)}`,
    selector && `Element: ${selector}`,
    `Steps: ${steps.join(' > ')}`,
    fix,
  ];
  return [headLine(finding), ...details.flatMap((line) => (line ? `         ${printable(line)}` : []))];
}
