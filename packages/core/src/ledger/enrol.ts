import { userInfo } from 'node:os';
import { GstackError } from '../errors.ts';
import type { Repo } from '../git/repo.ts';
import { SIGNERS_FILE } from '../paths.ts';
import { readText, writeAtomic } from '../system/files.ts';
import { lineEndOf } from '../text.ts';
import { machineKey, personalKey } from './keys.ts';
import { PURPOSE, type Purpose } from './record.ts';
import { isTrustedFor, parseSigners, type SignerEntry, signerLine } from './signers.ts';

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

/** Adds the keys that the signers file lacks, and returns them. With `widen`, also those that it trusts for less. */
export function addSigners(repo: Repo, enrolments: Enrolment[], { widen = false } = {}): Enrolment[] {
  const text = signersText(repo) ?? HEADER;
  const { entries } = parseSigners(text);
  const added = enrolments.filter(({ publicKey, purposes }) => {
    const own = entries.filter((entry) => entry.publicKey === publicKey);
    const isTrusted = (purpose: Purpose) => own.some((entry) => isTrustedFor(entry, purpose));
    return widen ? !purposes.every(isTrusted) : own.length === 0;
  });
  const lineEnd = lineEndOf(text);
  const lines = added.map((each) => signerLine(each.principal, each.publicKey, each.purposes) + lineEnd);
  if (added.length > 0) writeSigners(repo, text.replace(/(?<=[^\n])$/, lineEnd) + lines.join(''));
  return added;
}

export function removeSigners(repo: Repo, entries: SignerEntry[]): void {
  const gone = new Set(entries.map(({ line }) => line));
  const lines = (signersText(repo) ?? '').split(/(?<=\n|\r(?!\n))/);
  writeSigners(repo, lines.filter((_, at) => !gone.has(at + 1)).join(''));
}

// Writing back what was not read as UTF-8 would ruin every line.
function signersText(repo: Repo): string | undefined {
  const text = readText(repo.path(SIGNERS_FILE));
  if (!text?.includes('\0')) return text;
  throw new GstackError('input', `${SIGNERS_FILE} is not UTF-8 text.`, { fix: 'Save it as UTF-8.' });
}

function writeSigners(repo: Repo, text: string): void {
  writeAtomic(repo.path(SIGNERS_FILE), text, { draftFolder: repo.cacheFolder() });
}
