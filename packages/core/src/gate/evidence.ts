import { Content } from '../content/content.ts';
import type { RecordOf } from '../ledger/record.ts';
import type { Records } from '../ledger/shared.ts';
import { LEDGER_FOLDER } from '../paths.ts';
import type { Check, GateName } from '../policy/types.ts';
import { documentRoleOf } from '../sprint/documents.ts';
import { type Context, filesFor, switchCommand } from './context.ts';
import { documentEvidence } from './document-evidence.ts';
import { reviewEvidence } from './review-evidence.ts';
import { runEvidence } from './run-evidence.ts';
import { type Evidence, isSatisfied } from './verdict.ts';

const CLOCK_SLACK_MS = 86_400_000;

/** Whether gstack can run the check by itself, with no model and no person. */
export function isMechanical(check: Check): boolean {
  return check.kind !== 'role' && check.kind !== 'approval';
}

/** What is known of a check on the subject. The gate decides which records may count. */
export function evidenceFor(context: Context, check: Check, gate?: GateName): Evidence {
  const { committed, withWaiting } = context.shared;
  const waivable = gate !== 'merge' || context.policy.waivable.includes(check.id);
  const lookIn = (records: Records): Evidence => {
    const evidence = context.outcomes.get(check.id) ?? recorded(context, check, records, gate);
    return (!isSatisfied(evidence) && waivable && waiver(context, check, records)) || evidence;
  };

  const evidence = lookIn(committed);
  if (isSatisfied(evidence) || context.repo.ci) return evidence;
  const waiting = lookIn(withWaiting);
  // CI will see only what is in the commit.
  if (!isSatisfied(waiting) || (gate !== 'push' && gate !== 'merge') || context.subject.kind !== 'commit')
    return waiting;
  return { state: 'missing', reason: 'its record is not in the commit', fix: commitRecordsCommand(context) };
}

function recorded(context: Context, check: Check, records: Records, gate?: GateName): Evidence {
  const writer = documentRoleOf(context.policy, check);
  if (writer && check.kind === 'role') {
    // The edit gate is asked before a file changes, so the change so far cannot excuse it.
    const excused = gate !== 'edit' && context.files.length > 0 && filesFor(context, check).length === 0;
    if (excused) return { state: 'passed', reason: 'no changed file is in its paths' };
    const evidence = documentEvidence(context, check, writer, records);
    return isSatisfied(evidence)
      ? evidence
      : { ...evidence, fix: earlierFix(context, check, gate) ?? evidence.fix };
  }
  if (check.kind === 'role' || check.kind === 'approval') return reviewEvidence(context, check, records);
  return runEvidence(context, check);
}

/** A plan is briefed on the documents before it, so those have to be settled first. */
function earlierFix(context: Context, { needs = [] }: Check, gate?: GateName): string | undefined {
  const { policy } = context;
  return policy.checks
    .filter((check) => needs.includes(check.id) && documentRoleOf(policy, check))
    .map((check) => evidenceFor(context, check, gate))
    .find((evidence) => !isSatisfied(evidence))?.fix;
}

function waiver(context: Context, check: Check, records: Records): Evidence | undefined {
  const merged = context.mergedHeads.map((head) => new Content(context.repo, head));
  const contents = [context.content, ...merged].map((content) => content.id(check));
  for (const entry of records.about(contents)) {
    const { record } = entry;
    if (
      record?.type !== 'waiver' ||
      !contents.includes(record.content) ||
      record.definition !== check.definition
    )
      continue;
    const verification = entry.verify();
    if (!verification.trusted || !isInForce(record, context.trust.at)) continue;
    const by = verification.principal ? ` by ${verification.principal}` : '';
    return {
      state: 'waived',
      reason: `until ${record.expires.slice(0, 10)}${by}: ${record.reason}`,
      records: [entry.path],
    };
  }
  return undefined;
}

/** One that is dated ahead was made, or is being read, on a wrong clock, and could outlast its term by years. */
function isInForce({ time, expires }: RecordOf<'waiver'>, at = Date.now()): boolean {
  return Date.parse(time) < Date.now() + CLOCK_SLACK_MS && at < Date.parse(expires);
}

/** Commits the waiting records, and nothing else that is staged. */
export function commitRecordsCommand(context: Context, folders = [LEDGER_FOLDER]): string {
  const folder = folders.map((each) => context.repo.shellPath(each)).join(' ');
  return `${switchCommand(context)}git add ${folder} && git commit -m 'chore: add gstack records' -- ${folder}`;
}
