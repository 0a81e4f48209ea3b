import { textAt } from '../git/objects.ts';
import type { Repo } from '../git/repo.ts';
import { SIGNERS_FILE } from '../paths.ts';
import { readText } from '../system/files.ts';
import { type Envelope, signingKeys } from './envelope.ts';
import { findMachineKey } from './keys.ts';
import { purposeOf } from './record.ts';
import { isTrustedFor, parseSigners, type SignerEntry } from './signers.ts';
import { fingerprint } from './sshsig.ts';

/** Whose signatures count. */
export interface Trust {
  signers: SignerEntry[];
  /** What is wrong with the signers file. */
  problem?: string;
  /** This machine's key counts locally, listed or not. */
  ownKey?: string;
  /** The moment at which keys must be valid. Default: now. */
  at?: number;
}

/** There is no principal for this machine's own key when it is not listed. */
export type Verification = { trusted: true; principal: string | undefined } | { trusted: false; why: string };

export async function localTrust(repo: Repo): Promise<Trust> {
  return { ...listedIn(readText(repo.path(SIGNERS_FILE))), ownKey: (await findMachineKey())?.publicKey };
}

/** The signers that a commit lists, and nobody else. */
export function trustAt(repo: Repo, commit: string): Trust {
  return listedIn(textAt(repo, commit, SIGNERS_FILE));
}

function listedIn(text = ''): Trust {
  const { entries, problem } = parseSigners(text);
  return { signers: entries, problem };
}

export function verifyEnvelope(envelope: Envelope, trust: Trust): Verification {
  const keys = signingKeys(envelope);
  const [first] = keys;
  if (!first) return { trusted: false, why: 'was altered after it was signed' };
  const purpose = purposeOf(envelope.record);
  const listed = trust.signers.filter(({ publicKey }) => keys.includes(publicKey));
  const principal = listed.find((entry) => isTrustedFor(entry, purpose, trust.at))?.principal;
  if (principal || keys.some((key) => key === trust.ownKey)) return { trusted: true, principal };
  const lack = listed.length > 0 ? `does not trust for ${purpose}` : 'does not list';
  const why = `is signed by a key that ${SIGNERS_FILE} ${lack} (${fingerprint(first)})`;
  return { trusted: false, why: trust.problem ? `${why}. That file ${trust.problem}` : why };
}
