import { GstackError, plural, printable, type Repo, suggest } from '@gstack/core';
import { isPlan, PlanGraph } from './graph.ts';
import { withHeaderCache } from './header-cache.ts';
import { loadPlanning } from './load.ts';
import { readRequirements } from './roadmap.ts';
import { PlanningFiles } from './source.ts';
import { type Phase, type Plan, type PlanProblem, REQUIREMENTS_FILE, ROADMAP_FILE } from './types.ts';

const error = (file: string, line: number | undefined, message: string): PlanProblem => ({
  severity: 'error',
  file,
  line: line ?? 1,
  message,
});
const warning = (...args: Parameters<typeof error>): PlanProblem => ({
  ...error(...args),
  severity: 'warning',
});

/** A check reads a checkout that may be temporary, and trusts no cache. */
export function openPlanning(root: string, { cached = true } = {}): PlanGraph {
  const files = new PlanningFiles(root);
  return new PlanGraph(
    cached ? withHeaderCache(root, (read) => loadPlanning(files, read)) : loadPlanning(files),
  );
}

/** All but the advice on weak promises. */
export function planningFaults(graph: PlanGraph, root: string): PlanProblem[] {
  return [...structureProblems(graph), ...uncoveredRequirements(graph, new PlanningFiles(root))];
}

/** Every problem at once, in the order of the files. */
export function checkPlanning(graph: PlanGraph, root: string): PlanProblem[] {
  const problems = [
    ...planningFaults(graph, root),
    ...graph.planning.plans.filter(({ hasSummary }) => !hasSummary).flatMap(weakPromises),
  ];
  return problems.sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
}

export function describeProblem({ file, line, severity, message }: PlanProblem): string {
  return printable(`${file}:${line}: ${severity}: ${message}`);
}

/** For commands that act on the order of plans, which a broken one would make wrong. `only` narrows it to one file. */
export function refuseBroken(repo: Repo, graph: PlanGraph, only?: Plan): void {
  const errors = structureProblems(graph).filter(
    ({ severity, file }) => severity === 'error' && (!only || file === only.file),
  );
  if (errors.length === 0) return;
  const listed = errors.slice(0, 10).map(describeProblem).join('\n');
  throw new GstackError('input', `The planning has ${plural(errors.length, 'error')}.\n${listed}`, {
    fix: `Correct them, until this passes: ${repo.command('plan check')}`,
  });
}

export function structureProblems(graph: PlanGraph): PlanProblem[] {
  const { plans, phases, problems } = graph.planning;
  // Some projects start their numbers again with each milestone, so only two open plans clash.
  const open = plans.filter(({ hasSummary }) => !hasSummary);
  const twins = open.flatMap((plan, at) => {
    const twin = open[at - 1]?.key === plan.key && open[at - 1];
    return twin ? [error(plan.file, 1, `${twin.file} has the same id, ${plan.id}. Renumber one.`)] : [];
  });
  return [
    ...problems,
    ...twins,
    ...plans.flatMap((plan) => unknownDependencies(graph, plan)),
    ...phases.flatMap((phase) => unknownPhases(graph, phase)),
    ...graph.order().cycles.map(cycleProblem),
  ];
}

function unknownDependencies(graph: PlanGraph, plan: Plan): PlanProblem[] {
  return plan.dependsOn.flatMap((entry, at) => {
    if (graph.resolve(plan, entry)) return [];
    const others = graph.planning.plans.filter((other) => other !== plan).map(({ id }) => id);
    return [
      error(
        plan.file,
        plan.lineOf('depends_on', at),
        `depends_on names "${entry}", which is no plan. ${suggest(entry, others)}`,
      ),
    ];
  });
}

function unknownPhases(graph: PlanGraph, phase: Phase): PlanProblem[] {
  const { archived, phases } = graph.planning;
  // A roadmap that starts at phase 12 has dropped the ones that are done.
  const isPast = (key: string) =>
    archived.has(key) || Number.parseFloat(key) < Number.parseFloat(phases[0]?.key ?? '0');
  // An inserted phase, such as 11.3, often has no heading of its own.
  const level = (key: string) =>
    key.includes('.') && graph.phase(key.split('.')[0] ?? '') ? warning : error;
  return phase.dependsOn
    .filter((key) => !graph.phase(key) && !isPast(key))
    .map((key) =>
      level(key)(
        ROADMAP_FILE,
        phase.lines.dependsOn,
        `Phase ${phase.key} depends on phase ${key}, which does not exist.`,
      ),
    );
}

function cycleProblem(cycle: (Plan | Phase)[]): PlanProblem {
  const names = cycle.map((node) => (isPlan(node) ? node.id : `phase ${node.key}`));
  const message = `These wait for each other in a cycle: ${names.join(' -> ')}. Remove one of the dependencies.`;
  const plan = cycle.filter(isPlan).find(({ dependsOn }) => dependsOn.length > 0);
  if (plan) return error(plan.file, plan.lineOf('depends_on'), message);
  return error(
    ROADMAP_FILE,
    cycle.flatMap((node) => (isPlan(node) ? [] : (node.lines.dependsOn ?? [])))[0],
    message,
  );
}

/** A phase that has no plans yet covers nothing, and that is no error. */
function uncoveredRequirements(graph: PlanGraph, files: PlanningFiles): PlanProblem[] {
  const { plans, phases } = graph.planning;
  const listed = readRequirements(files.read(REQUIREMENTS_FILE) ?? '');
  const settled = new Set([
    ...plans.flatMap(({ requirements = [] }) => requirements),
    ...listed.filter(({ ticked }) => ticked).map(({ id }) => id),
  ]);
  // Older projects do not list requirements in their plans, so there nothing is known either way.
  const levelFor = (own: Plan[]) => (own.some(({ requirements }) => requirements) ? error : warning);
  const message = (id: string) => `No plan covers the requirement ${id}. Add it to a plan's requirements.`;

  const inRoadmap = phases.flatMap((phase) => {
    const own = phase.ticked ? [] : graph.plansIn(phase.key);
    const open = own.length > 0 ? phase.requirements.filter((id) => !settled.has(id)) : [];
    return open.map((id) => levelFor(own)(ROADMAP_FILE, phase.lines.requirements, message(id)));
  });
  const assigned = new Set(phases.flatMap(({ requirements }) => requirements));
  const allPlanned =
    plans.length > 0 && phases.every((phase) => phase.ticked || graph.plansIn(phase.key).length > 0);
  const unassigned = listed.filter(({ id }) => !settled.has(id) && !assigned.has(id));
  return [
    ...inRoadmap,
    ...unassigned.map(({ id, line }) =>
      (allPlanned ? levelFor(plans) : warning)(REQUIREMENTS_FILE, line, message(id)),
    ),
  ];
}

function weakPromises(plan: Plan): PlanProblem[] {
  const unchecked = plan.truths.flatMap(({ text, run }, at) =>
    run
      ? []
      : [
          warning(
            plan.file,
            plan.lineOf('must_haves', 'truths', at),
            `No command checks the truth "${text.slice(0, 80)}". Give it a run, or it will need evidence.`,
          ),
        ],
  );
  return [
    ...unchecked,
    ...(plan.truths.length === 0
      ? [warning(plan.file, plan.lineOf('must_haves'), 'It has no truths, so nothing says when it is done.')]
      : []),
    ...(plan.files.length === 0
      ? [warning(plan.file, plan.lineOf('files_modified'), 'It lists no files, so it may edit none.')]
      : []),
  ];
}
