import { LAUNCHER_FILE, packageFile } from '@gstack/core';
import { forgetPaths, launcherText, rememberPaths } from '@gstack/hooks';
import { installCommand, isInstalled, pinnedFile } from '../pin.ts';
import type { Setup, Step } from '../setup.ts';

function wantedLauncher({ repo, pin }: Pick<Setup, 'repo' | 'pin'>): string {
  return launcherText({ folder: pin.folder, install: installCommand(repo, pin.folder) });
}

export const launcher: Step = {
  project(setup) {
    setup.edits.write(LAUNCHER_FILE, wantedLauncher(setup), { executable: true });
    setup.track.push(LAUNCHER_FILE);
  },

  // This copy of gstack may be older than the pin, so it mends the tracked launcher and does not replace it.
  clone(setup) {
    const { repo, edits, pin } = setup;
    const text = edits.read(LAUNCHER_FILE)?.replaceAll('\r\n', '\n') ?? wantedLauncher(setup);
    edits.write(LAUNCHER_FILE, text, { executable: true });
    const program = 'dist/gstack.cjs';
    const pinned = isInstalled(repo, pin.folder);
    rememberPaths(repo, edits, pinned ? repo.path(pinnedFile(pin.folder, program)) : packageFile(program));
  },

  remove({ repo, edits }) {
    edits.write(LAUNCHER_FILE, undefined);
    forgetPaths(repo, edits);
  },
};
