import { remembered } from '@gstack/core';
import { Claims } from './claims.ts';
import { keyOf, leadingNumber, planKey } from './ids.ts';
import type { Phase, Plan, Planning } from './types.ts';

/** Which plans wait for which: by their own `depends_on`, by their phases' dependencies, and by lanes. */
export class PlanGraph {
  readonly planning: Planning;
  private readonly byKey: Map<string, Plan>;
  private readonly byPhase = new Map<string, Plan[]>();
  private readonly phases: Map<string, Phase>;

  constructor(planning: Planning) {
    this.planning = planning;
    this.byKey = new Map(planning.plans.map((plan) => [plan.key, plan]));
    this.phases = new Map(planning.phases.map((phase) => [phase.key, phase]));
    for (const plan of planning.plans) remembered(this.byPhase, plan.phase, () => []).push(plan);
  }

  plansIn(phase: string): Plan[] {
    return this.byPhase.get(phase) ?? [];
  }

  phase(key: string): Phase | undefined {
    return this.phases.get(key);
  }

  /** An entry names a plan, a plan of the same phase, or a whole phase. Undefined when it names nothing. */
  resolve(from: Plan, entry: string): Plan[] | undefined {
    const key = planKey(entry);
    if (key) return this.planAt(key);
    const number = leadingNumber(entry);
    if (!number) return undefined;
    const sibling = number === entry ? this.byKey.get(`${from.phase}-${keyOf(number)}`) : undefined;
    if (sibling && sibling !== from) return [sibling];
    const phase = keyOf(number);
    return phase !== from.phase && (this.phases.has(phase) || this.planning.archived.has(phase))
      ? this.plansIn(phase)
      : undefined;
  }

  private planAt(key: string): Plan[] | undefined {
    const plan = this.byKey.get(key);
    if (plan) return [plan];
    const [phase = ''] = key.split('-');
    const putAway =
      this.plansIn(phase).length === 0 &&
      (this.phases.get(phase)?.ticked || this.planning.archived.has(phase));
    return putAway || this.planning.archived.has(key) ? [] : undefined;
  }

  namedBy(plan: Plan): Plan[] {
    return plan.dependsOn.flatMap((entry) => this.resolve(plan, entry) ?? []);
  }

  /** The phases that must end first: those named, and the one before it in its lane. */
  phasesBefore(key: string): Phase[] {
    const phase = this.phases.get(key);
    if (!phase) return [];
    const lane = phase.lane ? this.planning.phases.filter((other) => other.lane === phase.lane) : [];
    const named = phase.dependsOn.flatMap((other) => this.phases.get(other) ?? []);
    return [...new Set([...named, ...lane.slice(0, lane.indexOf(phase)).slice(-1)])];
  }

  /** Every plan and phase after all that it waits for; and the cycles that stand in the way of that. */
  order(): { sorted: (Plan | Phase)[]; cycles: (Plan | Phase)[][] } {
    const sorted = new Set<Plan | Phase>();
    const cycles: (Plan | Phase)[][] = [];
    // By hand, since a chain of thousands of plans would overflow the call stack.
    for (const start of [...this.planning.plans, ...this.planning.phases]) {
      const trail = new Map([[start, sorted.has(start) ? [] : this.waitsFor(start)]]);
      const stack = [start];
      for (let top = stack.at(-1); top; top = stack.at(-1)) {
        const next = trail.get(top)?.shift();
        if (!next) {
          sorted.add(top);
          trail.delete(top);
          stack.pop();
        } else if (trail.has(next)) cycles.push([...stack.slice(stack.indexOf(next)), next]);
        else if (!sorted.has(next)) {
          trail.set(next, this.waitsFor(next));
          stack.push(next);
        }
      }
    }
    return { sorted: [...sorted], cycles };
  }

  /** As a node, a phase stands for its own end. */
  waitsFor(node: Plan | Phase): (Plan | Phase)[] {
    if (isPlan(node)) return [...this.namedBy(node), ...this.phasesBefore(node.phase)];
    return [...this.plansIn(node.key), ...this.phasesBefore(node.key)];
  }

  /** The plans that wait for any of these, however indirectly. */
  dependants(plans: Plan[]): Plan[] {
    const reached = new Set<Plan | Phase>(plans);
    for (const node of this.order().sorted)
      if (this.waitsFor(node).some((each) => reached.has(each))) reached.add(node);
    return [...reached].filter(isPlan).filter((plan) => !plans.includes(plan));
  }

  /** Each plan in the earliest wave after its dependencies in which no other plan shares a file with it. */
  waves(): Plan[][] {
    const waves: { plans: Plan[]; claims: Claims }[] = [];
    const endsAt = new Map<Plan | Phase, number>();
    for (const node of this.order().sorted) {
      let at = this.waitsFor(node).reduce((latest, each) => Math.max(latest, endsAt.get(each) ?? 0), 0);
      if (isPlan(node)) {
        while (waves[at]?.claims.clash(node.files)) at++;
        const wave = waves[at] ?? { plans: [], claims: new Claims() };
        waves[at++] = wave;
        wave.plans.push(node);
        wave.claims.add(node.files);
      }
      endsAt.set(node, at);
    }
    return waves.map(({ plans }) => plans);
  }
}

export function isPlan(node: Plan | Phase): node is Plan {
  return 'id' in node;
}
