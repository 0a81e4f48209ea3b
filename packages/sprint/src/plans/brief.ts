import { LIMITS, listSome, printable, type Repo, splitFrontmatter } from '@gstack/core';
import { sectionsOf } from '../documents/sections.ts';
import { bytesOf, fitInputs, type Input } from '../handoff/fit.ts';
import { lessonsFor, readLessons } from '../memory/lessons.ts';
import { sentenceOf } from './contract.ts';
import { isPlan, type PlanGraph } from './graph.ts';
import { keyOf, leadingNumber, planKey } from './ids.ts';
import { PlanningFiles } from './source.ts';
import { summaryHeader } from './summary.ts';
import { type Plan, REQUIREMENTS_FILE, ROADMAP_FILE, STATE_FILE } from './types.ts';

const MOST_SUMMARIES = 12;
const FRAME_BYTES = 1600;

/** The least context that a plan needs, in at most `share` of a page. */
export function briefForPlan(
  repo: Repo,
  graph: PlanGraph,
  plan: Plan,
  share: number,
): { text: string; files: string[] } {
  const files = new PlanningFiles(repo.root);
  const inputOf = (heading: string, path: string, text: string): Input => ({
    heading: printable(`${heading}, from ${path}`),
    sections: sectionsOf(text),
    where: printable(path),
  });
  const { header = '', body } = splitFrontmatter(files.read(plan.file) ?? '');
  const contract: Input = {
    ...inputOf('The contract', plan.file, ''),
    sections: [{ title: 'the frontmatter', level: 0, text: header.trim() }],
  };

  const contextFile = graph.phase(plan.phase)?.contextFile;
  const earlier = summariesFor(graph, files, plan);
  const shown = earlier.slice(0, Math.ceil(MOST_SUMMARIES * share * share));
  const lessons = lessonsFor(readLessons(repo), plan.files)
    .map(({ text }) => `- ${printable(text)}`)
    .join('\n');
  const others = [
    ...(contextFile
      ? [inputOf("The phase's decisions", contextFile, splitFrontmatter(files.read(contextFile) ?? '').body)]
      : []),
    ...shown.map(({ id, summaryFile }) =>
      inputOf(`What ${id} built`, summaryFile, gistOf(files.read(summaryFile) ?? '')),
    ),
    ...(lessons ? [inputOf('Lessons', repo.command('learn search'), lessons)] : []),
  ];

  // The contract has first call on the room, then the plan's steps; the rest share what is left.
  let room = LIMITS.briefPageBytes * share - FRAME_BYTES;
  const take = (inputs: Input[], part: number) => {
    const { blocks } = fitInputs(inputs, Math.floor(room * part));
    room -= bytesOf(blocks.join('\n\n')) + 2;
    return blocks;
  };
  const blocks = [
    ...take([contract], 0.5),
    ...take([inputOf('The plan', plan.file, body)], others.length > 0 ? 0.6 : 1),
    ...take(others, 1),
  ];

  const pointers = [ROADMAP_FILE, REQUIREMENTS_FILE, STATE_FILE].filter((path) => files.has(path));
  const rest = listSome(
    [...pointers, ...earlier.slice(shown.length).map(({ summaryFile }) => summaryFile)],
    6,
  );
  const text = [
    `# Plan ${plan.id}${plan.title ? `: ${printable(plan.title).slice(0, 100)}` : ''}`,
    ...blocks,
    ...(rest ? [`Read only if you need it: ${printable(rest)}`] : []),
    `When the work is committed: write ${printable(plan.summaryFile)}, naming each file that you changed. Then run \`${repo.command(`plan verify ${plan.id}`)}\` and \`${repo.command(`plan finish ${plan.id}`)}\`.`,
  ].join('\n\n');
  return {
    text,
    files: [plan.file, ...(contextFile ? [contextFile] : []), ...shown.map(({ summaryFile }) => summaryFile)],
  };
}

/** By frontmatter alone: the plans that it names, those whose `affects` names it, and then those of the phases before. */
function summariesFor(graph: PlanGraph, files: PlanningFiles, plan: Plan): Plan[] {
  const summed = graph.planning.plans.filter((other) => other.hasSummary && other !== plan);
  const namesUs = (entry: string) =>
    planKey(entry) ? planKey(entry) === plan.key : keyOf(leadingNumber(entry) ?? '') === plan.phase;
  const affecting = summed.filter(({ summaryFile }) => {
    const text = files.start(summaryFile);
    // Most summaries are about other work, and parsing all of them would take longer than the rest of the brief.
    const mayName = new RegExp(
      `^affects:[\\s\\S]{0,2000}?(?<![\\d.])0*${plan.phase.replaceAll('.', '\\.0*')}(?!\\d)`,
      'im',
    ).test(splitFrontmatter(text).header ?? '');
    return mayName && [summaryHeader(text).affects].flat().map(sentenceOf).some(namesUs);
  });
  const named = graph.namedBy(plan);
  const before =
    named.length > 0
      ? []
      : graph.phasesBefore(plan.phase).flatMap((phase) => graph.waitsFor(phase).filter(isPlan));
  return [...new Set([...named, ...affecting, ...before])].filter(({ hasSummary }) => hasSummary);
}

/** What it provides, then its prose. */
function gistOf(summary: string): string {
  const provides = [summaryHeader(summary).provides ?? []].flat().map((each) => `- ${sentenceOf(each)}`);
  return [
    ...(provides.length > 0 ? ['# Provides', ...provides, '\n# Summary'] : []),
    splitFrontmatter(summary).body,
  ].join('\n');
}
