import { Entry, once, type Records, remembered, type Trust } from '@gstack/core';
import type { Arrival, Stored, Trail } from './trail.ts';
import type { Testimony } from './types.ts';

/** One commit, and the records as its own signers judge them. */
export class Hearing {
  readonly trail: Trail;
  readonly arrival: Arrival;
  readonly trust: Trust;
  /** Set once the ledger alone has fallen short. */
  testimony: Testimony | undefined;
  readonly entries = new Map<Stored, Entry>();

  constructor(trail: Trail, arrival: Arrival, trust: Trust) {
    this.trail = trail;
    this.arrival = arrival;
    this.trust = trust;
  }

  entry(stored: Stored): Entry {
    return remembered(this.entries, stored, () => new Entry(stored.path, stored.envelope, this.trust));
  }

  readonly records: Records = {
    about: (digests) => this.trail.about(digests).map((stored) => this.entry(stored)),
    recent: once(() => this.trail.recordsNear(this.arrival).map((stored) => this.entry(stored))),
  };
}
