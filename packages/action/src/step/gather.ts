import {
  type Check,
  type Context,
  commandFor,
  type Evidence,
  evidenceFromRun,
  recordHeader,
} from '@gstack/core';
import type { Exhibit } from '../ci/run-change.ts';
import { type Result, readResult } from './handover.ts';

export const RUN_AGAIN = 'Re-run all jobs of this workflow run.';

/** All the parts of one check, as one result. `planned` is how many there must be, when a plan has said so. */
export function gather(
  folder: string,
  context: Context,
  check: Check,
  planned: number | undefined,
): { evidence: Evidence; exhibit: Exhibit } {
  const first = readResult(folder, context, check, 1);
  const count = planned ?? (typeof first === 'string' ? 1 : first.count);
  const parts = Array.from({ length: count }, (_, at) =>
    at === 0 ? first : readResult(folder, context, check, at + 1),
  );
  const results = parts.filter((part): part is Result => typeof part !== 'string' && part.count === count);
  const exhibit = {
    output: results.flatMap(({ output }) => output ?? []).join('\n'),
    pictures: Object.assign({}, ...results.map(({ pictures }) => pictures)),
  };
  const gap = parts.findIndex((part) => typeof part === 'string' || part.count !== count);
  if (gap < 0 || results.some(({ state }) => state === 'failed'))
    return { evidence: joined(context, check, results), exhibit };
  const why = typeof parts[gap] === 'string' ? parts[gap] : 'its result is from another plan';
  const reason = count > 1 ? `part ${gap + 1} of ${count}: ${why}` : why;
  return { evidence: { state: 'missing', reason, fix: RUN_AGAIN }, exhibit };
}

/** The worst of the parts, with each finding once. */
function joined(context: Context, check: Check, results: Result[]): Evidence {
  const state =
    (['failed', 'error', 'missing'] as const).find((each) =>
      results.some((result) => result.state === each),
    ) ?? 'passed';
  const reasons = new Set(results.flatMap((result) => (result.state === state && result.reason) || []));
  const summary = [...reasons].join('; ') || undefined;
  if (state === 'error' || state === 'missing')
    return { state, reason: summary, fix: commandFor(context, `run ${check.id}`) };
  const keyed = results
    .flatMap(({ findings = [] }) => findings)
    .map(
      (each) =>
        [JSON.stringify([each.rule, each.message, each.file, each.line, each.selector]), each] as const,
    );
  return evidenceFromRun(context, {
    ...recordHeader(context, check),
    ...{ type: 'run', result: state, content: context.subject.tree, durationMs: 0, summary },
    metrics: results.length === 1 ? results[0]?.metrics : undefined,
    findings: results.length === 1 ? results[0]?.findings : [...new Map(keyed).values()],
  });
}
