import { HOW_TO_SUPPRESS, type ScanResult } from '@gstack/checks';
import { explainFinding, explainSuppression, type Finding, printable } from '@gstack/core';
import { dim, green, red } from './style.ts';

export function findingLines(findings: Finding[]): string[] {
  return findings.flatMap((finding) => [
    explainFinding(finding),
    ...(finding.quote ? [dim(`    | ${printable(finding.quote)}`)] : []),
    ...(finding.fix ? [`    ${printable(finding.fix)}`] : []),
  ]);
}

export function scanText({
  passed,
  summary,
  findings,
  suppressed,
  base,
}: ScanResult & { base?: string }): string {
  return [
    ...findingLines(findings),
    ...suppressed.map(explainSuppression),
    `gstack: scan ${passed ? green('passed') : red('failed')}: ${printable(summary)}`,
    ...(passed ? [] : [dim(`  ${HOW_TO_SUPPRESS}`)]),
    ...(base ? [dim(`  base ${printable(base)}`)] : []),
  ].join('\n');
}
