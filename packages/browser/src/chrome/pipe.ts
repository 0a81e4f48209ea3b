// One DevTools connection, shared. Playwright drives the browser through it; we listen in, and send our own
// commands on its sessions where its general ones are too slow.
import type { Readable, Writable } from 'node:stream';
import type { ConnectOverCDPTransport } from 'playwright';

// biome-ignore lint/suspicious/noExplicitAny: Playwright does not export the protocol's types
export type Payload = any;

export interface Message {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: Payload;
  result?: Payload;
  error?: { message: string };
}

export type Send = (method: string, params?: object) => Promise<Payload>;

interface Pending {
  sessionId?: string;
  resolve(result: Payload): void;
  reject(error: Error): void;
}

// Playwright counts its commands from 1.
const FIRST_OWN_ID = 1_000_000_000;

export class Pipe {
  readonly transport: ConnectOverCDPTransport = { send: (message) => this.write(message), close: () => {} };
  onEvent: (event: Message) => void = () => {};
  isClosed = false;
  private readonly pending = new Map<number, Pending>();
  private nextId = FIRST_OWN_ID;

  constructor(
    private readonly input: Writable,
    output: Readable,
  ) {
    let unfinished = '';
    output.setEncoding('utf8').on('data', (chunk: string) => {
      const texts = chunk.split('\0');
      texts[0] = unfinished + texts[0];
      unfinished = texts.pop() ?? '';
      // Playwright expects each message in a task of its own.
      for (const text of texts) setImmediate(() => this.receive(JSON.parse(text)));
    });
    input.on('error', () => {});
    output.on('error', () => {}).on('close', () => setImmediate(() => this.close()));
  }

  send(method: string, params: object = {}, sessionId?: string): Promise<Payload> {
    if (this.isClosed) return Promise.reject(new Error('The browser has closed.'));
    const id = this.nextId++;
    this.write({ id, method, params, sessionId });
    return new Promise((resolve, reject) => this.pending.set(id, { sessionId, resolve, reject }));
  }

  private write(message: object): void {
    this.input.write(`${JSON.stringify(message)}\0`);
  }

  private receive(message: Message): void {
    const { id = 0, method, error } = message;
    if (id >= FIRST_OWN_ID) {
      if (error) this.pending.get(id)?.reject(new Error(error.message));
      else this.pending.get(id)?.resolve(message.result);
      this.pending.delete(id);
      return;
    }
    if (method === 'Target.detachedFromTarget') this.abandon('The tab has closed.', message.params.sessionId);
    if (method === 'Inspector.targetCrashed') this.abandon('The page has crashed.', message.sessionId);
    if (method) this.onEvent(message);
    this.transport.onmessage?.(message);
  }

  private abandon(why: string, sessionId?: string): void {
    for (const [id, pending] of this.pending) {
      if (sessionId && pending.sessionId !== sessionId) continue;
      pending.reject(new Error(why));
      this.pending.delete(id);
    }
  }

  private close(): void {
    this.isClosed = true;
    this.abandon('The browser has closed.');
    this.transport.onclose?.();
  }
}
