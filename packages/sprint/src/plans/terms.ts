// What a plan promises, as its records keep it. An edit to the plan can then be told from what was agreed.
import { digestOf, isObject, type PlanRecord } from '@gstack/core';
import type { Plan } from './types.ts';

/** Each promise's words, by a digest of what it checks. */
export type Terms = Record<string, string>;

const idOf = (promise: unknown) => digestOf(promise).slice(0, 16);

/** A truth with a command is that command, so its sentence can be reworded. */
export function termsOf({ truths, artifacts, links }: Plan): Terms {
  return Object.fromEntries([
    ...truths.map(({ text, run }) => [idOf(run ?? text), text]),
    ...artifacts.map(({ path, contains, minLines }) => [idOf([path, contains, minLines ?? 0]), path]),
    ...links.map(({ text, from, to, pattern }) => [
      idOf(from ? [from, to ?? '', pattern ?? ''] : text),
      text,
    ]),
  ]);
}

export function termsIn({ details }: PlanRecord): Terms | undefined {
  return isObject(details?.terms) ? (details.terms as Terms) : undefined;
}

/** Whether the plan promises nothing beyond what was recorded. */
export function isCoveredBy(plan: Plan, recorded: Terms): boolean {
  const ids = Object.keys(termsOf(plan));
  return ids.length > 0 ? ids.every((id) => id in recorded) : Object.keys(recorded).length === 0;
}

/** The words of each agreed promise that the plan no longer makes. Giving a sentence a command keeps it. */
export function droppedFrom(plan: Plan, agreed: Terms): string[] {
  const kept = new Set([...Object.keys(termsOf(plan)), ...plan.truths.map(({ text }) => idOf(text))]);
  return Object.entries(agreed).flatMap(([id, words]) => (kept.has(id) ? [] : words));
}
