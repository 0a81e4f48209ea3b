import { setTimeout as sleep } from 'node:timers/promises';
import type { Tab } from '../app/tab.ts';
import { type Content, readContent } from './probes/content.ts';

const PATIENCE_MS = 2000;

export function showsHtml({ response }: Tab): boolean {
  return /html/.test(response?.headers()['content-type'] ?? 'html');
}

/** What the page shows. An empty one gets longer: it may be waiting on a worker or a socket. */
export async function contentOf(tab: Tab): Promise<Content> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const content = await tab.ask(readContent);
    if (!(content.blank || content.hollow) || Date.now() > deadline) return content;
    await sleep(100);
    await tab.settle();
  }
}
