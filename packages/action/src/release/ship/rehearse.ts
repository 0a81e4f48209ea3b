import {
  assess,
  assessProtected,
  blockers,
  checksToRun,
  findCheck,
  isMechanical,
  listSome,
  PrivateIndex,
  plural,
} from '@gstack/core';
import { bodyOf } from './body.ts';
import { describePlan, planFor } from './bump.ts';
import { measuresCoverage } from './coverage.ts';
import { type Outcome, whyNoPull } from './publish.ts';
import type { Shipment } from './shipment.ts';
import { commitsBehind, conflictsWithTrunk } from './trunk.ts';
import { commitMessage, hasStaged, requireChange, takeWork } from './work.ts';

/** `--dry-run`: says what each step would do. It fetches the trunk, and changes nothing else. */
export async function rehearse(shipment: Shipment): Promise<Outcome> {
  const { repo, policy, steps, remotes, branch, trunkName } = shipment;
  const context = await takeWork(shipment, PrivateIndex.of(repo));
  requireChange(shipment, context);
  const behind = commitsBehind(shipment);
  const conflicts = behind > 0 ? conflictsWithTrunk(shipment) : [];
  const clash = conflicts.length > 0 ? `, with conflicts in ${listSome(conflicts, 10)}` : '';
  if (behind > 0)
    steps.add('trunk', 'planned', `merge ${plural(behind, 'commit')} from ${trunkName}${clash}`);
  else steps.add('trunk', 'skipped', `up to date with ${trunkName}`);

  const plan = planFor(shipment, context);
  const edits = plan.edits.length > 0;
  steps.add('version', edits ? 'planned' : 'skipped', describePlan(plan));
  const verdict = assess(context, 'merge');
  const required = policy.checks.filter(({ id }) =>
    verdict.checks.some((line) => line.id === id && line.state !== 'skipped'),
  );
  const due = (edits || behind > 0 ? required.filter(isMechanical) : checksToRun(context, verdict)).map(
    ({ id }) => id,
  );
  const lacking = blockers(assess(context, 'push')).filter(
    ({ id, reads }) => !reads && !isMechanical(findCheck(policy, id)),
  );
  const stops = lacking.length > 0 ? `; then stop for ${lacking.map(({ id }) => id).join(', ')}` : '';
  steps.add(
    'checks',
    due.length > 0 || stops ? 'planned' : 'skipped',
    `${due.length > 0 ? `run ${due.join(', ')}` : 'nothing to run'}${stops}`,
  );
  if (policy.checks.some(measuresCoverage)) steps.add('coverage', 'planned', `compare with ${trunkName}`);
  else steps.add('coverage', 'skipped', 'no check reports it');
  if (edits || hasStaged(context)) steps.add('commit', 'planned', commitMessage(shipment, context, plan));
  else steps.add('commit', 'skipped', 'nothing is waiting');
  steps.add('push', 'planned', `to ${remotes.push}/${branch}`);
  const obstacle = whyNoPull(shipment);
  steps.add(
    'pull request',
    obstacle ? 'skipped' : 'planned',
    obstacle ?? `open or update it, into ${shipment.target}`,
  );
  return {
    version: plan.version,
    title: shipment.title(context),
    body: bodyOf(shipment, context, { verdict: assessProtected(context), version: plan.version }),
  };
}
