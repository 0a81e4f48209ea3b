import { digestOf } from '../digest.ts';
import { isRegular } from '../git/objects.ts';
import type { RunRecord } from '../ledger/record.ts';
import type { Check, Policy } from '../policy/types.ts';
import { type Context, commandFor, filesFor, switchCommand } from './context.ts';
import { changeScanId, scanId, unsearchedVersions } from './scan-binding.ts';
import type { Evidence } from './verdict.ts';

/** Whether a predicate reads a part of the check's result that matches the pattern. */
export function isAskedFor({ gates }: Policy, check: Check, pattern: RegExp): boolean {
  const predicates = Object.values(gates)
    .flat()
    .map((entry) => ('assert' in entry ? entry.assert : entry.when));
  return predicates.some((each) => each?.reads.includes(check.id) && pattern.test(each.source));
}

/** Whether the result depends on what the change is, and not only on the files. */
function judgesTheChange({ policy }: Context, check: Check): boolean {
  if (check.kind === 'plan') return true;
  if (check.kind === 'qa' || check.kind === 'benchmark') return true;
  if (!('report' in check && check.report)) return false;
  // Tests are not run again for a new base unless the policy looks at something that the base decides.
  return (
    Boolean(check.fail) || isAskedFor(policy, check, /changedCoverage|baseCoverage|coverageDrop|findings/)
  );
}

/** What a run of the check is bound to. */
export function contentIdFor(context: Context, check: Check): string {
  if (check.kind === 'scan') return scanId(context, check);
  const id = context.content.id(check);
  return judgesTheChange(context, check) ? digestOf([id, filesFor(context, check)]) : id;
}

/** The files that a fixer is handed. */
export function fixerTargets(context: Context, check: Check): string[] {
  return filesFor(context, check).flatMap(({ path, to }) => (isRegular(to) ? [path] : []));
}

/** The newest run on some content; or, if that record does not count, why. An older one never stands in. */
export function latestRun({ local }: Context, check: Check, content: string): RunRecord | string | undefined {
  const [entry] = local.find(check, content);
  if (!entry) return undefined;
  const { record } = entry;
  const fits = record?.type === 'run' && record.content === content && record.definition === check.definition;
  return entry.fault() ?? (fits ? record : `${entry.path} is about other content`);
}

export function evidenceFromRun(context: Context, record: RunRecord): Evidence {
  const { result: state, summary: reason, metrics, findings, suppressed } = record;
  return {
    state,
    reason,
    fix: state === 'passed' ? undefined : fixAfterFailure(context, record),
    metrics,
    findings,
    suppressed,
  };
}

/** The rule of the finding on a file that a fixer would change. */
export const UNFORMATTED = 'unformatted';

function fixAfterFailure(context: Context, { check, findings }: RunRecord): string {
  if (!findings?.some(({ rule }) => rule === UNFORMATTED)) return commandFor(context, `run ${check}`);
  // A commit cannot be mended in place.
  return `${switchCommand(context)}${context.repo.command(`run ${check} --staged`)} && git commit -m 'style: apply formatters'`;
}

export function runEvidence(context: Context, check: Check): Evidence {
  const targets = check.kind === 'lint-staged' ? fixerTargets(context, check) : undefined;
  if (targets?.length === 0) return { state: 'passed', reason: 'no changed file to look at' };

  const lacking = (state: 'missing' | 'stale', reason: string): Evidence => ({
    state,
    reason,
    fix: commandFor(context, `run ${check.id}`),
  });
  let run = latestRun(context, check, contentIdFor(context, check));
  if (!run && check.kind === 'scan') {
    // The commit gate's record serves a push too, if every version on the way has been searched.
    run = latestRun(context, check, changeScanId(context, check));
    if (typeof run === 'object' && run.result === 'passed' && unsearchedVersions(context, check).length > 0)
      return lacking('stale', 'its earlier commits have not been searched for secrets');
  }
  if (typeof run === 'string') return lacking('missing', run);
  if (!run) {
    const ranBefore = context.local.hasAnyFor(check.id);
    return ranBefore
      ? lacking('stale', 'its files or its definition changed since it ran')
      : lacking('missing', 'has not run');
  }
  const handed = new Set(run.files);
  if (run.result === 'passed' && targets?.some((path) => !handed.has(path))) {
    return lacking('stale', 'it has not seen all the changed files');
  }
  return evidenceFromRun(context, run);
}
