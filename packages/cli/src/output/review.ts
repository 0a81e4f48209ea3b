import type { ReviewRun } from '@gstack/checks';
import { type Context, explainFinding, listSome, plural, printable } from '@gstack/core';
import { writtenLines } from './record.ts';
import { dim, yellow } from './style.ts';

/** What the reviewers said in this run, who agrees, and what it cost. */
export function reviewLines(context: Context, run: ReviewRun): string[] {
  const { reviewers = [], reported = [], summarised = [], written = [], secondOpinion } = run;
  const agreed = reported.filter(({ foundBy }) => foundBy.length > 1).length;
  const label = (name: string) => (name === secondOpinion?.reviewer ? `${name}, as a second opinion` : name);
  const last = written.at(-1);
  return [
    ...reported.flatMap((finding) => [
      `${explainFinding(finding)}${reviewers.length > 1 ? dim(printable(` (${finding.foundBy.map(label).join(' and ')})`)) : ''}`,
      ...(finding.fix ? [`    ${printable(finding.fix)}`] : []),
    ]),
    ...(reviewers.length > 1
      ? [`The reviewers agree on ${agreed} of ${plural(reported.length, 'finding')}.`]
      : []),
    ...(secondOpinion?.failure
      ? [yellow(`The second opinion is missing or incomplete: ${secondOpinion.failure}`)]
      : []),
    ...(summarised.length > 0 ? [printable(`Named but not shown: ${listSome(summarised, 10)}`)] : []),
    ...reviewers.map(({ reviewer, model, inputTokens, outputTokens = 0, costUsd }) => {
      const facts = [
        model,
        inputTokens !== undefined && `${inputTokens} tokens in, ${outputTokens} out`,
        costUsd !== undefined && `$${costUsd.toFixed(4)}`,
      ].filter(Boolean);
      return dim(printable(`Reviewed by ${reviewer}${facts.length > 0 ? `: ${facts.join(', ')}` : ''}.`));
    }),
    ...written.slice(0, -1).map(({ path }) => `Recorded in ${path}.`),
    ...(last ? writtenLines(context, last) : []),
  ];
}
