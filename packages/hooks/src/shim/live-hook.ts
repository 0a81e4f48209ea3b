import { accessSync, constants } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Repo, readText } from '@gstack/core';

/** Whether git would run this hook, and the hook would call gstack. */
export function isHookLive(repo: Repo, hook: string): boolean {
  const folder = repo.git.text(['rev-parse', '--path-format=absolute', '--git-path', 'hooks']);
  try {
    accessSync(join(folder, hook), constants.X_OK);
  } catch {
    return false;
  }
  const script = folder.endsWith('.husky/_') ? join(dirname(folder), hook) : join(folder, hook);
  return /^[^#]*gstack/m.test(readText(script) ?? '');
}
