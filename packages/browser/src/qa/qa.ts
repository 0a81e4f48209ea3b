import { resolve } from 'node:path';
import { GstackError, isBlocking, listFolder } from '@gstack/core';
import type { Browser } from 'playwright';
import { openSite, withApp, withBrowser } from '../app/open.ts';
import type { AppSpec } from '../app/types.ts';
import { markNew } from './compare.ts';
import { crawl } from './crawl.ts';
import { runFlows } from './flows.ts';
import { Run } from './run.ts';
import type { QaFinding, QaOptions, QaResult } from './types.ts';

export async function runQa(options: QaOptions): Promise<QaResult> {
  const started = Date.now();
  const { run, flows } = await withApp(options.app, options.progress, (url) =>
    withBrowser(options.app, (browser) => explore(browser, url, options)),
  );
  const { failOn } = run.options;
  const findings = run.findings.list();
  const severe = findings.filter((finding) => isBlocking(finding, { severity: failOn, confidence: 0 }));
  const notes = await compareWithBase(severe, options);
  for (const finding of severe) finding.blocking = finding.new !== false;
  const report = {
    passed: !findings.some(({ blocking }) => blocking),
    url: run.site.url,
    failOn,
    readOnly: !run.acts,
    findings,
    pages: run.pages.sort(),
    actions: run.actions,
    flows,
    notReached: run.notReached(),
    notes,
    durationMs: Date.now() - started,
  };
  return { report, screenshots: run.findings.screenshots };
}

async function explore(browser: Browser, url: string, options: QaOptions) {
  const run = new Run(await openSite(browser, url, options.app), options);
  const flows = await runFlows(run);
  const failures = await crawl(run, options.app.pages ?? pagesWithoutIndex(options.app));
  if (run.reached === 0) {
    throw new GstackError('input', `No page of ${url} could be reached. ${failures.join(' ')}`.trim(), {
      fix: 'Check the address and that the app runs, name its pages, or give it a login.',
    });
  }
  return { run, flows };
}

/** A folder with no index page is entered by each of its pages. */
function pagesWithoutIndex(app: AppSpec): string[] {
  const names = app.static ? listFolder(resolve(app.folder, app.static)) : [];
  return names.includes('index.html')
    ? []
    : names.filter((name) => name.endsWith('.html')).map(encodeURIComponent);
}

/** The base is built only when something would block. Gives a note when it could not be. */
async function compareWithBase(severe: QaFinding[], options: QaOptions): Promise<string[]> {
  // A flow that the change adds fails in the base too, and that is no excuse.
  const excusable = severe.filter(({ rule }) => rule !== 'flow');
  if (!options.base || excusable.length === 0) return [];
  try {
    await options.base((app) =>
      withApp(app, options.progress, (url) => markNew(excusable, url, { ...options, app })),
    );
    return [];
  } catch (error) {
    if (!(error instanceof GstackError)) throw error;
    return [`The base could not be opened, so every finding counts as new. ${error.message}`];
  }
}
