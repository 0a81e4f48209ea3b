import { runChecks } from '@gstack/checks';
import { baseAt, type Check, type Context, evidenceFor, openContext, subjectAt } from '@gstack/core';
import { Stopped } from '../steps.ts';
import type { Shipment } from './shipment.ts';

/** In points. Coverage wavers a little from run to run. */
const DEFAULT_TOLERANCE = 0.5;

type Metrics = Record<string, number | undefined>;

export function measuresCoverage(check: Check): boolean {
  return 'report' in check && Boolean(check.report);
}

/** Compares coverage with the trunk's, which is measured once for each content. Gives a line for the pull request. */
export async function checkCoverage(shipment: Shipment, start: Context): Promise<string | undefined> {
  const { repo, policy, steps, options, base, trunkName } = shipment;
  const reporting = policy.checks.filter(measuresCoverage);
  const measured = reporting.flatMap((check) => {
    const { metrics } = evidenceFor(start, check);
    return metrics?.coverage === undefined ? [] : [{ check, now: metrics }];
  });
  if (measured.length === 0) {
    steps.add('coverage', 'skipped', 'no check that ran reports it');
    return undefined;
  }

  const trunk = await openContext({ repo, policy, subject: subjectAt(base), base: baseAt(base, trunkName) });
  const { onStart, onFinish } = steps.watcher;
  const named = (check: Check) => ({ ...check, id: `${check.id} on ${trunkName}` });
  await runChecks(
    trunk,
    measured.map(({ check }) => check),
    {
      onStart: (check) => onStart?.(named(check)),
      onFinish: (check, outcome) => onFinish?.(named(check), { ...outcome, differences: [] }),
    },
  );
  const tolerance = policy.release?.coverageDrop ?? DEFAULT_TOLERANCE;
  const results = measured.map(({ check, now }) => {
    const { metrics: before = {}, reason = 'it wrote no report' } = evidenceFor(trunk, check);
    if (before.coverage === undefined)
      return {
        dropped: false,
        text: `${check.id} covers ${now.coverage}%; not compared with ${trunkName}: ${reason}`,
      };
    return {
      dropped: isRealDrop(before, now, tolerance),
      text: `${check.id} goes from ${before.coverage}% to ${now.coverage}%`,
    };
  });

  const summary = results.map(({ text }) => text).join('; ');
  const dropped = results.some((result) => result.dropped);
  const excuse = options.allowCoverageDrop?.trim();
  if (dropped && !excuse) {
    const fix = `Add tests for what is no longer covered, or say why it may stand: ${repo.command("ship --allow-coverage-drop 'why'")}`;
    throw new Stopped({ step: 'coverage', reason: `it drops: ${summary}`, fix });
  }
  const line = dropped ? `${summary}. The drop was allowed: ${excuse}` : summary;
  steps.add('coverage', 'done', line);
  return line;
}

/** Deleting well-tested code lowers the share too, but leaves no more lines untested. */
function isRealDrop(before: Metrics, now: Metrics, tolerance: number): boolean {
  const moreUntested = (now.uncoveredLines ?? 1) > (before.uncoveredLines ?? 0);
  return moreUntested && (before.coverage ?? 0) - (now.coverage ?? 0) > tolerance + 1e-9;
}
