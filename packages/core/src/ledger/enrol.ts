import { userInfo } from 'node:os';
import type { Repo } from '../git/repo.ts';
import { SIGNERS_FILE } from '../paths.ts';
import { readText, writeAtomic } from '../system/files.ts';
import { machineKey, personalKey } from './keys.ts';
import { PURPOSE, type Purpose } from './record.ts';
import { parseSigners, type SignerEntry, signerLine } from './signers.ts';

const HEADER = `# The keys whose signatures CI trusts, in OpenSSH's allowed-signers format.
# gstack-record covers reviews by agents; gstack-approval covers a person's approvals and waivers.
`;

export interface Enrolment {
  principal: string;
  publicKey: string;
  purposes: Purpose[];
}

/** This machine's key; and the person's own SSH key, which then is the only one trusted for approvals. */
export async function ownEnrolments(repo: Repo): Promise<Enrolment[]> {
  const principal = (repo.config('user.email') || userInfo().username).replace(/[\s,"#]/g, '_');
  const { publicKey } = await machineKey();
  const personal = personalKey(repo);
  if (!personal) return [{ principal, publicKey, purposes: [PURPOSE.records, PURPOSE.approvals] }];
  return [
    { principal, publicKey, purposes: [PURPOSE.records] },
    { principal, publicKey: personal.publicKey, purposes: [PURPOSE.approvals] },
  ];
}

/** Adds the keys that the signers file lacks, and returns them. */
export function addSigners(repo: Repo, enrolments: Enrolment[]): Enrolment[] {
  const text = readText(repo.path(SIGNERS_FILE)) ?? HEADER;
  const listed = new Set(parseSigners(text).entries.map(({ publicKey }) => publicKey));
  const added = enrolments.filter(({ publicKey }) => !listed.has(publicKey));
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const lines = added.map((each) => signerLine(each.principal, each.publicKey, each.purposes) + lineEnd);
  if (added.length > 0)
    writeAtomic(repo.path(SIGNERS_FILE), text.replace(/(?<=[^\n])$/, lineEnd) + lines.join(''));
  return added;
}

export function removeSigners(repo: Repo, entries: SignerEntry[]): void {
  const gone = new Set(entries.map(({ line }) => line));
  const lines = (readText(repo.path(SIGNERS_FILE)) ?? '').split(/(?<=\n|\r(?!\n))/);
  writeAtomic(repo.path(SIGNERS_FILE), lines.filter((_, at) => !gone.has(at + 1)).join(''));
}
