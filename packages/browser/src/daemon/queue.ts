/** Runs one piece of work at a time, in order of arrival. */
export class Queue {
  length = 0;
  private last: Promise<unknown> = Promise.resolve();

  add<T>(work: () => Promise<T>): Promise<T> {
    this.length++;
    const result = this.last.then(work).finally(() => this.length--);
    this.last = result.catch(() => {});
    return result;
  }
}
