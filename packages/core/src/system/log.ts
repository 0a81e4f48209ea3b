import { LIMITS } from '../limits.ts';

/** Keeps the start and the end of a stream, in bounded memory. */
export class EdgeLog {
  private readonly head: Buffer[] = [];
  private readonly tail: Buffer[] = [];
  private total = 0;
  private tailBytes = 0;

  add(chunk: Buffer): void {
    const room = Math.max(0, LIMITS.logEdgeBytes - this.total);
    this.total += chunk.length;
    if (room > 0) this.head.push(chunk.subarray(0, room));
    if (chunk.length <= room) return;
    this.tail.push(chunk.subarray(room));
    this.tailBytes += chunk.length - room;
    while (this.tail[0] && this.tailBytes - this.tail[0].length >= LIMITS.logEdgeBytes) {
      this.tailBytes -= this.tail[0].length;
      this.tail.shift();
    }
  }

  text(): string {
    const tail = Buffer.concat(this.tail).subarray(-LIMITS.logEdgeBytes);
    const lost = this.total - 2 * LIMITS.logEdgeBytes;
    const gap = lost > 0 ? [Buffer.from(`\n[${lost} bytes of output left out]\n`)] : [];
    return Buffer.concat([...this.head, ...gap, tail]).toString();
  }
}
