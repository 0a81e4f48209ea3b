import { environmentIn } from '@gstack/checks';
import {
  decode,
  GstackError,
  LAUNCHER_FILE,
  LIMITS,
  listSome,
  plural,
  printable,
  readLimited,
  shellQuote,
  shortId,
} from '@gstack/core';
import {
  activeKey,
  amendPlan,
  deactivate,
  findPlan,
  finishPlan,
  keyOf,
  leadingNumber,
  type Plan,
  Progress,
  type Promised,
  parseAnswerJson,
  planKey,
  recordEvent,
  refuseBroken,
  startPlan,
  undoPlans,
  verifyPlan,
  whyNotFinish,
  whyNotStart,
  widenPlan,
} from '@gstack/sprint';
import { reportRefusals } from '../output/plans.ts';
import { quoteOutput } from '../output/progress.ts';
import { cyan, dim, green, red, yellow } from '../output/style.ts';
import { note, report } from '../output/terminal.ts';
import { type Json, openPlanned } from './reading.ts';

const TRUTH_TIMEOUT_MS = 600_000;

async function open(id: string | undefined): Promise<{ progress: Progress; plan: Plan }> {
  const progress = await Progress.of(openPlanned());
  const name = id ?? activeKey(progress.repo.root);
  if (!name)
    throw new GstackError('usage', 'No plan is under way in this worktree.', {
      fix: progress.repo.command('next'),
    });
  return { progress, plan: findPlan(progress.graph.planning, name) };
}

export async function start(id: string, options: Json & { worktree?: boolean }): Promise<void> {
  const { progress, plan } = await open(id);
  const refusal = whyNotStart(progress, plan, options.worktree ?? false);
  if (refusal) return reportRefusals(options, [refusal]);
  const { root, files } = await startPlan(progress, plan, options.worktree ?? false);
  const move = options.worktree ? `cd ${shellQuote(root)} && ` : '';
  const next =
    move + (move ? `${LAUNCHER_FILE} plan brief ${plan.id}` : progress.repo.command(`plan brief ${plan.id}`));
  report(options, { plan: plan.id, worktree: root, files, next }, () =>
    [
      `Started ${plan.id}. Edits are limited to ${printable(listSome(files, 12)) || 'its own documents'}.`,
      ...(move ? ["The new worktree has none of the project's dependencies: install them there."] : []),
      `Next: ${cyan(next)}`,
    ].join('\n'),
  );
}

export async function widen(id: string, paths: string[], options: Json & { reason: string }): Promise<void> {
  const { progress, plan } = await open(id);
  const added = await widenPlan(progress, plan, paths, reasonIn(options));
  report(
    options,
    { plan: plan.id, added },
    () => `${plan.id} may now edit ${printable(added.join(', '))}. The reason is recorded.`,
  );
}

export async function amend(id: string, options: Json & { reason: string }): Promise<void> {
  const { progress, plan } = await open(id);
  refuseBroken(progress.repo, progress.graph, plan);
  const dropped = await amendPlan(progress, plan, reasonIn(options));
  report(
    options,
    { plan: plan.id, dropped },
    () => `${plan.id} is held to its promises as they now stand. The reason is recorded.`,
  );
}

function reasonIn({ reason }: { reason: string }): string {
  if (reason.trim()) return reason.trim();
  throw new GstackError('usage', "A change to a plan's contract needs a reason.", {
    fix: 'Give one with --reason.',
  });
}

export async function stop(options: Json): Promise<void> {
  const repo = openPlanned();
  const key = activeKey(repo.root);
  // The plan's file may be gone, and its limits must be lifted all the same.
  if (key) {
    await recordEvent(repo, { key }, { result: 'stopped', summary: 'Put aside.' });
    deactivate(repo);
  }
  report(options, { stopped: Boolean(key) }, () =>
    key ? 'The plan is put aside. Start it again to go on.' : 'No plan is under way here.',
  );
}

export async function verify(id: string | undefined, options: Json & { evidence?: string }): Promise<void> {
  const { progress, plan } = await open(id);
  const { repo, graph } = progress;
  refuseBroken(repo, graph, plan);
  const evidence =
    options.evidence &&
    parseAnswerJson(decode(readLimited(options.evidence, LIMITS.answerBytes, 'The evidence')));
  const place = {
    folder: repo.root,
    env: environmentIn(repo.root),
    timeoutMs: TRUTH_TIMEOUT_MS,
    onTruth: ({ run = '' }) => note(dim(`gstack: running ${printable(run)}`)),
  };
  const result = await verifyPlan(progress, plan, place, evidence);
  const unproven = result.promises
    .filter(({ state }) => state === 'unproven')
    .map((promise) => [promise.id, 'what you saw']);
  const withEvidence = `echo '${JSON.stringify(Object.fromEntries(unproven))}' | ${repo.command(`plan verify ${plan.id} --evidence -`)}`;
  report(options, result, () =>
    [
      ...result.promises.flatMap(promiseLines),
      `${plan.id} ${result.passed ? green('is verified') : red('is not verified')}; see ${result.file}.`,
      ...(unproven.length > 0 ? [`Look at what no command checks, then: ${cyan(withEvidence)}`] : []),
    ].join('\n'),
  );
  process.exitCode = result.passed ? 0 : 1;
}

function promiseLines({ id, text, state, detail, output = '' }: Promised): string[] {
  const mark = { holds: green('✓'), fails: red('✗'), unproven: yellow('?') }[state];
  return [`${mark} ${id} ${printable(text)} ${dim(`(${printable(detail)})`)}`, ...quoteOutput(output)];
}

export async function finish(id: string | undefined, options: Json): Promise<void> {
  const { progress, plan } = await open(id);
  const again = progress.isFinished(plan) && activeKey(progress.repo.root) !== plan.key;
  const refusals = again ? [] : whyNotFinish(progress, plan);
  if (refusals.length > 0) return reportRefusals(options, refusals);
  const next = again ? progress.repo.command('next') : await finishPlan(progress, plan);
  report(
    options,
    { passed: true, plan: plan.id, next },
    () => `${plan.id} is finished.\nNext: ${cyan(next)}`,
  );
}

export async function undo(id: string, options: Json & { dryRun?: boolean }): Promise<void> {
  const progress = await Progress.of(openPlanned());
  const { graph } = progress;
  const inPhase = planKey(id) ? [] : graph.plansIn(keyOf(leadingNumber(id) ?? ''));
  const plans = inPhase.length > 0 ? inPhase : [findPlan(graph.planning, id)];
  const dependants = graph.dependants(plans).map((plan) => plan.id);
  if (dependants.length > 0)
    note(yellow(`gstack: these plans depend on it, and are left as they are: ${listSome(dependants, 12)}`));
  const result = undoPlans(progress, plans, options);
  if ('reason' in result) return reportRefusals(options, [result]);
  report(options, { ...result, dependants }, () => {
    const commits = `${plural(result.reverted.length, 'commit')} (${listSome(result.reverted.map(shortId), 8)})`;
    return result.commit
      ? `Reverted ${commits} in ${shortId(result.commit)}.`
      : `This would revert ${commits}.`;
  });
}
