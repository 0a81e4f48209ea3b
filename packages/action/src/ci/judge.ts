import { type RunOptions, runChecks } from '@gstack/checks';
import { assessProtected, type CheckVerdict, type Verdict } from '@gstack/core';
import { provideBrowser } from './browser.ts';
import type { Hearing } from './hearing.ts';
import { askGitHub, markUnheard } from './people.ts';
import { rerunnableReviews, rerunReview, settleUndecided } from './reviews.ts';
import { type Exhibits, runChange } from './run-change.ts';
import { dueChecks, holdBackUnmet, runsTheChange, withOwnNeeds } from './work.ts';

export interface CiVerdict extends Verdict {
  /** The commit that was judged. */
  commit: string;
  /** The revision whose policy was used. */
  policyFrom: string;
  notes: string[];
}

export interface Ruling {
  hearing: Hearing;
  verdict: CiVerdict;
  exhibits: Exhibits;
}

/** Reruns the checks on HEAD and decides the merge gate, under the base branch's policy, in one job. */
export async function judgeAlone(
  hearing: Hearing,
  progress: RunOptions,
  { installBrowser = false } = {},
): Promise<Ruling> {
  // All that must be believed is done before the change's own code has had its turn.
  await askGitHub(hearing);
  await runTrusted(hearing, progress);
  const checks = dueChecks(hearing.context).filter(runsTheChange);
  if (installBrowser) await provideBrowser(checks);
  const exhibits = await runChange(hearing, checks, progress);
  return { hearing, exhibits, verdict: decideMerge(hearing) };
}

/** The scan and the reviewers, which read the change and run none of it. */
export async function runTrusted(hearing: Hearing, progress: RunOptions): Promise<void> {
  const context = withOwnNeeds(hearing.context);
  const scans = dueChecks(context).filter((check) => !runsTheChange(check));
  await runChecks(context, scans, progress);
  for (const check of rerunnableReviews(hearing)) await rerunReview(hearing.context, check, progress);
  settleUndecided(hearing);
  markUnheard(hearing);
}

export function decideMerge({ context, governing, notes }: Hearing): CiVerdict {
  holdBackUnmet(context);
  const verdict = assessProtected(context);
  const checks = verdict.checks.map(markAttested);
  return { ...verdict, checks, commit: context.subject.tree, policyFrom: governing.from, notes };
}

function markAttested(line: CheckVerdict): CheckVerdict {
  const attested = line.state === 'passed' && line.records?.length;
  return attested ? { ...line, reason: `attested, not rerun: ${line.reason}` } : line;
}
