import { lstatSync } from 'node:fs';
import { posix } from 'node:path';
import { ignoredFolder } from '@gstack/core';
import type { Step } from '../setup.ts';

/** gstack may be a project's first dependency, and the next `git add -A` would then take all of node_modules. */
export const installedPackages: Step = {
  clone({ repo, pin }) {
    const folder = posix.join(pin.folder, 'node_modules');
    if (!lstatSync(repo.path(folder), { throwIfNoEntry: false })?.isDirectory()) return;
    const isIgnored = repo.git.attempt(['check-ignore', '--quiet', '--', folder]).status === 0;
    // Some projects commit their packages on purpose.
    if (!isIgnored && !repo.git.text(['ls-files', '--', folder])) ignoredFolder(repo.path(folder));
  },
};
