import * as z from 'zod';
import { SEVERITIES } from '../finding.ts';
import { METRICS, type Metric, parseBudget, parsePercent } from '../page-metrics.ts';
import { duration, list, text } from './fields.ts';

function amount(parse: (written: string | number) => number | undefined, example: string) {
  return z
    .union([z.string(), z.number()])
    .transform((written) => parse(written) ?? -1)
    .refine((value) => value >= 0, `must be an amount such as ${example}`)
    .optional();
}

const percent = amount(parsePercent, '10%');
const budgetOf = (metric: Metric) => amount((written) => parseBudget(metric, written), '2.5s, 300kb or 20');
const budgets = Object.fromEntries(METRICS.map((metric) => [metric, budgetOf(metric)]));

export const appSchema = z
  .strictObject({
    start: text('A command that serves the app on $PORT, and keeps running.').optional(),
    static: text('A folder to serve.').optional(),
    url: text(
      'An app that is already running. Only the commands can use it: a check serves its own.',
    ).optional(),
    build: text('A command to run first.').optional(),
    pages: list('The paths to begin at. Default: /.').optional(),
    login: text('A saved flow that logs in.').optional(),
    state: text('Cookies and storage saved by `browse state save`.').optional(),
    mount: text('The path that the static folder is served under, such as /docs.').optional(),
    spa: z
      .boolean()
      .optional()
      .describe('Answer unknown paths with index.html. Default: when it is the only page.'),
    ready: duration('How long start may take to answer. Default: 60s.').optional(),
  })
  .refine(
    (app) => [app.start, app.static, app.url].filter(Boolean).length === 1,
    'must have exactly one of start, static and url',
  )
  .describe('The web app that qa and benchmark open.');

export const qaKeys = {
  uses: z.literal('qa').describe('Explores the app in a browser, and fails on findings that the base lacks.'),
  fail: z
    .strictObject({ severity: z.enum(SEVERITIES) })
    .optional()
    .describe('A new finding at this severity, or above, fails. Default: high.'),
  maxPages: z.int().min(1).optional().describe('The most pages to open. Default: 100.'),
  maxDepth: z.int().min(0).optional().describe('The most links from a first page. Default: 10.'),
  time: duration('How long to explore. Default: 5m.').optional(),
  workers: z.int().min(1).optional().describe('Pages open at once. Default: 3.'),
  act: z.boolean().optional().describe('Press buttons and send forms. Default: true.'),
  avoid: list('Links and controls with one of these in their name or path are left alone.').optional(),
  skip: list('Rules not to report, such as axe or axe/color-contrast.').optional(),
  flows: list('The saved flows to run. Default: all.').optional(),
};

export const benchmarkKeys = {
  uses: z
    .literal('benchmark')
    .describe('Measures how the app loads, beside the base, and fails on a regression.'),
  pages: list("The paths to measure. Default: the app's pages.").optional(),
  flow: text('A saved flow to measure INP over.').optional(),
  budgets: z
    .strictObject(budgets as Record<Metric, ReturnType<typeof budgetOf>>)
    .optional()
    .describe('Absolute limits, such as lcp: 2.5s or scriptBytes: 300kb.'),
  thresholds: z
    .strictObject({ bytes: percent, requests: percent, timing: percent })
    .optional()
    .describe('The growth that is allowed. Default: bytes 10%, requests 20%, timing 10%.'),
  time: duration('How long to sample a page that is still undecided. Default: 20s.').optional(),
};
