import { posix } from 'node:path';
import { packageManagerIn } from './package-manager.ts';
import type { Setup } from './setup.ts';

/**
 * Puts back the lockfile from before the pin, when nothing else has changed it or package.json since. A package manager
 * would keep what it had meanwhile resolved from gstack's own dependencies, such as an optional peer.
 */
export function restoreLockfile({ repo, edits, pin }: Setup): void {
  const textAt = (revision: string, path: string) => {
    const { status, stdout } = repo.git.attempt(['cat-file', '--filters', `${revision}:${path}`]);
    return status === 0 ? stdout.toString() : undefined;
  };
  const manifest = posix.join(pin.folder, 'package.json');
  for (const name of packageManagerIn(repo.path(pin.folder)).lockfiles.filter(
    (each) => each !== 'bun.lockb',
  )) {
    const path = posix.join(pin.folder, name);
    const now = edits.read(path);
    if (now === undefined || now !== textAt('', path)) continue;
    const lastChange = repo.git.attempt(['rev-list', '-1', 'HEAD', '--', path]).stdout.toString().trim();
    const before = now === textAt('HEAD', path) ? `${lastChange}^` : 'HEAD';
    const old = textAt(before, path);
    if (
      old &&
      now.includes('gstack') &&
      !old.includes('gstack') &&
      textAt(before, manifest) === edits.read(manifest)
    ) {
      edits.write(path, old);
    }
  }
}
