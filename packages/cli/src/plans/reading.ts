import { existsSync } from 'node:fs';
import { GstackError, openRepo, plural, type Repo } from '@gstack/core';
import {
  briefForPlan,
  checkPlanning,
  currentTier,
  describeProblem,
  findPlan,
  openPlanning,
  PLANNING_FOLDER,
  Progress,
  structureProblems,
} from '@gstack/sprint';
import { drawWaves, mermaidWaves } from '../output/plans.ts';
import { red, yellow } from '../output/style.ts';
import { report } from '../output/terminal.ts';

export interface Json {
  json?: boolean;
}

export function openPlanned(): Repo {
  const repo = openRepo();
  if (existsSync(repo.path(PLANNING_FOLDER))) return repo;
  throw new GstackError('usage', `There is no ${PLANNING_FOLDER}/ in ${repo.root}.`, {
    fix: 'Ask your agent for /roadmap, which writes it.',
  });
}

export function check(options: Json): void {
  const { root } = openPlanned();
  const graph = openPlanning(root);
  reportProblems(options, checkPlanning(graph, root), graph.planning.plans.length);
}

function reportProblems(options: Json, problems: ReturnType<typeof checkPlanning>, plans: number): void {
  const errors = problems.filter(({ severity }) => severity === 'error').length;
  report(options, { passed: errors === 0, plans, problems }, () =>
    [
      ...problems.map((problem) => (problem.severity === 'error' ? red : yellow)(describeProblem(problem))),
      `${plural(plans, 'plan')}: ${plural(errors, 'error')}, ${plural(problems.length - errors, 'warning')}.`,
    ].join('\n'),
  );
  process.exitCode = errors === 0 ? 0 : 1;
}

export async function waves(options: Json & { mermaid?: boolean }): Promise<void> {
  const progress = await Progress.of(openPlanned());
  const { graph } = progress;
  const { plans } = graph.planning;
  // An order worked out from a broken plan would be wrong, unless that plan is done.
  const done = new Set(plans.filter((plan) => progress.isFinished(plan)).map(({ file }) => file));
  const errors = structureProblems(graph).filter(
    ({ severity, file }) => severity === 'error' && !done.has(file),
  );
  if (errors.length > 0) return reportProblems(options, errors, plans.length);

  const all = graph.waves();
  const ids = (state: string) => plans.filter((plan) => progress.stateOf(plan) === state).map(({ id }) => id);
  const data = {
    waves: all.map((wave) => wave.map(({ id }) => id)),
    finished: ids('finished'),
    started: ids('started'),
    ready: ids('ready'),
  };
  report(options, data, () =>
    options.mermaid ? mermaidWaves(graph, all) : drawWaves(graph, all, (plan) => progress.stateOf(plan)),
  );
}

export function brief(id: string, options: Json & { full?: boolean }): void {
  const repo = openPlanned();
  const graph = openPlanning(repo.root);
  const result = briefForPlan(
    repo,
    graph,
    findPlan(graph.planning, id),
    options.full ? 1 : currentTier(repo.root).briefShare,
  );
  report(options, result, () => result.text);
}
