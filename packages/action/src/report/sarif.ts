import { digestOf, gstackVersion, POLICY_FILE, type Severity } from '@gstack/core';
import type { Shown } from './findings.ts';
import { shorten } from './text.ts';

// Code scanning shows this many results of a run.
const MOST_RESULTS = 5000;
const LEVELS: Record<Severity, string> = { critical: 'error', high: 'error', medium: 'warning', low: 'note' };

/** SARIF 2.1.0. Code scanning wants a file for every result, so one about a page is put on the policy. */
export function sarifText(findings: Shown[]): string {
  const seen = new Map<string, number>();
  const results = findings
    .slice(0, MOST_RESULTS)
    .map(({ check, rule, severity, message, file, line, url }) => {
      // Without the line, so that a result keeps its identity when code above it moves.
      const identity = digestOf([check, rule, file ?? '', message]);
      seen.set(identity, (seen.get(identity) ?? 0) + 1);
      const uri = Buffer.from(file ?? POLICY_FILE)
        .toString()
        .split('/')
        .map(encodeURIComponent)
        .join('/');
      return {
        ruleId: shorten(`${check}/${rule}`, 255),
        level: LEVELS[severity],
        message: { text: shorten(url ? `${message} (${url})` : message, 1000).replace(/[\\[\]]/g, '\\$&') },
        locations: [
          { physicalLocation: { artifactLocation: { uri }, region: { startLine: Math.max(1, line ?? 1) } } },
        ],
        partialFingerprints: { 'gstack/v1': `${identity}:${seen.get(identity)}` },
      };
    });
  const rules = [...new Set(results.map(({ ruleId }) => ruleId))].map((id) => ({ id }));
  const tool = { driver: { name: 'gstack', version: gstackVersion(), rules } };
  return JSON.stringify({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool, results }],
  });
}
