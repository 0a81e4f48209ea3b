import { basename } from 'node:path';
import { GstackError, isTiming, type Metric, type Metrics } from '@gstack/core';
import { openSite, type Site, withApp, withBrowser } from '../app/open.ts';
import type { AppSpec } from '../app/types.ts';
import { pageUrls, pathOf } from '../app/urls.ts';
import { FLOW_SUFFIX } from '../flow/replay.ts';
import { doubtsOf } from './judge.ts';
import { type Measured, measure, type Subject } from './measure.ts';
import { sampleFlow, samplePage } from './sample.ts';
import type { BenchmarkOptions, BenchmarkReport, PageResult } from './types.ts';

type Served = { app: AppSpec; url: string };

export async function runBenchmark(options: BenchmarkOptions): Promise<BenchmarkReport> {
  if (options.budgets?.inp !== undefined && !options.flow) {
    throw new GstackError('usage', 'There is a budget for inp, but no flow to measure it over.', {
      fix: 'Record one with `gstack browse record`, and name it as the flow.',
    });
  }
  const started = Date.now();
  const report = await withApp(options.app, options.progress, (url) => withBase(url, options));
  return { ...report, durationMs: Date.now() - started };
}

async function withBase(url: string, options: BenchmarkOptions) {
  const { base, progress } = options;
  if (!base) return compare(url, undefined, options);
  let wasServed = false;
  const serve = (app: AppSpec) =>
    withApp(app, progress && ((line) => progress(`base: ${line}`)), (baseUrl) => {
      wasServed = true;
      return compare(url, { app, url: baseUrl }, options);
    });
  try {
    return await base(serve);
  } catch (error) {
    if (wasServed || !(error instanceof GstackError)) throw error;
    if (!options.baseMayLackApp) {
      throw new GstackError(error.code, `In the base: ${error.message}`, { fix: error.fix, cause: error });
    }
    const report = await compare(url, undefined, options);
    return {
      ...report,
      notes: [
        `The base has no app to compare with. ${error.message.split(/ Its output:|\n/)[0]}`,
        ...report.notes,
      ],
    };
  }
}

function compare(url: string, served: Served | undefined, options: BenchmarkOptions) {
  return withBrowser(options.app, async (browser): Promise<Omit<BenchmarkReport, 'durationMs'>> => {
    const head = await openSite(browser, url, options.app);
    const base = served && (await openSite(browser, served.url, served.app));
    const subjects = subjectsOf(head, base, options);
    const measured: Measured[] = [];
    for (const subject of subjects) measured.push(await measure(subject, options));

    const findings = measured.flatMap((each) => each.findings);
    const pages = measured.flatMap(({ page }) => page ?? []);
    const isSuspect = pages.some(({ results }) => results.some(({ verdict }) => verdict === 'likely slower'));
    return {
      passed: findings.length === 0 && !isSuspect,
      inconclusive: findings.length === 0 && isSuspect,
      url,
      comparedWith: base ? 'base' : subjects.some(({ saved }) => saved) ? 'saved' : 'nothing',
      findings,
      metrics: worstOf(pages),
      pages,
      notes: [
        ...measured.flatMap(({ notes }) => notes),
        ...(findings.length > 0 ? [] : pages.flatMap(doubtsOf)),
      ],
    };
  });
}

function subjectsOf(head: Site, base: Site | undefined, { app, flow, saved }: BenchmarkOptions): Subject[] {
  const pages = app.pages?.length ? [...new Set(app.pages)] : [undefined];
  const subjects = pages.map((page): Subject => {
    // With no page named, each side is measured at the address that it was given.
    const urlOn = (site: Site, path?: string) => pageUrls(site.url, path ? [path] : [])[0] ?? site.url;
    const url = urlOn(head, page);
    const name = pathOf(url, url);
    const last = saved?.findLast((run) => run.pages.some((each) => each.name === name));
    const kept = base ? undefined : last?.pages.find((each) => each.name === name);
    // Timings from another day or machine cannot be paired, so they decide nothing.
    const sizes = Object.entries(kept?.metrics ?? {}).filter(([metric]) => !isTiming(metric as Metric));
    return {
      name,
      url,
      head: () => samplePage(head, url),
      base: base && (() => samplePage(base, urlOn(base, page && name))),
      saved: kept && { metrics: Object.fromEntries(sizes), resources: kept.resources, missing: [] },
    };
  });
  if (!flow) return subjects;
  const name = `flow ${basename(flow, FLOW_SUFFIX)}`;
  return [
    ...subjects,
    { name, url: head.url, head: () => sampleFlow(head, flow), base: base && (() => sampleFlow(base, flow)) },
  ];
}

function worstOf(pages: PageResult[]): Metrics {
  const worst: Metrics = {};
  for (const { metric, head } of pages.flatMap(({ results }) => results)) {
    worst[metric] = Math.max(worst[metric] ?? 0, head.median);
  }
  return worst;
}
