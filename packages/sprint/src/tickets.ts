import { randomBytes } from 'node:crypto';
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Check,
  printable,
  type Repo,
  readText,
  removeOlderThan,
  unlessMissing,
  writeAtomic,
} from '@gstack/core';
import { refuse } from './refuse.ts';

const KEPT_MS = 7 * 86_400_000;

function pathOf(repo: Repo, id: string): string {
  return join(repo.cacheFolder(), 'tickets', id);
}

/** Remembers what a brief showed, so that the answer is bound to that content. */
export function issueTicket(repo: Repo, content: object, lastOf?: string): string {
  removeOlderThan(pathOf(repo, ''), KEPT_MS);
  const id = randomBytes(8).toString('hex');
  writeAtomic(pathOf(repo, id), JSON.stringify(content));
  if (lastOf) writeAtomic(pathOf(repo, `${lastOf}.last`), id);
  return id;
}

/** The newest ticket of a check, while it is unused. */
export function lastTicket(repo: Repo, check: string): string | undefined {
  const id = readText(pathOf(repo, `${check}.last`));
  return id && existsSync(pathOf(repo, id)) ? id : undefined;
}

/** `again` is the command that gives a new ticket. */
export function readTicket<T>(repo: Repo, id: string, again: string): T {
  const wellFormed = /^[0-9a-f]{16}$/.test(id);
  const text = wellFormed ? readText(pathOf(repo, id)) : undefined;
  if (text) return JSON.parse(text) as T;
  if (wellFormed && existsSync(`${pathOf(repo, id)}.used`)) throw usedAlready(id, again);
  throw refuse(`The ticket "${printable(id).slice(0, 80)}" is unknown in this worktree.`, again);
}

export function requireTicketFor(check: Check, ticket: { definition: string }, again: string): void {
  if (ticket.definition !== check.definition)
    throw refuse(`The ticket is not for the check "${check.id}" as it is now defined.`, again);
}

/** Of two submits at once, one wins. If recording fails, the ticket is good again. */
export async function spendTicket<T>(
  repo: Repo,
  id: string,
  again: string,
  record: () => Promise<T>,
): Promise<T> {
  const path = pathOf(repo, id);
  const claimed = unlessMissing(() => {
    renameSync(path, `${path}.used`);
    return true;
  });
  if (!claimed) throw usedAlready(id, again);
  try {
    return await record();
  } catch (error) {
    renameSync(`${path}.used`, path);
    throw error;
  }
}

function usedAlready(id: string, again: string): Error {
  return refuse(`The ticket "${id}" has been used already.`, again);
}
