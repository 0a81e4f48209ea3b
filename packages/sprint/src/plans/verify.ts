import {
  Content,
  digestOf,
  GstackError,
  isObject,
  type PlanRecord,
  type Repo,
  readText,
  suggest,
  type Written,
  worktreeSubject,
  writeAtomic,
} from '@gstack/core';
import type { Progress } from './progress.ts';
import { checkPromises, type Place, type Promised } from './promises.ts';
import { type PlanEvent, recordEvent, recordsOf } from './records.ts';
import { ATTRIBUTES_FILE, verificationFile } from './scope.ts';
import { PLANNING_FOLDER, type Plan } from './types.ts';

export interface Verification {
  passed: boolean;
  promises: Promised[];
  file: string;
  record: Written;
}

const TABLE = '# Verification\n\n| Plan | Promise | Result | Evidence |\n| --- | --- | --- | --- |\n';
// Plans in two worktrees add rows to one file. Each row stands alone, so git can keep both sides.
const UNION = 'VERIFICATION.md merge=union\n';

/** A verification holds for these promises on this code. The planning's own documents may go on changing. */
export function verifiedContent(repo: Repo, { truths, artifacts, links }: Plan): string {
  return digestOf([
    truths,
    artifacts,
    links,
    new Content(repo, worktreeSubject(repo).tree).id({ ignore: [PLANNING_FOLDER] }),
  ]);
}

export function verificationOf(events: PlanEvent[], plan: Plan, content: string): PlanRecord | undefined {
  return recordsOf(events, plan, 'verified', 'failed').findLast((record) => record.content === content);
}

/** `evidence` is a role's word on what no program can check, as `{ "truth-2": "what was seen" }`. */
export async function verifyPlan(
  { repo, events }: Progress,
  plan: Plan,
  place: Place,
  evidence: unknown = {},
): Promise<Verification> {
  const content = verifiedContent(repo, plan);
  const promises = withEvidence(await checkPromises(plan, place), evidence).map((promise) =>
    stillAttested(promise, verificationOf(events, plan, content)),
  );
  const passed = promises.every(({ state }) => state === 'holds');
  if (passed && verifiedContent(repo, plan) !== content) {
    throw new GstackError('state', 'Nothing was recorded, because files changed while the truths ran.', {
      fix: 'If the truths write those files, have git ignore them. Then verify again.',
    });
  }
  const file = writeRows(repo, plan, promises);
  const details = { promises: promises.map(({ output: _output, ...promise }) => promise) };
  const summary = `${promises.filter(({ state }) => state === 'holds').length} of ${promises.length} promises hold`;
  const record = await recordEvent(repo, plan, {
    result: passed ? 'verified' : 'failed',
    summary,
    content,
    details,
  });
  return { passed, promises, file, record };
}

/** Evidence never overrules a program. */
function withEvidence(promises: Promised[], evidence: unknown): Promised[] {
  const fix = 'Give one JSON object, such as {"truth-2": "Opened /cart with no items; it says Empty."}';
  if (!isObject(evidence)) throw new GstackError('input', 'The evidence is not a JSON object.', { fix });
  const ids = promises.map(({ id }) => id);
  for (const [id, said] of Object.entries(evidence)) {
    if (!ids.includes(id))
      throw new GstackError('input', `The plan has no promise "${id}".`, { fix: suggest(id, ids) });
    if (typeof said !== 'string' || !/\S\s+\S/.test(said))
      throw new GstackError('input', `The evidence for ${id} does not say what was seen.`, { fix });
  }
  return promises.map((promise) => {
    const said = evidence[promise.id];
    return promise.state === 'unproven' && said
      ? { ...promise, state: 'holds', detail: `attested: ${said}` }
      : promise;
  });
}

/** Evidence that was given for this very content need not be given again. */
function stillAttested(promise: Promised, earlier: PlanRecord | undefined): Promised {
  if (promise.state !== 'unproven') return promise;
  const before = (earlier?.details?.promises ?? []) as Promised[];
  return before.find(({ id, state }) => id === promise.id && state === 'holds') ?? promise;
}

/** Replaces this plan's rows, and keeps whatever else the file holds. */
function writeRows(repo: Repo, plan: Plan, promises: Promised[]): string {
  const file = verificationFile(plan);
  const cell = (text: string) => text.replace(/\s+/g, ' ').replace(/[|<\\]/g, '\\$&');
  const rows = promises.map(
    ({ id, text, state, detail }) => `| ${plan.id} | ${id}: ${cell(text)} | ${state} | ${cell(detail)} |\n`,
  );
  const isOurs = (line: string) => line.startsWith('|') && line.split('|')[1]?.trim() === plan.id;
  const kept = (readText(repo.path(file)) ?? '')
    .split(/\r?\n/)
    .filter((line) => !isOurs(line))
    .join('\n')
    .trimEnd();
  const start = /^\| *Plan *\| *Promise/m.test(kept) ? `${kept}\n` : `${kept && `${kept}\n\n`}${TABLE}`;
  writeAtomic(repo.path(file), start + rows.join(''));

  const attributes = readText(repo.path(ATTRIBUTES_FILE)) ?? '';
  if (!attributes.includes(UNION.trim()))
    writeAtomic(repo.path(ATTRIBUTES_FILE), attributes.replace(/(?<=[^\n])$/, '\n') + UNION);
  return file;
}
