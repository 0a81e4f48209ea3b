import {
  Content,
  changedFiles,
  findCommit,
  isLockfile,
  isWithinBoundary,
  LEDGER_FOLDER,
  listSome,
  PLAN_TRAILER,
  readText,
  SPRINTS_FOLDER,
  widenCommand,
  worktreeSubject,
} from '@gstack/core';
import { activeKey, deactivate } from './active.ts';
import { refuseBroken } from './check.ts';
import { commitsOf } from './commits.ts';
import { nameOf, type Progress } from './progress.ts';
import { recordEvent } from './records.ts';
import { agreedFiles, droppedPromises, reachOf } from './scope.ts';
import type { Refusal } from './start.ts';
import { summaryFaults } from './summary.ts';
import { termsOf } from './terms.ts';
import { PLANNING_FOLDER, type Plan } from './types.ts';
import { verificationOf, verifiedContent } from './verify.ts';

const isNote = (path: string) =>
  [PLANNING_FOLDER, LEDGER_FOLDER, SPRINTS_FOLDER].some((folder) => path.startsWith(`${folder}/`));

/** All that stands between a plan and its end, in the order in which to mend it. */
export function whyNotFinish(progress: Progress, plan: Plan): Refusal[] {
  const { repo, graph, events } = progress;
  refuseBroken(repo, graph, plan);
  const refusals: Refusal[] = [];
  const refuse = (items: string[], reason: string, fix: string) => {
    if (items.length > 0) refusals.push({ reason: `${reason}: ${listSome(items, 8)}`, fix });
  };
  const head = findCommit(repo, 'HEAD');
  const commits = head ? commitsOf(repo, [plan]) : [];
  const touched = [...new Set(commits.flatMap(({ files }) => files))];
  const work = touched.filter((path) => !isNote(path));
  const reach = reachOf(plan, agreedFiles(plan, events));
  const { tree } = worktreeSubject(repo);
  const differing = (from: string) =>
    changedFiles(repo, from, tree, new Content(repo, tree))
      .map(({ path }) => path)
      .filter((path) => !isNote(path));
  // A file that was changed and put back is not the plan's work.
  const net = new Set(commits[0]?.parents[0] ? differing(commits[0].parents[0]) : work);

  refuse(progress.waitingFor(plan).map(nameOf), 'It depends on unfinished work', repo.command('next'));
  refuse(head ? differing(head) : [], 'This work is not committed', 'Commit it, or remove it.');
  if (work.length === 0 && plan.files.length > 0) {
    refusals.push({
      reason: `No commit with the trailer "${PLAN_TRAILER}: ${plan.id}" changes any file`,
      fix: repo.command(`plan ${activeKey(repo.root) === plan.key ? 'brief' : 'start'} ${plan.id}`),
    });
  }
  const outside = work.filter((path) => net.has(path) && !isWithinBoundary(reach, path));
  refuse(outside, 'Its commits change files outside its list', widenCommand(repo, plan.id, outside));
  refuse(
    droppedPromises(plan, events),
    'These promises were changed or dropped after its start',
    repo.command(`plan amend ${plan.id} --reason 'Say why the plan was wrong'`),
  );
  refuse(
    plan.threatsOpen,
    'These threats are open',
    `Close each, and move it to threats_closed in ${plan.file}.`,
  );

  const latest = verificationOf(events, plan, verifiedContent(repo, plan));
  if (latest?.result !== 'verified') {
    const reason = latest
      ? `Its verification failed: ${latest.summary}`
      : 'It has not been verified on this content';
    refusals.push({ reason, fix: repo.command(`plan verify ${plan.id}`) });
  }
  const summary = readText(repo.path(plan.summaryFile));
  const changed = work.filter((path) => net.has(path) && !isLockfile(path));
  const faults =
    summary === undefined
      ? ['it does not exist']
      : summaryFaults(summary, { commits: commits.map(({ id }) => id), touched, changed });
  for (const fault of faults)
    refusals.push({ reason: `The summary will not do: ${fault}`, fix: `Write ${plan.summaryFile}.` });
  return refusals;
}

/** Records the end and lifts the freeze. Returns the command that commits the plan's documents. */
export async function finishPlan({ repo }: Progress, plan: Plan): Promise<string> {
  const commits = commitsOf(repo, [plan]);
  const files = [...new Set(commits.flatMap((commit) => commit.files))].filter((path) => !isNote(path));
  await recordEvent(repo, plan, {
    result: 'finished',
    summary: plan.title ?? plan.id,
    files,
    details: { terms: termsOf(plan), commits: commits.map(({ id }) => id) },
  });
  if (activeKey(repo.root) === plan.key) deactivate(repo);
  return `git add ${repo.shellPath(PLANNING_FOLDER)} && git commit -m 'docs: finish plan ${plan.id}' --trailer '${PLAN_TRAILER}: ${plan.id}'`;
}
