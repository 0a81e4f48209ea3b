import { sha256 } from '../digest.ts';
import type { Repo } from '../git/repo.ts';
import { LEDGER_FOLDER, RECORD_SUFFIX } from '../paths.ts';
import { pause, writeAtomic } from '../system/files.ts';
import { sealEnvelope } from './envelope.ts';
import { machineKey, personalKey } from './keys.ts';
import { type LedgerRecord, PURPOSE, purposeOf } from './record.ts';

export interface Written {
  path: string;
  /** False when git could not take it, as in a sandbox where `.git` is read-only. It counts locally all the same. */
  staged: boolean;
}

/** Signs a record that CI cannot rerun, writes it to the tracked ledger, and stages it. */
export async function shareRecord(repo: Repo, record: LedgerRecord): Promise<Written> {
  const personal = purposeOf(record) === PURPOSE.approvals ? personalKey(repo) : undefined;
  const { withSecretsMasked } = await import('./mask.ts');
  const line = sealEnvelope(withSecretsMasked(record), [...(personal ? [personal] : []), await machineKey()]);
  const stamp = record.time.replace(/\D/g, '').slice(0, 14);
  const path = `${LEDGER_FOLDER}/${record.check}.${stamp}.${sha256(line).slice(0, 12)}${RECORD_SUFFIX}`;
  // The draft lies in an ignored folder, so a kill leaves nothing that could be committed.
  writeAtomic(repo.path(path), line, { draftFolder: repo.cacheFolder() });
  const staged = stageFiles(repo, [path]);
  // git now notes the folder's tree in its index. Otherwise each gate would rebuild it, from every record.
  if (staged) repo.git.attempt(['write-tree'], { finish: true });
  return { path, staged };
}

/** Waits its turn while another git holds the index. */
export function stageFiles(repo: Repo, paths: string[]): boolean {
  const args = ['update-index', '--add', '--remove', '-z', '--stdin'];
  for (let tries = 0; tries < 60; tries++) {
    const { status, stderr } = repo.git.attempt(args, {
      input: paths.map((path) => `${path}\0`).join(''),
      finish: true,
    });
    if (status === 0 || !stderr.includes('File exists')) return status === 0;
    pause(20 + Math.random() * 60);
  }
  return false;
}
