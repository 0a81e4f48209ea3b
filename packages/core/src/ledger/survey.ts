// The whole ledger at once, for people. Gates never read it this way.
import { rmSync } from 'node:fs';
import { trunkRefs } from '../content/trunks.ts';
import { GstackError } from '../errors.ts';
import { listTree } from '../git/objects.ts';
import type { Repo } from '../git/repo.ts';
import { LEDGER_FOLDER } from '../paths.ts';
import type { Policy } from '../policy/types.ts';
import { Entry, readRecordFile } from './entry.ts';
import { LocalLedger } from './local.ts';
import { recordPaths } from './shared.ts';
import { localTrust } from './trust.ts';
import { stageFiles } from './write.ts';

/** Every record in the working tree, tracked and local, newest first. */
export async function allEntries(repo: Repo): Promise<Entry[]> {
  const trust = await localTrust(repo);
  const shared = recordPaths(repo).map((path) => new Entry(path, readRecordFile(repo.path(path)), trust));
  const timeOf = ({ record }: Entry) => record?.time ?? '';
  return [...shared, ...new LocalLedger(repo, trust).all()].sort((a, b) => (timeOf(a) < timeOf(b) ? 1 : -1));
}

/** Old records that every remote trunk has. Their work has been judged, and history keeps them. Those of plans say what is finished, and stay. */
export async function prunableRecords(repo: Repo, policy: Policy, olderThanMs: number): Promise<string[]> {
  const trunks = trunkRefs(repo, policy).filter(
    ({ remote, branch }) => remote && policy.trunks.includes(branch),
  );
  const held = trunks.map(
    ({ commit }) => new Set(listTree(repo, commit, { paths: [LEDGER_FOLDER] }).map(({ path }) => path)),
  );
  const old = (await allEntries(repo)).filter(
    ({ record }) => record && record.type !== 'plan' && Date.now() - Date.parse(record.time) > olderThanMs,
  );
  return old
    .map(({ path }) => path)
    .filter((path) => held.length > 0 && held.every((paths) => paths.has(path)));
}

export function removeRecords(repo: Repo, paths: string[]): void {
  for (const path of paths) rmSync(repo.path(path));
  if (paths.length === 0 || stageFiles(repo, paths)) return;
  throw new GstackError('git', 'The records are removed, but git could not stage that.', {
    fix: `git add --update ${repo.shellPath(LEDGER_FOLDER)}`,
  });
}
