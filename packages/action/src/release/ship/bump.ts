import { statSync } from 'node:fs';
import { runFixers } from '@gstack/checks';
import {
  type Context,
  diffTrees,
  type FileChange,
  listSome,
  modeOf,
  type Repo,
  stateAt,
  stateOf,
  textOfState,
  writeAtomic,
} from '@gstack/core';
import { type Edit, planRelease, type ReleasePlan } from './edits.ts';
import { extendReviews } from './extend.ts';
import type { Shipment } from './shipment.ts';
import { MANIFESTS } from './versions.ts';

export function planFor(shipment: Shipment, context: Context): ReleasePlan {
  const { repo, policy, notes } = shipment;
  if (policy.release?.version === false) return { edits: [], note: 'the policy turns it off' };
  return planRelease({
    repo,
    tree: context.subject.tree,
    base: shipment.base,
    messages: shipment.messages(context),
    notes,
    given: shipment.options,
  });
}

export function describePlan({ version, edits, note }: ReleasePlan): string {
  const files = listSome(
    edits.map(({ path }) => path),
    5,
  );
  if (!version) return files ? `${note}; an entry in ${files}` : (note ?? '');
  return files ? `${version} in ${files}` : `already ${version}`;
}

/** Makes and stages the edits. */
export async function bump(shipment: Shipment): Promise<ReleasePlan> {
  const { repo, steps } = shipment;
  const before = await runFixers(await shipment.staged(), steps.watcher);
  const plan = planFor(shipment, before);
  if (plan.edits.length === 0) {
    steps.add('version', 'skipped', describePlan(plan));
    return plan;
  }

  // The record comes first: a kill after the edits would otherwise leave them looking like someone else's.
  const extended = await extendReviews(
    before,
    plan.edits.map((edit) => changeOf(repo, before, edit)),
  );
  for (const { path, text } of plan.edits)
    writeAtomic(repo.path(path), text, {
      mode: statSync(repo.path(path)).mode,
      draftFolder: repo.cacheFolder(),
    });
  const paths = plan.edits.map(({ path }) => path);
  repo.git.text(['add', '--update', '--', ...paths], { finish: true });

  const bumped = paths.some((path) => MANIFESTS.includes(path));
  shipment.note({ madeVersion: bumped ? plan.version : undefined, madeEntry: plan.edits[0]?.made });

  const edited = await shipment.staged();
  const formatted = await runFixers(edited, steps.watcher);
  const tidied = diffTrees(repo, edited.subject.tree, formatted.subject.tree, paths);
  await extendReviews(
    edited,
    tidied.filter((change) => keepsTheWords(repo, change)),
  );
  const covered = extended.length > 0 ? `; extended ${extended.join(', ')} over it` : '';
  steps.add('version', 'done', describePlan(plan) + covered);
  return plan;
}

function changeOf(repo: Repo, { subject }: Context, { path, text }: Edit): FileChange {
  const from = stateAt(repo, subject.tree, path);
  const id = repo.git.text(['hash-object', `--path=${path}`, '--stdin'], { input: text });
  return { path, from, to: stateOf(modeOf(from), id) };
}

/** A formatter may lay the new lines out, and no more. */
function keepsTheWords(repo: Repo, { from, to }: FileChange): boolean {
  const [before, after] = [from, to].map((state) => textOfState(repo, state)?.replace(/[\s*_\\=#-]+/g, ''));
  return modeOf(from) === modeOf(to) && before === after;
}
