import {
  blockers,
  type CheckVerdict,
  describeBase,
  fixFor,
  isSatisfied,
  placeOf,
  plural,
  shortId,
} from '@gstack/core';
import type { Ruling } from '../ci/judge.ts';
import { type Shown, setAside, shownFindings } from './findings.ts';
import { block, code, lastLines, prose } from './text.ts';

/** GitHub drops a job summary of more than 1 MiB, and the step still passes. */
export const SUMMARY_LIMIT = 900_000;
const OUTPUT_LINES = 40;

/** The verdict as Markdown of at most `limit` bytes. Each list gives way before it would pass that. */
export function summaryText(ruling: Ruling, limit: number): string {
  const { verdict, exhibits } = ruling;
  const closing = blockers(verdict);
  const rows = [...closing, ...verdict.checks.filter((line) => !closing.includes(line))].map(row);
  const findings = shownFindings(ruling);
  const outputs = verdict.checks.flatMap(({ id, state }) => {
    const output = state !== 'passed' && exhibits.get(id)?.output?.trim();
    return output
      ? [
          `<details><summary>Output of ${code(id)}</summary>${block(lastLines(output, OUTPUT_LINES))}</details>\n`,
        ]
      : [];
  });
  const aside = setAside(ruling).map(
    ({ how, finding, reason }) =>
      `- ${how}: ${place(finding)}${prose(finding.message)} Reason: ${prose(reason)}`,
  );
  const fix = fixFor(verdict);
  const base = verdict.base ? `, against ${prose(describeBase(verdict.base))}` : '';
  const sections = [
    `## ${verdict.open ? '✅' : '❌'} gstack: the merge gate is ${verdict.open ? 'open' : 'closed'}`,
    section('| Check | Result | Why |\n|---|---|---|', rows, limit * 0.25),
    fix && `**Fix:** ${/^[A-Z]/.test(fix) ? prose(fix, 1000) : code(fix, 1000)}`,
    section(`### ${plural(findings.length, 'finding')}\n`, findings.map(item), limit * 0.3),
    section('### Set aside\n', aside, limit * 0.1),
    section('', outputs, limit * 0.15),
    section(
      '---',
      [`Judged ${code(shortId(verdict.commit))}${base}.`, ...verdict.notes.map((note) => prose(note, 600))],
      limit * 0.1,
    ),
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

export function failureText(message: string, fix: string | undefined): string {
  const advice = fix ? `\n\n**Fix:** ${prose(fix, 1000)}` : '';
  return `## ❌ gstack could not decide\n\n${block(lastLines(message, OUTPUT_LINES))}${advice}\n`;
}

function section(heading: string, lines: string[], room: number): string {
  let used = 0;
  const fitting = lines.filter((line) => {
    used += Buffer.byteLength(line) + 1;
    return used <= room;
  });
  const more = lines.length - fitting.length;
  const rest = more > 0 ? [`\nAnd ${more} more, in the run's report.`] : [];
  return lines.length > 0 ? [heading, ...fitting, ...rest].join('\n').trim() : '';
}

function row(line: CheckVerdict): string {
  const warns = line.warn && !isSatisfied(line);
  const mark = warns ? '⚠️' : ({ passed: '✅', skipped: '➖', waived: '⚠️' }[line.state as string] ?? '❌');
  return `| ${prose(line.id)} | ${mark} ${line.state}${warns ? ' (a warning only)' : ''} | ${prose(line.reason ?? '')} |`;
}

function item(finding: Shown): string {
  const { severity, blocks, message, check, rule } = finding;
  return `- ${blocks ? `**${severity}**` : severity}: ${place(finding)}${prose(message)} (${prose(check)}, ${prose(rule, 80)})`;
}

function place(finding: Parameters<typeof placeOf>[0]): string {
  return placeOf(finding) && `${code(placeOf(finding))} `;
}
