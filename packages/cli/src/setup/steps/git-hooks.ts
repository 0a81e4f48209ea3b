import { GSTACK_FOLDER } from '@gstack/core';
import { hooksPathSetting, installGitHooks, removeGitHooks } from '@gstack/hooks';
import { dependencyOf, readManifest } from '../manifest.ts';
import type { Setup, Step } from '../setup.ts';

function hasHusky({ repo, pin }: Setup): boolean {
  return [pin.folder, '.'].some((folder) => dependencyOf(readManifest(repo.path(folder)), 'husky'));
}

async function install(setup: Setup, offerHusky: boolean): Promise<void> {
  const { repo, edits } = setup;
  const before = hooksPathSetting(repo);
  const { track, notes } = await installGitHooks(repo, edits, { offerHusky, hasHusky: hasHusky(setup) });
  const now = hooksPathSetting(repo);
  if (now !== before) setup.done.push(`set core.hooksPath to ${now}`);
  setup.track.push(...track);
  setup.notes.push(...notes);
}

export const gitHooks: Step = {
  project: (setup) => install(setup, setup.pin.folder !== GSTACK_FOLDER),
  clone: (setup) => install(setup, false),

  remove(setup) {
    setup.untrack.push(...removeGitHooks(setup.repo, setup.edits, { hasHusky: hasHusky(setup) }));
  },
};
