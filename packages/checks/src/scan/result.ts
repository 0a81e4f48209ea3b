import {
  bySeverity,
  type CheckOf,
  type Finding,
  isBlocking,
  listSome,
  maskSecrets,
  matchesAny,
  plural,
  type Suppression,
} from '@gstack/core';
import { SECRET } from './secrets.ts';
import { type Hit, NOT_SCANNED } from './source.ts';

export type ScanSettings = Pick<CheckOf<'scan'>, 'fail' | 'allow' | 'paths' | 'ignore'>;

export interface ScanResult {
  passed: boolean;
  summary: string;
  findings: Finding[];
  suppressed: Suppression[];
  metrics: Record<string, number>;
}

export const HOW_TO_SUPPRESS =
  'If a finding is wrong, put a comment on or above its line: gstack-ignore RULE: the reason';

const LONGEST_QUOTE = 200;

/** Parts hits into findings and suppressions, with nothing secret left in either. */
export function judgeHits(
  hits: Hit[],
  { allow = [] }: ScanSettings,
): Pick<ScanResult, 'findings' | 'suppressed'> {
  const allowed = allow.map((entry) => ({ ...entry, covers: matchesAny(entry.paths ?? ['**']) }));
  const secretLines = new Set(hits.filter(isLeak).map(({ file, line }) => `${file}:${line}`));
  const findings: Finding[] = [];
  const suppressed: Suppression[] = [];
  for (const hit of hits) {
    const { rule, severity, message, file, line, fix } = hit;
    // A line with one secret may hold another that no pattern knows.
    const quoted = hit.quote && !secretLines.has(`${file}:${line}`);
    const quote = quoted ? maskSecrets(hit.quote ?? '', file).slice(0, LONGEST_QUOTE) : undefined;
    const finding = { rule, severity, message, file, line, quote, fix };
    const reason =
      hit.suppressed ?? allowed.find((each) => each.rule.includes(rule) && each.covers(file))?.reason;
    if (reason) suppressed.push({ finding, reason: maskSecrets(reason) });
    else findings.push(finding);
  }
  return { findings, suppressed };
}

function isLeak({ rule }: Hit): boolean {
  return rule === SECRET || rule === 'env-file';
}

export function scanResult(
  files: number,
  { findings, suppressed }: Pick<ScanResult, 'findings' | 'suppressed'>,
  { fail }: ScanSettings,
): ScanResult {
  const skipped = findings.filter(({ rule }) => rule === NOT_SCANNED).map(({ file }) => file ?? '');
  const blocking = findings.filter((finding) => isBlocking(finding, fail));
  const remarks = findings.filter((finding) => finding.rule !== NOT_SCANNED && !isBlocking(finding, fail));
  const summary = [
    plural(files, 'file'),
    blocking.length > 0 && plural(blocking.length, 'blocking finding'),
    remarks.length > 0 &&
      `${plural(remarks.length, 'remark')} (${listSome([...new Set(remarks.map(({ rule }) => rule))])})`,
    suppressed.length > 0 && `${suppressed.length} suppressed`,
    skipped.length > 0 && `not scanned in full: ${listSome(skipped.toSorted())}`,
  ];
  return {
    passed: blocking.length === 0,
    summary: summary.filter(Boolean).join('; '),
    findings: findings.toSorted((a, b) => bySeverity(a, b) || byPlace(a, b)),
    suppressed,
    metrics: {
      files,
      findings: findings.length - skipped.length,
      suppressed: suppressed.length,
      notScanned: skipped.length,
    },
  };
}

function byPlace(
  { file = '', line = 0 }: Finding,
  { file: otherFile = '', line: otherLine = 0 }: Finding,
): number {
  return Number(file > otherFile) - Number(file < otherFile) || line - otherLine;
}
