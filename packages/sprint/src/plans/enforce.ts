// What `uses: plan` asks of a change: whose plans it carries out, and whether it kept to their lists.
import { type Context, changedFiles, isWithinBoundary, textAt } from '@gstack/core';
import { activeKey } from './active.ts';
import { readCommits } from './commits.ts';
import { readPlan } from './load.ts';
import { eventsIn, type PlanEvent } from './records.ts';
import { agreedFiles, reachOf } from './scope.ts';
import type { Plan } from './types.ts';

export interface PlannedWork {
  /** The keys of all plans that the change has a part in. */
  involved: Set<string>;
  /** Each changed file that a commit made for some plans, with those plans' keys. */
  claims: { path: string; plans: string[] }[];
  events: PlanEvent[];
}

/** A commit belongs to the plans in its trailer; with none, to those that had started and not finished when it was made. */
export function plannedWork(context: Context): PlannedWork {
  const { repo, subject, base, content, files, shared } = context;
  const events = eventsIn(shared.withWaiting.recent());
  const commits =
    subject.heads.length > 0
      ? readCommits(repo, [...subject.heads, ...(base.commit ? [`^${base.commit}`] : [])])
      : [];
  const [head, merged] = subject.heads;
  if (subject.kind !== 'commit' && head && !merged) {
    const paths = changedFiles(repo, head, subject.tree, content).map(({ path }) => path);
    commits.push({ id: '', parents: [head], plans: [activeKey(repo.root) ?? []].flat(), files: paths });
  }

  const net = new Set(files.map(({ path }) => path));
  const openAfter = new Map<string, Set<string>>();
  const work: PlannedWork = { involved: new Set(), claims: [], events };
  for (const commit of commits) {
    const told = (...results: string[]) =>
      events
        .filter(({ path, record }) => results.includes(record.result) && commit.files.includes(path))
        .map(({ record }) => record.plan);
    const open = new Set([
      ...commit.parents.flatMap((parent) => [...(openAfter.get(parent) ?? [])]),
      ...told('started'),
    ]);
    for (const key of told('finished', 'stopped')) open.delete(key);
    const plans = commit.plans.length > 0 ? commit.plans : [...open];
    const paths = plans.length > 0 ? commit.files.filter((path) => net.has(path)) : [];
    work.claims.push(...paths.map((path) => ({ path, plans })));
    if (paths.length > 0) for (const key of plans) work.involved.add(key);
    openAfter.set(commit.id, open);
  }
  return work;
}

/** The files that lie outside the list of every plan that they were changed for. */
export function outsideTheirLists(
  context: Context,
  { claims, events }: PlannedWork,
  plans: Plan[],
): { path: string; plan: Plan }[] {
  const reaches = new Map(
    plans.map((plan) => [plan.key, reachOf(plan, agreedFiles(plan, events, listInBase(context, plan)))]),
  );
  const outside = claims.flatMap(({ path, plans: keys }) => {
    const own = plans.filter(({ key }) => keys.includes(key));
    const allowed = keys.some((key) => isWithinBoundary(reaches.get(key) ?? { paths: [] }, path));
    return own[0] && !allowed ? [[path, { path, plan: own[0] }] as const] : [];
  });
  return [...new Map(outside).values()];
}

// With no record of the start, the base's copy of the plan is the agreed one: the change may have edited its own.
function listInBase({ repo, base }: Context, plan: Plan): string[] {
  const text = textAt(repo, base.tree, plan.file);
  return (text === undefined ? plan : (readPlan(plan.file, text).plan ?? plan)).files;
}
