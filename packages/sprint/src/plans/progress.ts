import {
  findCommit,
  listTree,
  localTrust,
  once,
  policyBase,
  type Repo,
  remembered,
  stateAt,
} from '@gstack/core';
import { activeEverywhere, branchOf, unmergedBranches } from './active.ts';
import { openPlanning } from './check.ts';
import { isPlan, type PlanGraph } from './graph.ts';
import { type PlanEvent, planEvents, recordsOf } from './records.ts';
import { PlanningFiles } from './source.ts';
import { isEmptySummary } from './summary.ts';
import { type Phase, PLANNING_FOLDER, type Plan } from './types.ts';

export type PlanState = 'finished' | 'started' | 'ready' | 'waiting';

/** Where each plan stands, rebuilt from the files and the ledger. Nothing else is kept. */
export class Progress {
  readonly repo: Repo;
  readonly graph: PlanGraph;
  readonly events: PlanEvent[];
  private readonly done = new Map<Plan | Phase, boolean>();
  private readonly byPlan = new Map<string, PlanEvent[]>();

  constructor(repo: Repo, graph: PlanGraph, events: PlanEvent[]) {
    this.repo = repo;
    this.graph = graph;
    this.events = events;
    for (const event of events) remembered(this.byPlan, event.record.plan, () => []).push(event);
  }

  static async of(repo: Repo): Promise<Progress> {
    return new Progress(repo, openPlanning(repo.root), planEvents(repo, await localTrust(repo)));
  }

  readonly active = once(() => activeEverywhere(this.repo));

  private readonly unmerged = once(() => unmergedBranches(this.repo));

  // Work from before the policy has no records, and is taken at its summary's word.
  private readonly predates = once(() => {
    const head = findCommit(this.repo, 'HEAD');
    const adopted = head && policyBase(this.repo, head).commit;
    const paths = adopted
      ? new Set(listTree(this.repo, adopted, { paths: [PLANNING_FOLDER] }).map(({ path }) => path))
      : undefined;
    return (path: string) => paths?.has(path) ?? true;
  });

  private hasBeen(plan: Plan, result: 'started' | 'finished'): boolean {
    return recordsOf(this.byPlan.get(plan.key) ?? [], plan, result).length > 0;
  }

  /** How far the plan's own branch has come, while HEAD lacks its work. */
  onItsBranch(plan: Plan): 'started' | 'finished' | undefined {
    if (!this.unmerged().has(branchOf(plan)) || this.isFinished(plan)) return undefined;
    const summed =
      !this.active().has(plan.key) && stateAt(this.repo, `refs/heads/${branchOf(plan)}`, plan.summaryFile);
    return summed ? 'finished' : 'started';
  }

  isFinished(node: Plan | Phase): boolean {
    return remembered(this.done, node, () => {
      if (!isPlan(node)) {
        const plans = this.graph.plansIn(node.key);
        return plans.length > 0
          ? plans.every((plan) => this.isFinished(plan))
          : node.ticked || this.graph.planning.archived.has(node.key);
      }
      if (!node.hasSummary) return false;
      // An audit may find later that a threat is not closed after all.
      if (this.hasBeen(node, 'finished')) return node.threatsOpen.length === 0;
      const summary = () => new PlanningFiles(this.repo.root).start(node.summaryFile);
      return (
        !this.byPlan.get(node.key)?.some(({ record }) => record.result === 'started') &&
        this.predates()(node.summaryFile) &&
        !isEmptySummary(summary())
      );
    });
  }

  /** What a plan, or the start of a phase, still waits for. */
  waitingFor(node: Plan | Phase): (Plan | Phase)[] {
    return (isPlan(node) ? this.graph.waitsFor(node) : this.graph.phasesBefore(node.key)).filter(
      (each) => !this.isFinished(each),
    );
  }

  stateOf(plan: Plan): PlanState {
    if (this.isFinished(plan)) return 'finished';
    if (this.active().has(plan.key) || this.hasBeen(plan, 'started') || this.onItsBranch(plan))
      return 'started';
    return this.waitingFor(plan).length > 0 ? 'waiting' : 'ready';
  }
}

export function nameOf(node: Plan | Phase): string {
  return isPlan(node) ? node.id : `phase ${node.key}`;
}
