import { posix } from 'node:path';
import { packageManagerIn } from './package-manager.ts';
import type { Setup } from './setup.ts';

/**
 * The lockfiles from before the pin, by path, when nothing else has changed them or package.json since. A package manager
 * would keep what it had meanwhile resolved from gstack's own dependencies, such as an optional peer.
 */
export function formerLockfiles({ repo, edits, pin }: Setup): [path: string, text: string][] {
  const textAt = (revision: string, path: string) => {
    const { status, stdout } = repo.git.attempt(['cat-file', '--filters', `${revision}:${path}`]);
    return status === 0 ? stdout.toString() : undefined;
  };
  const manifest = posix.join(pin.folder, 'package.json');
  const names = packageManagerIn(repo.path(pin.folder)).lockfiles.filter((name) => name !== 'bun.lockb');
  return names.flatMap((name) => {
    const path = posix.join(pin.folder, name);
    const now = edits.read(path);
    if (!now?.includes('gstack') || now !== textAt('', path)) return [];
    const lastChange = repo.git.attempt(['rev-list', '-1', 'HEAD', '--', path]).stdout.toString().trim();
    const before = now === textAt('HEAD', path) ? `${lastChange}^` : 'HEAD';
    const old = textAt(before, path);
    const fits = old && !old.includes('gstack') && textAt(before, manifest) === edits.read(manifest);
    return fits ? [[path, old]] : [];
  });
}
