// Brings the trunk into the branch, by a merge: it rewrites nothing, so it never needs a forced push.
import { writeFileSync } from 'node:fs';
import { decode, listSome, mergeHeads, plural, type Repo, replayBytes } from '@gstack/core';
import { commitsOver } from '../remotes.ts';
import { Stopped } from '../steps.ts';
import { CHANGELOG_NAME, Changelog } from './changelog.ts';
import { commitStaged } from './commit.ts';
import { nameFor, releaseFiles } from './edits.ts';
import type { Shipment } from './shipment.ts';
import { MANIFESTS, versionIn, withVersion } from './versions.ts';

export function commitsBehind({ repo, base, head }: Shipment): number {
  return commitsOver(repo, base, head);
}

/** The files in which a merge would conflict. It merges nothing. */
export function conflictsWithTrunk({ repo, base }: Shipment): string[] {
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', 'HEAD', base];
  return repo.store().attempt(args).stdout.toString().split('\0').slice(1).filter(Boolean);
}

export async function mergeTrunk(shipment: Shipment): Promise<void> {
  const { repo, trunkName, steps, base, branch } = shipment;
  const behind = commitsBehind(shipment);
  const message = `Merge branch '${shipment.target}' into ${branch}`;
  const args = [
    'merge',
    '--ff',
    '--commit',
    '--no-squash',
    '--no-autostash',
    '--no-overwrite-ignore',
    '-m',
    message,
    base,
  ];
  const { status, stdout, stderr } = repo.git.attempt(args);
  if (status !== 0 && mergeHeads(repo).length === 0)
    throw new Stopped({
      step: 'trunk',
      reason: `git could not merge ${trunkName}`,
      output: `${stdout}${stderr}`,
    });
  if (status !== 0) requireResolved(shipment);
  await shipment.reloadPolicy();
  if (status !== 0) await commitStaged(shipment, 'trunk');
  else steps.add('trunk', 'done', `merged ${plural(behind, 'commit')} from ${trunkName}`);
}

/** Stops while a file is in conflict, or was staged with its conflict markers. */
export function requireResolved(shipment: Shipment): void {
  const { repo } = shipment;
  const unmerged = () => repo.git.fields(['diff', '--name-only', '--diff-filter=U', '-z']);
  const merging = mergeHeads(repo);
  if (merging.includes(shipment.base) && !shipment.options.dryRun) takeBackRelease(shipment, unmerged());
  const [ours = [], theirs = []] =
    merging.length > 0 ? ['HEAD', ...merging].map((side) => markedFiles(repo, side)) : [];
  const files = [...new Set([...unmerged(), ...ours.filter((path) => theirs.includes(path))])];
  if (files.length === 0) return;
  throw new Stopped({
    step: 'trunk',
    reason: `${plural(files.length, 'conflict')}: ${listSome(files, 10)}`,
    fix: `Resolve ${files.length > 1 ? 'them' : 'it'}, then run: git add ${files.map((path) => repo.shellPath(path)).join(' ')} && ${repo.command('ship')}`,
    undo: merging.length > 0 ? 'git merge --abort' : undefined,
  });
}

function markedFiles(repo: Repo, side: string): string[] {
  return repo.git.fields(['diff', '--name-only', '-z', '--diff-filter=d', '-G^(<{7}|>{7}) ', side, '--']);
}

/**
 * Two branches that each bump the version always collide. Where nothing else does, this branch's bump is
 * taken back, and is made again on top of the trunk's.
 */
function takeBackRelease(shipment: Shipment, unmerged: string[]): void {
  const { repo } = shipment;
  const files = releaseFiles(repo, 'HEAD');
  const blob = (name: string) => repo.git.attempt(['cat-file', '--filters', name]).stdout;
  const start =
    unmerged.some((path) => files.has(path)) && repo.git.text(['merge-base', 'HEAD', 'MERGE_HEAD']);
  const manifest = start && MANIFESTS.find((path) => versionIn(path, decode(blob(`HEAD:${path}`))));
  if (!manifest) return;
  const [released, own] = [start, 'HEAD'].map((side) =>
    versionIn(manifest, decode(blob(`${side}:${manifest}`))),
  );
  if (!released || !own || released === own) return;

  // A file without markers has been resolved by hand.
  for (const path of unmerged.filter((each) => /^<{7} /m.test(files.get(each) ?? ''))) {
    const ours = blob(`:2:${path}`).toString();
    const log = CHANGELOG_NAME.test(path) ? new Changelog(ours) : undefined;
    const changelog = log?.bodyOf(own);
    log?.remove(own);
    const without =
      log?.text() ?? withVersion(path, ours, { name: nameFor(path, files), from: [own], to: released });
    const merged = replayBytes(
      repo,
      { from: blob(`:1:${path}`), to: blob(`:3:${path}`) },
      Buffer.from(without),
    );
    if (!merged) continue;
    if (changelog) shipment.note({ changelog });
    writeFileSync(repo.path(path), merged);
    repo.git.text(['add', '--', path], { finish: true });
  }
}
