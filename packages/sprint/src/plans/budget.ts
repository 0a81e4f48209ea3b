// How full an agent's context is, and what it should do about that.
import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  CACHE_FOLDER,
  ignoredFolder,
  isObject,
  listFolder,
  readText,
  removeOlderThan,
  sha256,
  unlessMissing,
  writeAtomic,
} from '@gstack/core';

export interface Tier {
  /** The tier holds while less than this share is used. */
  below: number;
  advice: string;
  /** How much of its full size a brief may take. */
  briefShare: number;
}

const FREE: Tier = { below: 0.3, advice: 'Read freely.', briefShare: 1 };
const TIERS: Tier[] = [
  FREE,
  {
    below: 0.5,
    advice: 'Read frontmatter before whole files, and delegate large reads to a subagent.',
    briefShare: 0.66,
  },
  {
    below: 0.7,
    advice: 'Be frugal: start nothing large, and tell the user that the context is filling up.',
    briefShare: 0.4,
  },
  {
    below: Number.POSITIVE_INFINITY,
    advice: 'Save a checkpoint with /context-save, tell the user, and stop.',
    briefShare: 0.2,
  },
];
const TAIL_BYTES = [64 * 1024, 1024 * 1024];
const STATE_FOLDER = `${CACHE_FOLDER}/budget`;
const RECENT_MS = 600_000;

function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);
}

/** The share in use, from the end of the host's transcript. These are the hosts' own formats, so any doubt means unknown. */
export function contextUsed(payload: Record<string, unknown>): number | undefined {
  const path = payload.transcript_path;
  // A subagent's hook is given the main agent's transcript.
  if (typeof path !== 'string' || payload.agent_id || !statSync(path, { throwIfNoEntry: false })?.isFile())
    return undefined;
  for (const size of TAIL_BYTES) {
    for (const line of tailOf(path, size).split('\n').reverse()) {
      const usage = /"usage"|token_count|"tokens"|compact_boundary/.test(line) ? usageIn(line) : undefined;
      if (!usage) continue;
      const share =
        Number(usage.used) / Number(usage.window ?? at(payload, 'context_window', 'context_window_size'));
      return share > 0 && Number.isFinite(share) ? share : undefined;
    }
  }
  return undefined;
}

function tailOf(path: string, size: number): string {
  const fd = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(size);
    return buffer.toString('utf8', 0, readSync(fd, buffer, 0, size, Math.max(0, fstatSync(fd).size - size)));
  } finally {
    closeSync(fd);
  }
}

function usageIn(line: string): { used: unknown; window?: unknown } | undefined {
  let entry: unknown;
  try {
    entry = JSON.parse(line);
  } catch {
    // The first line of the tail is cut, and the last may be half written.
    return undefined;
  }
  // Figures from before a compaction no longer hold.
  if (at(entry, 'subtype') === 'compact_boundary') return { used: undefined };
  const claude =
    at(entry, 'type') === 'assistant' && !at(entry, 'isSidechain') && at(entry, 'message', 'usage');
  if (claude) {
    const counts = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'].map((key) =>
      Number(at(claude, key) ?? 0),
    );
    return { used: counts.reduce((sum, count) => sum + count) };
  }
  const codex = at(entry, 'payload', 'type') === 'token_count' && at(entry, 'payload', 'info');
  if (codex)
    return { used: at(codex, 'last_token_usage', 'total_tokens'), window: at(codex, 'model_context_window') };
  return at(entry, 'type') === 'gemini' ? { used: at(entry, 'tokens', 'total') } : undefined;
}

function stateFile(root: string, session: string): string {
  return join(root, STATE_FOLDER, sha256(session).slice(0, 16));
}

/** What to tell the agent, once for each tier that its session climbs into. */
export function budgetAdvice(root: string, session: string, share: number): string | undefined {
  const level = TIERS.findIndex(({ below }) => share < below);
  const before = Number(readText(stateFile(root, session)) ?? -1);
  if (level === before) return undefined;
  ignoredFolder(join(root, CACHE_FOLDER));
  removeOlderThan(join(root, STATE_FOLDER), 7 * 86_400_000);
  writeAtomic(stateFile(root, session), String(level));
  return level > before
    ? `gstack: ${Math.floor(share * 100)}% of your context is used. ${TIERS[level]?.advice}`
    : undefined;
}

/** The tier of the session that runs this command. A shell that names none goes by the one that spoke last. */
export function currentTier(root: string): Tier {
  const session = process.env.CLAUDE_CODE_SESSION_ID ?? process.env.CODEX_SESSION_ID;
  const recent = listFolder(join(root, STATE_FOLDER))
    .map((name) => join(root, STATE_FOLDER, name))
    .map((path) => ({ path, age: Date.now() - (unlessMissing(() => statSync(path).mtimeMs) ?? 0) }))
    .filter(({ age }) => age < RECENT_MS)
    .sort((a, b) => a.age - b.age);
  const path = session ? stateFile(root, session) : recent[0]?.path;
  return TIERS[Number(readText(path ?? '') ?? 0)] ?? FREE;
}
