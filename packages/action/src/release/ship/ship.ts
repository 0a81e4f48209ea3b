import { runGate } from '@gstack/checks';
import {
  assessProtected,
  blockers,
  type Context,
  listSome,
  mergeHeads,
  type Policy,
  type Repo,
  type Verdict,
} from '@gstack/core';
import { type ReleaseStep, requireOpen, Steps, type Stop, type Watcher } from '../steps.ts';
import { bodyOf } from './body.ts';
import { bump } from './bump.ts';
import { commitStaged } from './commit.ts';
import { checkCoverage } from './coverage.ts';
import { type Outcome, openPull, push } from './publish.ts';
import { rehearse } from './rehearse.ts';
import { Shipment, type ShipOptions } from './shipment.ts';
import { commitsBehind, mergeTrunk, requireResolved } from './trunk.ts';
import { checkBump } from './versions.ts';
import { commitMessage, hasStaged, requireChange, takeWork } from './work.ts';

export type { ShipOptions };

export interface ShipResult extends Outcome {
  shipped: boolean;
  branch: string;
  steps: ReleaseStep[];
  stop?: Stop;
}

/** Every step looks at how things stand and does only what is missing, so it is safe to run again at any point. */
export async function ship(
  repo: Repo,
  policy: Policy,
  options: ShipOptions,
  watcher: Watcher,
): Promise<ShipResult> {
  checkBump(options.bump);
  const steps = new Steps(watcher);
  const shipment = new Shipment(repo, policy, options, steps);
  let outcome: Outcome = {};
  const stop = await steps.untilStopped(async () => {
    requireResolved(shipment);
    outcome = await (options.dryRun ? rehearse(shipment) : perform(shipment));
  });
  return { shipped: !stop && !options.dryRun, branch: shipment.branch, steps: steps.list, stop, ...outcome };
}

async function perform(shipment: Shipment): Promise<Outcome> {
  const { repo, steps } = shipment;
  let context = await takeWork(shipment);
  if (mergeHeads(repo).length > 0) await commitStaged(shipment, 'trunk');
  else if (commitsBehind(shipment) === 0)
    steps.add('trunk', 'skipped', `up to date with ${shipment.trunkName}`);
  // git cannot merge under staged work, and gstack never stashes.
  else if (hasStaged(context)) await commitStaged(shipment, 'commit', commitMessage(shipment, context));
  if (commitsBehind(shipment) > 0) await mergeTrunk(shipment);
  requireChange(shipment, await shipment.staged());

  const plan = await bump(shipment);
  context = await runEverything(shipment);
  const coverage = await checkCoverage(shipment, context);
  context = await shipment.staged();
  if (hasStaged(context)) await commitStaged(shipment, 'commit', commitMessage(shipment, context, plan));
  else steps.add('commit', 'skipped', 'nothing is waiting');

  // A hook of the project's own may have changed the commit, and gstack's hooks may not be live.
  const pushed = await runGate(await shipment.committed(), 'push', steps.watcher);
  requireOpen('push', pushed.verdict);
  push(shipment);
  const { version } = plan;
  const body = bodyOf(shipment, pushed.context, {
    verdict: assessProtected(pushed.context),
    version,
    coverage,
  });
  const title = shipment.title(pushed.context);
  return { version, title, body, pullRequest: await openPull(shipment, { title, body }) };
}

/** The push gate must open. Of the merge gate, only a failure stops: an approval needs the pull request first. */
async function runEverything(shipment: Shipment): Promise<Context> {
  const { steps } = shipment;
  const pushed = await runGate(await shipment.staged(), 'push', steps.watcher);
  requireOpen('checks', pushed.verdict);
  const { context, verdict } = await runGate(pushed.context, 'merge', steps.watcher);
  const failures: Verdict = { ...verdict, checks: verdict.checks.filter(({ state }) => state === 'failed') };
  requireOpen('checks', failures);
  const waiting = blockers(assessProtected(context)).map(({ id }) => id);
  steps.add(
    'checks',
    'done',
    waiting.length > 0
      ? `the push gate is open; the merge gate waits for ${listSome(waiting, 10)}`
      : 'the push and merge gates are open',
  );
  return context;
}
