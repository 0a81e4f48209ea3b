import { flowFile, listFlows, QA_DEFAULTS, runQa, writeQaReport } from '@gstack/browser';
import { formatDuration, SEVERITIES, type Severity } from '@gstack/core';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { describe } from '../help.ts';
import { qaText } from '../output/qa.ts';
import { report } from '../output/terminal.ts';
import { type AppFlags, addAppOptions, commaList, duration, wholeNumber } from '../web/options.ts';
import { progress, reportFolder, targetOf } from '../web/target.ts';

interface Flags extends AppFlags {
  failOn?: Severity;
  maxPages?: number;
  maxDepth?: number;
  time?: number;
  workers?: number;
  act?: boolean;
  avoid?: string[];
  skip?: string[];
  flows?: string[] | false;
  shard?: { index: number; count: number };
}

export function define(command: Command): void {
  const { failOn, maxPages, maxDepth, timeMs, workers } = QA_DEFAULTS;
  describe(
    command,
    'Explore a web app in a browser and report what is broken.',
    'gstack qa dist',
    "gstack qa --start 'npm run dev -- --port $PORT'",
    'gstack qa https://staging.example.com --pages /,/pricing',
  );
  addAppOptions(command)
    .addOption(
      new Option('--fail-on <severity>', `the least that fails (default: ${failOn})`).choices(SEVERITIES),
    )
    .option('--max-pages <n>', `the most pages to open (default: ${maxPages})`, wholeNumber(1))
    .option('--max-depth <n>', `the most links from a first page (default: ${maxDepth})`, wholeNumber(0))
    .option('--time <duration>', `how long to explore (default: ${formatDuration(timeMs)})`, duration)
    .option('--workers <n>', `pages open at once (default: ${workers})`, wholeNumber(1))
    .option('--act', 'press buttons and send forms, even on a URL that is not loopback')
    .option('--no-act', 'only read, even on loopback')
    .option(
      '--avoid <words>',
      'leave alone links and controls with one of these in their name or path',
      commaList,
    )
    .option('--skip <rules>', 'rules not to report, such as axe or axe/color-contrast', commaList)
    .option('--flows <names>', 'the saved flows to run (default: all)', commaList)
    .option('--no-flows', 'run no saved flow')
    .option('--shard <i/n>', 'inspect one of n parts of the site', shard)
    .action(qa);
}

function shard(text: string): Flags['shard'] {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('Give a part and the number of parts, such as 1/3.');
}

async function qa(given: string | undefined, flags: Flags): Promise<void> {
  const { root, app, base, checks } = await targetOf(given, flags);
  const check = checks.find((each) => each.kind === 'qa');
  // One file, such as a report or a mock-up, is not the app that the flows were recorded on.
  const isOneFile = /\.html?$/.test(app.static ?? '');
  const named = flags.flows === false ? [] : (flags.flows ?? (isOneFile ? [] : undefined));
  const flows = named?.map((name) => flowFile(root, name, process.cwd()));
  const result = await runQa({
    app,
    base,
    flows: flows ?? check?.flows?.map((name) => flowFile(root, name)) ?? listFlows(root),
    failOn: flags.failOn ?? check?.fail?.severity,
    maxPages: flags.maxPages ?? check?.maxPages,
    maxDepth: flags.maxDepth ?? check?.maxDepth,
    timeMs: flags.time ?? check?.time,
    workers: flags.workers ?? check?.workers,
    act: flags.act ?? check?.act,
    avoid: [...(flags.avoid ?? []), ...(check?.avoid ?? [])],
    skipRules: flags.skip ?? check?.skip,
    shard: flags.shard,
    progress,
  });
  const files = writeQaReport(reportFolder(root, flags.out, 'qa'), result);
  report(flags, { ...result.report, files }, () => qaText(result.report, files.html));
  process.exitCode = result.report.passed ? 0 : 1;
}
