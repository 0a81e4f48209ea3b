import { listSome, plural } from '@gstack/core';
import { activeKey, mergeCommand } from './active.ts';
import { planningFaults } from './check.ts';
import { whyNotFinish } from './finish.ts';
import type { PlanState, Progress } from './progress.ts';
import type { Plan } from './types.ts';

export interface NextStep {
  advice: string;
  /** A shell command, or a skill such as `/plan-phase`. Undefined when all is done, or the step is the work itself. */
  next?: string;
}

export interface Outlook extends NextStep {
  phases: {
    phase: string;
    name: string;
    lane?: string;
    finished: boolean;
    plans: { id: string; title?: string; state: PlanState }[];
  }[];
}

export function outlookOf(progress: Progress): Outlook {
  const { graph } = progress;
  const phases = graph.planning.phases.map((phase) => ({
    phase: phase.key,
    name: phase.name,
    lane: phase.lane,
    finished: progress.isFinished(phase),
    plans: graph
      .plansIn(phase.key)
      .map((plan) => ({ id: plan.id, title: plan.title, state: progress.stateOf(plan) })),
  }));
  return { phases, ...nextStep(progress) };
}

function nextStep(progress: Progress): NextStep {
  const { repo, graph } = progress;
  const { plans, phases } = graph.planning;
  if (phases.length === 0) return { advice: 'There is no roadmap yet.', next: '/roadmap' };
  const finishedFiles = new Set(plans.filter((plan) => progress.isFinished(plan)).map(({ file }) => file));
  const errors = planningFaults(graph, repo.root).filter(
    ({ severity, file }) => severity === 'error' && !finishedFiles.has(file),
  );
  if (errors.length > 0)
    return {
      advice: `The planning has ${plural(errors.length, 'error')}.`,
      next: repo.command('plan check'),
    };

  const inState = (state: PlanState) => plans.filter((plan) => progress.stateOf(plan) === state);
  const here = inState('started').find(({ key }) => key === activeKey(repo.root));
  if (here) return stepWithin(progress, here);
  const done = plans.find((plan) => progress.onItsBranch(plan) === 'finished');
  if (done) return { advice: `${done.id} is finished on its branch.`, next: mergeCommand(done) };
  const [paused] = inState('started').filter(({ key }) => !progress.active().has(key));
  const ready = inState('ready').map(({ id }) => id);
  if (paused) {
    const where = progress.onItsBranch(paused) ? ' --worktree' : '';
    return {
      advice: `${paused.id} was started and is not finished.`,
      next: repo.command(`plan start ${paused.id}${where}`),
    };
  }
  if (ready.length > 0)
    return { advice: `Ready to start: ${listSome(ready, 8)}.`, next: repo.command(`plan start ${ready[0]}`) };
  const unplanned = phases.find(
    (phase) =>
      graph.plansIn(phase.key).length === 0 &&
      !progress.isFinished(phase) &&
      progress.waitingFor(phase).length === 0,
  );
  if (unplanned)
    return {
      advice: `Phase ${unplanned.key} has no plans.`,
      next: `/${unplanned.contextFile ? 'plan' : 'discuss'}-phase ${unplanned.key}`,
    };
  const elsewhere = inState('started').map((plan) => `${plan.id} in ${progress.active().get(plan.key)}`);
  return {
    advice: elsewhere.length > 0 ? `Finish and merge ${elsewhere.join(', ')}.` : 'Every phase is finished.',
  };
}

function stepWithin(progress: Progress, plan: Plan): NextStep {
  const [refusal] = whyNotFinish(progress, plan);
  const { repo } = progress;
  if (!refusal)
    return { advice: `${plan.id} is verified and summed up.`, next: repo.command(`plan finish ${plan.id}`) };
  const advice = `${plan.id} is under way here. ${refusal.reason}.`;
  return /^[A-Z]/.test(refusal.fix) ? { advice: `${advice} ${refusal.fix}` } : { advice, next: refusal.fix };
}
