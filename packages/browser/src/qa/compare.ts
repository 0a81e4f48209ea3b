import { bySeverity } from '@gstack/core';
import { openSite, withBrowser } from '../app/open.ts';
import { crawl } from './crawl.ts';
import { runFlows } from './flows.ts';
import { Run } from './run.ts';
import type { QaFinding, QaOptions } from './types.ts';

/** Looks for the findings in the base, on the pages where they were seen, and marks those that are new. */
export function markNew(findings: QaFinding[], url: string, options: QaOptions): Promise<void> {
  const pages = [...new Set(findings.flatMap((finding) => finding.pages))];
  const targets = new Set(findings.flatMap(({ target }) => target ?? []));
  const triggers = new Set(findings.map(({ trigger }) => trigger));
  const usesAxe = findings.some(({ rule }) => rule.startsWith('axe/'));

  return withBrowser(options.app, async (browser) => {
    const base = new Run(await openSite(browser, url, options.app), {
      ...options,
      shard: undefined,
      maxPages: pages.length + targets.size,
      maxDepth: 1,
      act: triggers.has('action') || triggers.has('flow') ? options.act : false,
      skipRules: usesAxe ? options.skipRules : ['axe'],
      progress: (line) => options.progress?.(`base: ${line}`),
    });
    if (triggers.has('flow')) await runFlows(base);
    await crawl(base, pages, targets);

    const old = new Map(base.findings.list().map((finding) => [finding.id, finding]));
    for (const finding of findings) finding.new = isNew(finding, old.get(finding.id), base.pages);
  });
}

function isNew(finding: QaFinding, old: QaFinding | undefined, basePages: string[]): boolean {
  if (!old || bySeverity(finding, old) < 0) return true;
  // A shared control is pressed on one page only, so only what shows on loading can be said to have spread.
  if (finding.trigger !== 'load' || old.trigger !== 'load') return false;
  return finding.pages.some((page) => basePages.includes(page) && !old.pages.includes(page));
}
