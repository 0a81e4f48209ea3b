import { describeBase } from '../content/base.ts';
import { bySeverity, type Finding, placeOf, type Suppression } from '../finding.ts';
import { printable } from '../text.ts';
import { blockers, type CheckVerdict, isSatisfied, type Verdict } from './verdict.ts';

export type Tone = 'good' | 'bad' | 'warn' | 'quiet' | 'command';
/** Colours text for a terminal. Agents and logs get it plain. */
export type Paint = (tone: Tone, text: string) => string;

export const plain: Paint = (_tone, text) => text;
const FINDINGS_SHOWN = 10;

export function explainVerdict(verdict: Verdict, paint = plain, about = ''): string {
  const { gate, open, base, note, checks } = verdict;
  const title = `gstack: the ${gate} gate is ${open ? 'open' : 'closed'}${about && ` for ${printable(about)}`}`;
  const lines = [
    `${paint(open ? 'good' : 'bad', title)}${note ? `: ${note}` : ''}`,
    ...explainChecks(checks, paint),
  ];
  if (base) lines.push(paint('quiet', `  base ${printable(describeBase(base))}`));
  const fix = fixFor(verdict);
  if (fix) lines.push(`Fix: ${paint('command', fix)}`);
  return lines.join('\n');
}

export function explainChecks(checks: CheckVerdict[], paint = plain): string[] {
  const width = Math.max(0, ...checks.map(({ id }) => id.length));
  return checks.flatMap((check) => {
    const [mark, tone] = markOf(check);
    const reason = printable(
      `${check.reason ?? ''}${check.warn && !isSatisfied(check) ? ' (a warning only)' : ''}`,
    );
    const line = `  ${paint(tone, mark)} ${check.id.padEnd(width)}  ${paint(tone, check.state.padEnd(7))}  ${reason}`;
    const findings = check.state === 'failed' ? (check.findings ?? []).toSorted(bySeverity) : [];
    const more = findings.length - FINDINGS_SHOWN;
    const details = [
      ...findings.slice(0, FINDINGS_SHOWN).map(explainFinding),
      ...(more > 0 ? [`and ${more} more; --json lists them all`] : []),
      ...(check.dismissed ?? []).map(
        (each) => `dismissed: ${explainFinding(each.finding)} (${printable(each.reason)})`,
      ),
      ...(check.suppressed ?? []).map(explainSuppression),
    ];
    return [line.trimEnd(), ...details.map((detail) => `      ${detail}`)];
  });
}

export function explainFinding(finding: Finding): string {
  return printable(
    [finding.severity, placeOf(finding), finding.message, `[${finding.rule}]`].filter(Boolean).join(' '),
  );
}

export function explainSuppression({ finding, reason }: Suppression): string {
  return printable(`suppressed: ${placeOf(finding)} [${finding.rule}] (${reason})`);
}

function markOf(check: CheckVerdict): [string, Tone] {
  if (check.state === 'passed') return ['✓', 'good'];
  if (check.state === 'skipped') return ['-', 'quiet'];
  return check.state === 'waived' || check.warn ? ['!', 'warn'] : ['✗', 'bad'];
}

/** One line that clears every blocker: the runs joined into one, then the rest. */
export function fixFor(verdict: Pick<Verdict, 'checks'>): string | undefined {
  const fixes = [...new Set(blockers(verdict).flatMap(({ fix }) => fix ?? []))];
  // Advice in words cannot be chained, and has to be followed first.
  const advice = fixes.find((fix) => /^[A-Z]/.test(fix));
  if (advice) return advice;
  const parsed = fixes.map((fix) => ({ fix, run: /^(.+ run) ([\w-]+)((?: --.+)?)$/.exec(fix) }));
  const runs = parsed.flatMap(({ run }) => (run ? [run] : []));
  const joined = runs[0] ? [`${runs[0][1]} ${runs.map((run) => run[2]).join(' ')}${runs[0][3]}`] : [];
  return [...joined, ...parsed.flatMap(({ fix, run }) => (run ? [] : [fix]))].join(' && ') || undefined;
}
