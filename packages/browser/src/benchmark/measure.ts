import type { Finding } from '@gstack/core';
import { findingsOf, growthOf, judgeMetrics, type Samples, typicalResources } from './judge.ts';
import { BadSample } from './sample.ts';
import type { BenchmarkOptions, MetricResult, PageResult, Sample } from './types.ts';

const DEFAULT_TIME_MS = 20_000;
// Fewer could never be statistically clear, so these are taken however long they take.
const FEWEST = 8;
// A busy machine fits few samples into the time, and its noise can hide a real slowdown among so few.
const MOST_IN_DOUBT = 40;
const MOST = 60;

/** A page or a flow, and how to take one sample of it from each side. */
export interface Subject {
  name: string;
  url: string;
  head(): Promise<Sample>;
  base?(): Promise<Sample>;
  saved?: Sample;
}

export interface Measured {
  page?: PageResult;
  findings: Finding[];
  notes: string[];
}

/** Samples base and head in turn until something has failed, every timing is decided, or time is up. */
export async function measure(subject: Subject, options: BenchmarkOptions): Promise<Measured> {
  const { name, url } = subject;
  const deadline = Date.now() + (options.timeMs ?? DEFAULT_TIME_MS);
  try {
    // The first visit fills the server's caches and is not counted.
    const { missing } = await subject.head();
    const { warm, notes } = await warmBase(subject);
    const lost = missing.filter((file) => !(warm ?? subject.saved)?.missing.includes(file));
    if (lost.length > 0) throw new BadSample('bad-status', `does not load ${lost.join(', ')}`);

    const samples: Samples = { head: [], base: !warm && subject.saved ? [subject.saved] : [] };
    for (let count = 1; ; count++) {
      await takePair(samples, { head: subject.head, base: warm && subject.base });
      if (count % 4 === 0) options.progress?.(`${name}: ${count} samples`);
      if (count < FEWEST) continue;
      const sofar = judgeMetrics(samples, options, { isLast: false });
      const hasTime = Date.now() <= deadline || (count < MOST_IN_DOUBT && sofar.some(isInDoubt));
      const isLast = count >= MOST || !hasTime;
      if (!isLast && needsMore(sofar)) continue;
      const results = isLast ? judgeMetrics(samples, options, { isLast }) : sofar;
      const page = {
        name,
        samples: count,
        results,
        resources: typicalResources(samples.head),
        grew: growthOf(samples),
      };
      return { page, findings: findingsOf(page, url), notes };
    }
  } catch (error) {
    if (!(error instanceof BadSample)) throw error;
    return {
      findings: [{ rule: error.rule, severity: 'high', message: `${name} ${error.message}.`, url }],
      notes: [],
    };
  }
}

function needsMore(results: MetricResult[]): boolean {
  const hasFailed = results.some(({ verdict }) => verdict === 'regressed' || verdict === 'over budget');
  return !hasFailed && results.some(({ verdict }) => verdict === 'undecided');
}

/** It looks worse, or the samples are too scattered to rule out three times what is allowed. */
function isInDoubt({ verdict, change }: MetricResult): boolean {
  if (verdict !== 'undecided' || !change) return false;
  return change.estimate > change.allowed || change.interval[1] > 3 * change.allowed;
}

async function warmBase({ name, base }: Subject): Promise<{ warm?: Sample; notes: string[] }> {
  try {
    return { warm: await base?.(), notes: [] };
  } catch (error) {
    if (!(error instanceof BadSample)) throw error;
    // A page that is new, or that the change mends, has nothing to be compared with. A base that is down has.
    if (/^answers (?!404|410|500)/.test(error.message))
      throw new BadSample(error.rule, `${error.message} in the base`);
    return { notes: [`In the base, ${name} ${error.message}, so only its budgets are judged.`] };
  }
}

async function takePair(samples: Samples, take: Partial<Pick<Subject, 'head' | 'base'>>): Promise<void> {
  // Each goes first half of the time, so that a drift in the machine's speed favours neither.
  const order = samples.head.length % 2 === 0 ? (['base', 'head'] as const) : (['head', 'base'] as const);
  for (const side of order) {
    const sample = await take[side]?.();
    if (sample) samples[side].push(sample);
  }
}
