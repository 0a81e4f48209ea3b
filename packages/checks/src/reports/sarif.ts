import { unescape as unescapeUri } from 'node:querystring';
import type { Finding, Severity } from '@gstack/core';

interface Place {
  uri?: string;
  uriBaseId?: string;
  index?: number;
}

interface Rule {
  id?: string;
  defaultConfiguration?: { level?: string };
  shortDescription?: { text?: string };
  properties?: { 'security-severity'?: string };
}

interface Result {
  ruleId?: string;
  ruleIndex?: number;
  kind?: string;
  level?: string;
  baselineState?: string;
  suppressions?: { status?: string }[];
  message?: { text?: string };
  locations?: {
    physicalLocation?: { artifactLocation?: Place; region?: { startLine?: number; endLine?: number } };
  }[];
}

interface Run {
  tool?: { driver?: { name?: string; rules?: Rule[] }; extensions?: { rules?: Rule[] }[] };
  artifacts?: { location?: Place }[];
  originalUriBaseIds?: Record<string, Place>;
  results?: Result[];
}

export type Ranged = Finding & { endLine?: number };

const BY_LEVEL: Record<string, Severity> = { error: 'high', warning: 'medium' };

export function readSarif(text: string, locate: (path: string) => string): Ranged[] {
  const { runs } = JSON.parse(text) as { runs?: Run[] };
  if (!Array.isArray(runs)) throw new Error('It has no "runs".');
  return runs.flatMap((run) => {
    const own = run.tool?.driver?.rules ?? [];
    const all = [...own, ...(run.tool?.extensions ?? []).flatMap(({ rules = [] }) => rules)];
    const rules = new Map(all.map((rule) => [rule.id, rule]));
    return (run.results ?? []).filter(stands).map((result) => {
      const rule = rules.get(result.ruleId) ?? own[result.ruleIndex ?? -1];
      const { artifactLocation, region } = result.locations?.[0]?.physicalLocation ?? {};
      const path = pathOf(run, artifactLocation);
      return {
        rule: String(result.ruleId ?? rule?.id ?? run.tool?.driver?.name ?? 'sarif'),
        severity: severityOf(result, rule),
        message: String(result.message?.text ?? rule?.shortDescription?.text ?? 'No message.'),
        file: path && locate(path),
        line: region?.startLine,
        endLine: region?.endLine,
      };
    });
  });
}

function stands({ kind = 'fail', baselineState, suppressions }: Result): boolean {
  const isSuppressed = suppressions?.some(({ status = 'accepted' }) => status === 'accepted');
  return kind === 'fail' && baselineState !== 'absent' && !isSuppressed;
}

function severityOf({ level }: Result, rule: Rule | undefined): Severity {
  const score = Number(rule?.properties?.['security-severity']);
  if (score >= 7) return score >= 9 ? 'critical' : 'high';
  return BY_LEVEL[level ?? rule?.defaultConfiguration?.level ?? 'warning'] ?? 'low';
}

function pathOf({ artifacts, originalUriBaseIds }: Run, place: Place | undefined): string | undefined {
  const { uri, uriBaseId = '' } = (place?.uri ? place : artifacts?.[place?.index ?? -1]?.location) ?? {};
  if (!uri) return undefined;
  const base = /^(file:|\/)/.test(uri) ? '' : (originalUriBaseIds?.[uriBaseId]?.uri ?? '');
  return unescapeUri(`${base}${uri}`.replace(/^file:(\/\/)?(\/(?=[A-Za-z]:))?/, ''));
}
