import { LIMITS, tooLarge } from '../limits.ts';
import type { Signer } from './keys.ts';
import { type LedgerRecord, purposeOf } from './record.ts';
import { fingerprint, verifySsh } from './sshsig.ts';
import { readStatement, writeStatement } from './statement.ts';

const PAYLOAD_TYPE = 'application/vnd.in-toto+json';
const NOT_BASE64 = /[^\w+/=-]/;
const MOST_SIGNATURES = 8;

interface Signature {
  keyid: string;
  sig: string;
}

/** A well-formed record. Its signatures have not been checked. */
export interface Envelope {
  record: LedgerRecord;
  payload: Buffer;
  signatures: Signature[];
}

/** The bytes that DSSE signs. */
export function preAuthEncoding(payload: Buffer, type = PAYLOAD_TYPE): Buffer {
  return Buffer.concat([
    Buffer.from(`DSSEv1 ${Buffer.byteLength(type)} ${type} ${payload.length} `),
    payload,
  ]);
}

function serialise(payload: string, signatures: Signature[]): string {
  return JSON.stringify({
    payloadType: PAYLOAD_TYPE,
    payload,
    signatures: signatures.map(({ keyid, sig }) => ({ keyid, sig })),
  });
}

export function sealEnvelope(record: LedgerRecord, signers: Signer[]): string {
  const payload = writeStatement(record);
  const signatures = signers.map((signer) => ({
    keyid: fingerprint(signer.publicKey),
    sig: Buffer.from(signer.sign(preAuthEncoding(payload), purposeOf(record))).toString('base64'),
  }));
  const line = `${serialise(payload.toString('base64'), signatures)}\n`;
  if (line.length > LIMITS.recordBytes) throw tooLarge(`The record of ${record.check}`, LIMITS.recordBytes);
  return line;
}

/**
 * Undefined for anything but a record exactly as gstack writes it. Records are left out of what is
 * tested and reviewed, so there must be no room in one for code.
 */
export function openEnvelope(bytes: Buffer): Envelope | undefined {
  if (bytes.length > LIMITS.recordBytes) return undefined;
  try {
    const line = bytes.toString().trim();
    const { payload, signatures } = JSON.parse(line) as { payload: string; signatures: Signature[] };
    const words = [payload, ...signatures.flatMap(({ keyid, sig }) => [keyid.replace(/^SHA256:/, ''), sig])];
    const exact = line === serialise(payload, signatures) && signatures.length <= MOST_SIGNATURES;
    if (!exact || words.some((word) => typeof word !== 'string' || NOT_BASE64.test(word))) return undefined;
    const body = Buffer.from(payload, 'base64');
    const record = readStatement(JSON.parse(body.toString()));
    return record && { record, payload: body, signatures };
  } catch {
    return undefined;
  }
}

/** The public keys whose signatures hold. */
export function signingKeys({ record, payload, signatures }: Envelope): string[] {
  const message = preAuthEncoding(payload);
  return signatures.flatMap(
    ({ sig }) => verifySsh(message, purposeOf(record), Buffer.from(sig, 'base64').toString()) ?? [],
  );
}
