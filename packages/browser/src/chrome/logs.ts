import type { Payload } from './pipe.ts';

export interface ConsoleEntry {
  level: string;
  text: string;
}

export interface RequestEntry {
  method: string;
  url: string;
  type: string;
  /** Absent until the server answers. */
  status?: number;
  failure?: string;
  ms?: number;
  bytes?: number;
}

const KEPT = 1000;
const LONGEST_TEXT = 4000;

/** The newest entries of a tab's log, in bounded memory. */
export class Log<Entry> {
  entries: Entry[] = [];
  dropped = 0;

  add(entry: Entry): void {
    if (this.entries.push(entry) <= KEPT) return;
    this.entries.shift();
    this.dropped++;
  }

  clear(): void {
    this.entries = [];
    this.dropped = 0;
  }
}

export function clip(text: string, most = LONGEST_TEXT): string {
  // A slice alone would keep the whole of a huge string in memory.
  return text.length > most ? `${Buffer.from(text.slice(0, most))}…` : text;
}

export function hasFailed({ status = 0, failure }: RequestEntry): boolean {
  return status >= 400 || (failure !== undefined && failure !== 'cancelled');
}

/** The console entry in a DevTools event, if it is one. */
export function consoleEntryOf(method: string, params: Payload): ConsoleEntry | undefined {
  if (method === 'Runtime.consoleAPICalled') {
    return { level: params.type === 'assert' ? 'error' : params.type, text: clip(formatted(params.args)) };
  }
  if (method === 'Runtime.exceptionThrown') {
    const { text, exception } = params.exceptionDetails;
    const detail = exception ? shown(exception) : '';
    return { level: 'error', text: clip(text.includes(detail.split('\n')[0]) ? text : `${text} ${detail}`) };
  }
  // Failed requests are in the network log, and a worker's messages come from the worker itself.
  if (method !== 'Log.entryAdded' || /^(network|worker)$/.test(params.entry.source)) return undefined;
  return params.entry.level === 'verbose'
    ? undefined
    : { level: params.entry.level, text: clip(params.entry.text) };
}

function formatted(args: Payload[]): string {
  const [first = '', ...rest] = args.map(shown);
  const text = first.replace(/%[sdifoOc]/g, (mark) => {
    const value = rest.shift() ?? mark;
    return mark === '%c' ? '' : value;
  });
  return [text, ...rest].join(' ');
}

function shown(object: Payload): string {
  if ('value' in object) return String(object.value);
  const { preview, subtype, description = object.type } = object;
  if (!preview || (subtype && subtype !== 'array')) return description;
  const parts = preview.properties.map(({ name, value }: Payload) => (subtype ? value : `${name}: ${value}`));
  const inside = [...parts, ...(preview.overflow ? ['…'] : [])].join(', ');
  return subtype ? `[${inside}]` : `{${inside}}`;
}
