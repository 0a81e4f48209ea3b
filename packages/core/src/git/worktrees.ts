import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from './repo.ts';

/** The top folders of the repository's other worktrees. */
export function otherWorktrees(repo: Repo): string[] {
  if (repo.ci || !existsSync(join(repo.commonDir, 'worktrees'))) return [];
  return repo.git
    .fields(['worktree', 'list', '--porcelain', '-z'])
    .flatMap((field) => /^worktree (.+)$/s.exec(field)?.[1] ?? [])
    .filter((root) => root !== repo.root);
}
