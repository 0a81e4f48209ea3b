import { type CheckOf, type Finding, listSome, plural, widenCommand } from '@gstack/core';
import {
  checkPromises,
  openPlanning,
  outsideTheirLists,
  PLANNING_FOLDER,
  type Plan,
  plannedWork,
  recordsOf,
  structureProblems,
} from '@gstack/sprint';
import type { Job, JobResult } from '../job.ts';

export async function run(job: Job<CheckOf<'plan'>>): Promise<JobResult> {
  const { context } = job;
  const { repo, files } = context;
  const work = plannedWork(context);
  const changed = new Map(files.filter(({ to }) => to).map((file) => [file.path, file]));
  if (work.involved.size === 0 && !files.some(({ path }) => path.startsWith(`${PLANNING_FOLDER}/`))) {
    return { passed: true, summary: 'the change carries out no plan' };
  }

  const { folder, env } = job.workspace();
  const graph = openPlanning(folder, { cached: false });
  const isEnding = (plan: Plan) => changed.get(plan.summaryFile)?.from === '';
  const plans = graph.planning.plans.filter((plan) => work.involved.has(plan.key) || isEnding(plan));
  const findings: Finding[] = [];
  const add = (rule: string, file: string, message: string, more: Partial<Finding> = {}) =>
    findings.push({ rule, severity: 'high', file, message, ...more });

  for (const { severity, file, line, message } of structureProblems(graph)) {
    if (severity === 'error' && (changed.has(file) || plans.some((plan) => plan.file === file)))
      add('plan-invalid', file, message, { line });
  }
  for (const key of work.involved) {
    if (plans.some((plan) => plan.key === key) || graph.planning.archived.has(key)) continue;
    add('plan-missing', PLANNING_FOLDER, `Commits belong to the plan ${key}, which does not exist.`);
  }
  for (const { path, plan } of outsideTheirLists(context, work, plans)) {
    add('plan-scope', path, `It is outside the files of plan ${plan.id}.`, {
      fix: widenCommand(repo, plan.id, [path]),
    });
  }

  // A plan under way cannot keep its promises yet. At the merge it must.
  const output: string[] = [];
  for (const plan of plans.filter((each) => repo.ci || isEnding(each))) {
    const promises = await checkPromises(plan, { folder, env, timeoutMs: job.timeoutMs });
    for (const { text, detail, output: printed } of promises.filter(({ state }) => state === 'fails')) {
      add('plan-promise', plan.file, `${text}: ${detail}`);
      output.push(printed ?? '');
    }
    if (repo.ci && isEnding(plan) && recordsOf(work.events, plan, 'finished').length === 0) {
      add('plan-unfinished', plan.summaryFile, `No trusted record says that ${plan.id} is finished.`, {
        fix: repo.command(`plan finish ${plan.id}`),
      });
    }
  }
  const summary =
    findings.length > 0
      ? plural(findings.length, 'broken promise')
      : `kept to ${listSome(plans.map(({ id }) => id)) || 'its plans'}`;
  return { passed: findings.length === 0, findings, summary, output: output.join('') };
}
