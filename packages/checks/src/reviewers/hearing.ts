// Puts one part before the whole panel.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  digestOf,
  forSharing,
  GstackError,
  readCache,
  type Threshold,
  userCacheFolder,
  writeCache,
} from '@gstack/core';
import type { Panel } from './choose.ts';
import { consult, type Opinion, type Sitting, type Witness } from './consult.ts';
import { type Agreed, mergeFindings } from './merge.ts';
import type { Conclusion } from './parts.ts';
import type { Reviewer } from './reviewer.ts';

export interface Hearing {
  conclusion: Conclusion;
  witnesses: Witness[];
  /** What the required reviewers found. */
  findings: Agreed[];
  /** What the second opinion found, or why there is none. */
  second?: Agreed[] | GstackError;
}

const attributed = ({ findings, by }: Opinion): Agreed[] =>
  findings.map((each) => ({ ...each, foundBy: [by.reviewer] }));

export async function hear(
  sitting: Sitting,
  panel: Panel,
  prompt: string,
  fail: Threshold | undefined,
): Promise<Hearing> {
  const asked = panel.second && consult(sitting, panel.second, prompt).catch(expected);
  const [opinions, second] = await Promise.all([requiredOpinions(sitting, panel.required, prompt), asked]);
  const answered = second instanceof GstackError ? undefined : second;
  const findings = mergeFindings(opinions.flatMap(attributed), fail);
  const witnesses = [...opinions, ...(answered ? [answered] : [])].map(({ by }) => by);
  const details = {
    reviewers: witnesses,
    ...(opinions.length > 1 && { agreed: findings.filter(({ foundBy }) => foundBy.length > 1).length }),
    ...(answered && { secondOpinion: answered.findings.map(forSharing) }),
  };
  const [first] = opinions;
  const conclusion = {
    summary: opinions.map(({ by, summary }) => `${by.reviewer}: ${summary}`).join('\n'),
    findings: findings.map(({ foundBy: _foundBy, ...finding }) => finding),
    // One reviewer cannot set aside what another may have raised.
    dismissed: (first?.dismissed ?? []).filter(({ id }) =>
      opinions.every(({ dismissed }) => dismissed.some((each) => each.id === id)),
    ),
    details,
  };
  return {
    conclusion,
    witnesses,
    findings,
    second: answered ? attributed(answered) : (second as GstackError | undefined),
  };
}

/** When one of several fails, the answers of the others are kept for the next run. */
async function requiredOpinions(sitting: Sitting, reviewers: Reviewer[], prompt: string): Promise<Opinion[]> {
  const { ci } = sitting.context.repo;
  const keyOf = (reviewer: Reviewer) => `opinion-${digestOf([reviewer, prompt])}`;
  const results = await Promise.all(
    reviewers.map(async (reviewer) => {
      const kept = ci ? undefined : readCache(keyOf(reviewer));
      const result: Opinion | GstackError = kept
        ? JSON.parse(kept)
        : await consult(sitting, reviewer, prompt).catch(expected);
      return { key: keyOf(reviewer), result, kept };
    }),
  );
  const failure = results.find(({ result }) => result instanceof GstackError)?.result;
  for (const { key, result, kept } of ci ? [] : results) {
    if (failure && !(result instanceof GstackError)) writeCache(key, JSON.stringify(result));
    else if (kept) rmSync(join(userCacheFolder(), key), { force: true });
  }
  if (failure) throw failure;
  return results.map(({ result }) => result as Opinion);
}

/** Gives a reviewer's failure as a value. A bug is still thrown. */
export function expected(error: unknown): GstackError {
  if (error instanceof GstackError) return error;
  throw error;
}
