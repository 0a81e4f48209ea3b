import { identityOf, shapeOf } from './addresses.ts';

export interface Entry {
  url: string;
  depth: number;
  /** `button`: a button led here, and the page may need what the button left in memory. */
  via: 'start' | 'link' | 'button';
  /** Only an action showed the way here, so no other shard knows of it. */
  hidden?: boolean;
}

const SHARE = 10;

/** The pages still to visit, in an order that does not depend on which visit happened to end first. */
export class Frontier {
  private readonly known = new Set<string>();
  private readonly waiting = new Map<string, Entry>();
  private readonly takenByShape = new Map<string, number>();
  private allowance = SHARE;

  add(entry: Entry): void {
    const identity = identityOf(entry.url);
    const earlier = this.waiting.get(identity);
    const isBetter = earlier?.hidden && !entry.hidden;
    if (this.known.has(identity) && !isBetter) return;
    this.known.add(identity);
    this.waiting.set(identity, entry);
  }

  /** Notes a page that a redirect led to. False when it has a visit of its own. */
  claim(url: string): boolean {
    const identity = identityOf(url);
    return !this.known.has(identity) && Boolean(this.known.add(identity));
  }

  /** The next pages. Lookalikes wait after the first few, so that a calendar cannot crowd the site out. */
  take(most: number, maxDepth: number): Entry[] {
    const near = this.left().filter(({ depth }) => depth <= maxDepth);
    const round: Entry[] = [];
    for (const entry of near) {
      const taken = this.takenByShape.get(shapeOf(entry.url)) ?? 0;
      if (round.length >= most || (taken >= this.allowance && entry.via !== 'start')) continue;
      this.takenByShape.set(shapeOf(entry.url), taken + 1);
      this.waiting.delete(identityOf(entry.url));
      round.push(entry);
    }
    if (round.length > 0 || near.length === 0 || most <= 0) return round;
    this.allowance *= 2;
    return this.take(most, maxDepth);
  }

  get size(): number {
    return this.waiting.size;
  }

  left(): Entry[] {
    const byAddress = (a: Entry, b: Entry) => a.url.localeCompare(b.url, 'en', { numeric: true });
    return [...this.waiting.values()].sort((a, b) => a.depth - b.depth || (a.depth && byAddress(a, b)));
  }
}
