import {
  flowFile,
  METRICS,
  type Metrics,
  parseBudget,
  readSavedRuns,
  runBenchmark,
  SAVED_RUNS,
  saveRun,
  writeBenchmarkReport,
} from '@gstack/browser';
import { Git, suggest } from '@gstack/core';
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
  const percent = (_name: string, text: string) =>
    /^\d+(\.\d+)?%?$/.test(text) ? Number.parseFloat(text) : undefined;
  addAppOptions(command)
    .option('--flow <name>', 'a saved flow to measure INP over')
    .option('--budget <metric=limit>', 'absolute limits, with commas between', pairs(METRICS, parseBudget))
    .option(
      '--threshold <kind=percent>',
      'the growth that is allowed (default: bytes=10,requests=20,timing=10)',
      pairs(['bytes', 'requests', 'timing'], percent),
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
  const { root, app, base } = await targetOf(given, flags);
  let saved = readSavedRuns(root);
  const flow = flags.flow && flowFile(root, flags.flow, process.cwd());
  const result = await runBenchmark({
    app,
    base,
    saved,
    flow,
    budgets: flags.budget,
    thresholds: flags.threshold,
    timeMs: flags.time,
    progress,
  });
  if (flags.save && result.findings.every(({ rule }) => /^(regression|budget)\//.test(rule))) {
    saved = saveRun(
      root,
      result,
      new Git(root).attempt(['rev-parse', '-q', '--verify', 'HEAD']).stdout.toString().trim() || undefined,
    );
    note(`Saved in ${SAVED_RUNS}.`);
  } else if (flags.save) note('Not saved: a page could not be measured.');
  const files = writeBenchmarkReport(reportFolder(root, flags.out, 'benchmark'), result, saved);
  report(flags, { ...result, files }, () => benchmarkText(result, files.html));
  process.exitCode = result.passed ? 0 : 1;
}
