import {
  flowFile,
  readSavedRuns,
  runBenchmark,
  SAVED_RUNS,
  saveRun,
  writeBenchmarkReport,
} from '@gstack/browser';
import { findRepo, METRICS, type Metrics, parseBudget, parsePercent, readHead, suggest } from '@gstack/core';
import { type Command, InvalidArgumentError } from 'commander';
import { describe } from '../help.ts';
import { benchmarkText } from '../output/benchmark.ts';
import { note, report } from '../output/terminal.ts';
import { type AppFlags, addAppOptions, commaList, duration } from '../web/options.ts';
import { progress, reportFolder, targetOf } from '../web/target.ts';

interface Flags extends AppFlags {
  flow?: string;
  budget?: Metrics;
  threshold?: Record<string, number>;
  time?: number;
  save?: boolean;
}

export function define(command: Command): void {
  describe(
    command,
    'Measure how a web app loads, and compare it with the base.',
    'gstack benchmark',
    'gstack benchmark dist --against ../main/dist',
    'gstack benchmark http://localhost:3000 --budget lcp=2.5s,scriptBytes=300kb',
  );
  addAppOptions(command)
    .option('--flow <name>', 'a saved flow to measure INP over')
    .option('--budget <metric=limit>', 'absolute limits, with commas between', pairs(METRICS, parseBudget))
    .option(
      '--threshold <kind=percent>',
      'the growth that is allowed (default: bytes=10,requests=20,timing=10)',
      pairs(['bytes', 'requests', 'timing'], (_name, text) => parsePercent(text)),
    )
    .option('--time <duration>', 'how long to sample a page that is still undecided (default: 20s)', duration)
    .option('--save', `keep the result in ${SAVED_RUNS}, as the baseline and for the trend`)
    .action(benchmark);
}

function pairs<Name extends string>(
  names: readonly Name[],
  parse: (name: Name, text: string) => number | undefined,
) {
  return (text: string, earlier: Record<string, number> = {}) => {
    const entries = commaList(text).map((pair) => {
      const [given = '', amount = ''] = pair.split('=').map((part) => part.trim());
      const name = names.find((each) => each.toLowerCase() === given.toLowerCase());
      if (!name) throw new InvalidArgumentError(suggest(given, names));
      const value = parse(name, amount);
      if (value === undefined) throw new InvalidArgumentError(`"${amount}" is not an amount for ${name}.`);
      return [name, value];
    });
    return { ...earlier, ...Object.fromEntries(entries) };
  };
}

async function benchmark(given: string | undefined, flags: Flags): Promise<void> {
  const { root, checks, ...apps } = await targetOf(given, flags, { findsBase: true });
  const check = checks.find((each) => each.kind === 'benchmark');
  const flow = flags.flow
    ? flowFile(root, flags.flow, process.cwd())
    : check?.flow && flowFile(root, check.flow);
  let saved = readSavedRuns(root);
  const result = await runBenchmark({
    ...apps,
    app: { ...apps.app, pages: flags.pages ?? check?.pages ?? apps.app.pages },
    saved,
    flow,
    budgets: { ...check?.budgets, ...flags.budget },
    thresholds: { ...check?.thresholds, ...flags.threshold },
    timeMs: flags.time ?? check?.time,
    progress,
  });
  if (flags.save && result.findings.every(({ rule }) => /^(regression|budget)\//.test(rule))) {
    const repo = findRepo();
    saved = saveRun(root, result, repo && readHead(repo).commit);
    note(`Saved in ${SAVED_RUNS}.`);
  } else if (flags.save) note('Not saved: a page could not be measured.');
  const files = writeBenchmarkReport(reportFolder(root, flags.out, 'benchmark'), result, saved);
  report(flags, { ...result, files }, () => benchmarkText(result, files.html));
  process.exitCode = result.inconclusive ? 2 : Number(!result.passed);
}
