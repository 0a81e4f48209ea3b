/** Lets work start in the order it came, while there is room for its weight. */
export class Slots {
  private free: number;
  private readonly waiting: { weight: number; start(): void }[] = [];

  constructor(size: number) {
    this.free = size;
  }

  async use<T>(weight: number, work: () => Promise<T>): Promise<T> {
    await new Promise<void>((start) => {
      this.waiting.push({ weight, start });
      this.admit();
    });
    try {
      return await work();
    } finally {
      this.free += weight;
      this.admit();
    }
  }

  private admit(): void {
    for (let next = this.waiting[0]; next && next.weight <= this.free; next = this.waiting[0]) {
      this.waiting.shift();
      this.free -= next.weight;
      next.start();
    }
  }
}
