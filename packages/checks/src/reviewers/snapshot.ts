import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  decode,
  isBinary,
  isEnvFile,
  isInside,
  isRegular,
  listTree,
  maskSecrets,
  type Repo,
  scratchFolder,
  stateOf,
} from '@gstack/core';
import { readSources } from '../scan/source.ts';

// What a client would take as instructions, settings, hooks or keys. A change to one is still in the brief.
const STEERS_A_CLIENT =
  /(^|\/)(\.(git|claude|codex|gemini|agents|gstack\/ledger)(\/|$)|((CLAUDE|AGENTS|GEMINI)(\.\w+)?\.md|\.mcp\.json|\.geminiignore|\.(git|rg)?ignore)$)/i;

/** A copy of a tree's text files for a reviewer to read: masked, with no link and nothing that steers a client. */
export function maskedCopy(repo: Repo, tree: string): string {
  const folder = scratchFolder('review');
  const entries = listTree(repo, tree)
    .map(({ path, mode, id }) => ({ path, state: stateOf(mode, id) }))
    .filter(({ path, state }) => isRegular(state) && !STEERS_A_CLIENT.test(path) && !isEnvFile(path));
  for (const { path, bytes } of readSources(repo, entries, ({ state }) => state)) {
    const target = join(folder, path);
    if (!bytes || isBinary(bytes) || !isInside(folder, target)) continue;
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, maskSecrets(decode(bytes), path));
  }
  return folder;
}
