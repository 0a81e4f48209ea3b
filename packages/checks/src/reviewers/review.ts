// A review by reviewers that gstack starts itself. Only `gstack run` and CI come here; a hook never does.
import {
  acceptedKinds,
  type CheckOf,
  type Context,
  commandFor,
  type Evidence,
  evidenceFor,
  GstackError,
  governingCommit,
  isBlocking,
  listSome,
  once,
  plural,
  reopened,
  teamRoles,
  type Written,
} from '@gstack/core';
import { roleMethod } from '@gstack/sprint';
import { Slots } from '../slots.ts';
import { Budget } from './budget.ts';
import { noReviewer, type Panel, type PanelChoice, panelFor } from './choose.ts';
import { HOW_TO_ANSWER, type Witness } from './consult.ts';
import { expected, type Hearing, hear } from './hearing.ts';
import { type Agreed, mergeFindings } from './merge.ts';
import { type Part, partsOf } from './parts.ts';
import { totalOf } from './reviewer.ts';
import { maskedCopy } from './snapshot.ts';

export interface ReviewOptions extends PanelChoice {
  /** Take every `count`th part, from part `index`. The result speaks only for those. */
  shard?: { index: number; count: number };
  /** Review the whole change, whatever is covered already. */
  force?: boolean;
  onPart?(part: { number: number; count: number; files: string[]; reviewers: string[] }): void;
}

export interface ReviewRun extends Evidence {
  reviewers?: Witness[];
  /** All that was found in this run, each with who found it. */
  reported?: Agreed[];
  secondOpinion?: { reviewer: string; failure?: string };
  summarised?: string[];
  written?: Written[];
}

interface Done {
  part: Part;
  hearing?: Hearing;
  failure?: GstackError;
  written?: Written;
}

const AT_ONCE = 4;
const DEFAULT_TIMEOUT_MS = 600_000;
const NOTHING_NEW = {
  summary: 'Nothing has changed since these files were read.',
  findings: [],
  dismissed: [],
};

/** Reads only blobs, and runs nothing of the subject. In CI it writes no record. */
export async function runReview(
  context: Context,
  check: CheckOf<'role'>,
  options: ReviewOptions = {},
): Promise<ReviewRun> {
  const result = await review(context, check, options).catch((error: unknown): ReviewRun => {
    const { message, fix } = expected(error);
    return { state: 'error', reason: message, fix };
  });
  if (context.repo.ci || result.state === 'error') context.outcomes.set(check.id, result);
  return result;
}

async function review(context: Context, check: CheckOf<'role'>, options: ReviewOptions): Promise<ReviewRun> {
  if (!acceptedKinds(check).includes('independent')) {
    const reason = `it accepts only ${acceptedKinds(check).join(' or ')} reviews`;
    return { state: 'error', reason, fix: evidenceFor(context, check).fix };
  }
  const panel = await panelFor(context, check, options);
  const { index, count } = options.shard ?? { index: 1, count: 1 };
  // A second opinion on a change that is covered already would have nothing to read.
  const all = Boolean(options.force || options.secondOpinion || options.shard);
  if (panel.required.length === 0 && !(options.secondOpinion && panel.second))
    return noReviewer(context, check);

  const parts = partsOf(context, check, all).filter((_, at) => at % count === index - 1);
  const budget = new Budget(check.budget);
  const done = await reviewParts(context, check, { parts, panel, budget, onPart: options.onPart });
  const hearings = done.flatMap(({ hearing }) => hearing ?? []);
  const seconds = hearings.map(({ second }) => second ?? []);
  const findings = mergeFindings(
    hearings.flatMap((hearing) => hearing.findings),
    check.fail,
  );
  const verdict = await verdictOf(context, check, done, findings);
  return {
    ...verdict,
    metrics: { parts: parts.length, ...budget.spent() },
    reviewers: byReviewer(hearings.flatMap(({ witnesses }) => witnesses)),
    reported: mergeFindings(
      [...findings, ...seconds.filter((each) => Array.isArray(each)).flat()],
      check.fail,
    ),
    secondOpinion: panel.second && {
      reviewer: panel.second.name,
      failure: seconds.find((each) => each instanceof GstackError)?.message,
    },
    summarised: parts.flatMap(({ summarised }) => summarised),
    written: done.flatMap(({ written }) => written ?? []),
  };
}

interface Work extends Pick<ReviewOptions, 'onPart'> {
  parts: Part[];
  panel: Panel;
  budget: Budget;
}

async function reviewParts(
  context: Context,
  check: CheckOf<'role'>,
  { parts, panel, budget, onPart }: Work,
): Promise<Done[]> {
  const { repo, subject } = context;
  const method = roleMethod(check.role, teamRoles(repo, governingCommit(context)));
  const folder = once(() => maskedCopy(repo, subject.tree));
  const sitting = { context, folder, budget, timeoutMs: check.timeout ?? DEFAULT_TIMEOUT_MS };
  const reviewers = [...panel.required, ...(panel.second ? [panel.second] : [])].map(({ name }) => name);
  const [slots, ledger] = [new Slots(AT_ONCE), new Slots(1)];
  let unreachable: GstackError | undefined;

  const reviewPart = async (part: Part, number: number): Promise<Done> => {
    if (unreachable) return { part, failure: unreachable };
    try {
      if (part.text) onPart?.({ number, count: parts.length, files: part.files, reviewers });
      const hearing = part.text
        ? await hear(sitting, panel, [method, part.text, HOW_TO_ANSWER].join('\n\n'), check.fail)
        : undefined;
      // A second opinion alone covers nothing.
      if (repo.ci || panel.required.length === 0) return { part, hearing };
      const { record } = await ledger.use(1, () => part.record(hearing?.conclusion ?? NOTHING_NEW));
      return { part, hearing, written: record };
    } catch (error) {
      const failure = expected(error);
      // A bad answer says nothing of the next part. A bad key, a time-out or a spent budget does.
      if (failure.code !== 'input') unreachable = failure;
      return { part, failure };
    }
  };
  // Under a budget of the team's own, the first part goes alone and shows what a part costs.
  const weightOf = (at: number) => (at === 0 && check.budget ? AT_ONCE : 1);
  return Promise.all(parts.map((part, at) => slots.use(weightOf(at), () => reviewPart(part, at + 1))));
}

async function verdictOf(
  context: Context,
  check: CheckOf<'role'>,
  done: Done[],
  findings: Agreed[],
): Promise<Evidence> {
  const recorded = context.repo.ci ? undefined : evidenceFor(await reopened(context), check);
  const blocking = findings.filter((finding) => isBlocking(finding, check.fail));
  const failed = done.filter(({ failure }) => failure);
  const [{ failure } = { failure: undefined }] = failed;
  const files = listSome([...new Set(failed.flatMap(({ part }) => part.files))]);
  const left = `${failure?.message}. ${failed.length} of ${plural(done.length, 'part')} not reviewed${files && `: ${files}`}`;
  if (blocking.length === 0 && failure)
    return { state: 'error', reason: left, fix: failure.fix ?? commandFor(context, `run ${check.id}`) };

  const state = blocking.length > 0 ? 'failed' : 'passed';
  const reason = `${plural(done.length, 'part')}, independent review; ${plural(blocking.length, 'blocking finding')}`;
  const verdict: Evidence = recorded ?? { state, reason, findings, how: 'independent' };
  return failure ? { ...verdict, reason: `${verdict.reason}; ${left}` } : verdict;
}

function byReviewer(witnesses: Witness[]): Witness[] {
  const named = new Map(witnesses.map((witness) => [witness.reviewer, witness]));
  return [...named].map(([name, last]) => ({
    ...last,
    ...totalOf(witnesses.filter(({ reviewer }) => reviewer === name)),
  }));
}
