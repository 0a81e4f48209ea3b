import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE_FOLDER, type Policy, type Repo, readText, writeAtomic } from '@gstack/core';

// Holds `on` or `off`, while this worktree differs from its policy.
const FILE = 'careful';

export function isCareful(root: string, policy: Policy | undefined): boolean {
  const own = readText(join(root, CACHE_FOLDER, FILE))?.trim();
  return own ? own !== 'off' : policy?.careful !== false;
}

export function setCareful(repo: Repo, policy: Policy, on: boolean): void {
  const file = join(repo.cacheFolder(), FILE);
  if (on === (policy.careful !== false)) rmSync(file, { force: true });
  else writeAtomic(file, on ? 'on\n' : 'off\n');
}
