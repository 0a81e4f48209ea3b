import { lstatSync, readFileSync } from 'node:fs';
import { LIMITS, sizeText } from '../limits.ts';
import { unlessMissing } from '../system/files.ts';
import { type Envelope, openEnvelope } from './envelope.ts';
import type { LedgerRecord } from './record.ts';
import { type Trust, type Verification, verifyEnvelope } from './trust.ts';

/** One file of the ledger. Its signature is checked when it is first needed. */
export class Entry {
  /** From the top of the working tree. */
  readonly path: string;
  readonly envelope: Envelope | undefined;
  private readonly trust: Trust;
  private verification: Verification | undefined;

  constructor(path: string, source: Buffer | Envelope | undefined, trust: Trust) {
    this.path = path;
    this.envelope = Buffer.isBuffer(source) ? openEnvelope(source) : source;
    this.trust = trust;
  }

  /** What it claims, trusted or not. */
  get record(): LedgerRecord | undefined {
    return this.envelope?.record;
  }

  verify(): Verification {
    this.verification ??= this.envelope
      ? verifyEnvelope(this.envelope, this.trust)
      : {
          trusted: false,
          why: `was altered or is over the limit of ${sizeText(LIMITS.recordBytes)}, and cannot be read`,
        };
    return this.verification;
  }

  /** A sentence on why it does not count, or undefined when it does. */
  fault(): string | undefined {
    const verification = this.verify();
    return verification.trusted ? undefined : `${this.path} ${verification.why}`;
  }
}

/** Undefined when the file is not there. What cannot be a record reads as empty. */
export function readRecordFile(path: string): Buffer | undefined {
  return unlessMissing(() => {
    const stat = lstatSync(path);
    return stat.isFile() && stat.size <= LIMITS.recordBytes ? readFileSync(path) : Buffer.alloc(0);
  });
}
