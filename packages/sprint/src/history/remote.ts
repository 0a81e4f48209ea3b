import type { Repo } from '@gstack/core';

/** The remote on which work is merged: in a fork, the project that it came from. */
export function trunkRemote(repo: Repo): string | undefined {
  return ['upstream', 'origin'].find((name) => repo.config(`remote.${name}.url`));
}
