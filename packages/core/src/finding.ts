/** Worst first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** One problem, whether a scan, a reviewer, a browser or an imported report found it. */
export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  file?: string;
  line?: number;
  quote?: string;
  url?: string;
  selector?: string;
  /** 1 to 10. A finding without one counts as 10. */
  confidence?: number;
  fix?: string;
}

/** A finding that someone has set aside in the code or the policy. */
export interface Suppression {
  finding: Finding;
  reason: string;
}

export interface Threshold {
  severity: Severity;
  confidence: number;
}

export const DEFAULT_THRESHOLD: Threshold = { severity: 'high', confidence: 7 };

export function isBlocking(finding: Finding, threshold: Threshold = DEFAULT_THRESHOLD): boolean {
  const severe = SEVERITIES.indexOf(finding.severity) <= SEVERITIES.indexOf(threshold.severity);
  return severe && (finding.confidence ?? 10) >= threshold.confidence;
}

export function bySeverity(a: Finding, b: Finding): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

/** `file:line`, the URL, or nothing. */
export function placeOf({ file, line, url }: Finding): string {
  if (!file) return url ?? '';
  return line ? `${file}:${line}` : file;
}
