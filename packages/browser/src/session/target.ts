import { GstackError, messageOf } from '@gstack/core';
import type { PageDocument } from '../chrome/document.ts';
import type { Identity } from '../page/identity.ts';
import { retry } from '../time.ts';
import { type Call, failed } from './call.ts';
import type { Located } from './tab.ts';

export interface Target extends Identity {
  document: PageDocument;
  /** `@e3 [button] "Save"` */
  title: string;
}

export const SNAPSHOT_AGAIN = 'Take a new snapshot: gstack browse snapshot -i';

export function isRef(word: string): boolean {
  return /^@e\d+$/.test(word);
}

export function asTarget(call: Call, document: PageDocument, identity: Identity): Target {
  return { ...identity, document, title: `${call.session.refOf(document, identity.id)} ${identity.label}` };
}

/** The one element that a ref or a selector means. */
export async function findTarget(call: Call, word = call.args[0] ?? ''): Promise<Target> {
  const target = await retry(isRef(word) ? { ms: 0, signal: call.signal } : call.patience(), () =>
    findIfThere(call, word),
  );
  if (target) return target;
  if (isRef(word)) throw failed(`${word} is stale: its element is no longer on the page.`, SNAPSHOT_AGAIN);
  const hint = /^e\d+$/.test(word) ? ` A ref starts with @, as in @${word}.` : '';
  throw failed(`Nothing matches ${word}.${hint}`, SNAPSHOT_AGAIN);
}

export function findIfThere(call: Call, word: string): Promise<Target | undefined> {
  return isRef(word) ? byRef(call, word) : bySelector(call, word);
}

async function byRef(call: Call, word: string): Promise<Target | undefined> {
  const ref = Number(word.slice(2));
  const found = call.tab.find(ref);
  if (!found) {
    const other = call.session.tabs.find((tab) => tab.find(ref));
    if (other) throw failed(`${word} is in tab ${other.number}.`, `gstack browse tab ${other.number}`);
    if (ref >= call.session.setup.carried.nextRef)
      throw failed(`No snapshot has shown ${word}.`, SNAPSHOT_AGAIN);
    return undefined;
  }
  const identity = await found.document.call('identify', found.id);
  if (!identity) return undefined;
  if (identity.id !== found.id)
    call.notes.push(`${word} had been re-rendered; this is the only element like it.`);
  return asTarget(call, found.document, identity);
}

async function bySelector(call: Call, selector: string): Promise<Target | undefined> {
  const document = await call.document();
  await document.prepare();
  try {
    await call.tab.rootOf(document).locator(selector).locator('gstack=match').count();
  } catch (error) {
    if (!/pars|Unknown engine|not a valid|Unexpected|SyntaxError|Unsupported/i.test(messageOf(error)))
      throw error;
    throw new GstackError('usage', `"${selector}" is neither a ref nor a selector.`, {
      fix: 'Give a ref such as @e3, or a selector such as #save or text=Save.',
    });
  }
  const { count, first } = await document.call('takeMatches');
  const targets = first.map((identity) => asTarget(call, document, identity));
  if (count <= 1) return targets[0];
  const listed = targets.map((target) => target.title).join(', ');
  throw failed(
    `${selector} matches ${count} elements: ${listed}${count > first.length ? ', …' : '.'}`,
    'Use one of these refs.',
  );
}

/**
 * Saves a round trip: puts an action's first question to the page while its ref is still being checked.
 * The function that it returns gives that answer once, and after that asks again.
 */
export function askAhead<T>(
  call: Call,
  ask: (element: Located) => Promise<T>,
): (element: Located) => Promise<T> {
  const [word = ''] = call.args;
  const guess =
    isRef(word) && !call.session.setup.recording ? call.tab.find(Number(word.slice(2))) : undefined;
  let early = guess && !call.tab.ownerOf(guess.document) ? ask(guess) : undefined;
  // The check reports a stale ref.
  early?.catch(() => {});
  return (element) => {
    const answer = element.id === guess?.id ? early : undefined;
    early = undefined;
    return answer ?? ask(element);
  };
}

/** Waits a moment for an element to become usable, and otherwise says what is in the way. */
export async function whenUsable<Ready extends object>(
  call: Call,
  target: Target,
  check: () => Promise<Ready | { obstacle: string }>,
): Promise<Ready> {
  const found = await retry(call.patience(), check, (value) => !('obstacle' in value));
  if ('obstacle' in found) throw failed(`${target.title} ${found.obstacle}.`);
  return found;
}
